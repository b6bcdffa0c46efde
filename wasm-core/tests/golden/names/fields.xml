<html>
  <label _for="#email">Email</label><input case="a label elsewhere" id="email" placeholder="you@a.test" _value="typed"/>
  <label _for="#agree"><input case="a label around it" id="agree" type="checkbox"/> I agree</label>
  <label _for="#two">Given</label><input case="two labels" id="two"/><label _for="#two">name</label>
  <label _for="#repeat"><input case="fields in a label lend their values" id="repeat" type="checkbox"/> Repeat
    <input _value="3"/> times a <select><option>day</option><option flags="CHECKED">week</option></select></label>
  <input case="a title beats a placeholder" title="Title" placeholder="Placeholder"/>
  <input case="a placeholder" placeholder="Placeholder"/>
  <input case="a value is no name" _value="typed"/>
  <input case="a button's value" type="button" _value="Go"/>
  <input case="a submit button with no value" type="submit"/>
  <input case="an image button" type="image" alt="Search"/>
  <fieldset case="a legend"><legend>Address</legend>Street</fieldset>
  <table case="a caption"><caption>Prices</caption></table>
  <figure case="a figure's caption"><img alt="Chart"/><figcaption>Sales</figcaption></figure>
</html>
