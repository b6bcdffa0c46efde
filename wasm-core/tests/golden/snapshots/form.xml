<html><body><main>
  <h1>Sign up</h1>
  <form>
    <div><div><label _for="#name">Name</label><input id="name" _value="Ada" required=""/></div></div>
    <div><label _for="#password">Password</label><input id="password" type="password" flags="SECRET" _value="••••"/></div>
    <div><label _for="#plan">Plan</label><select id="plan"><option>Free</option><option flags="CHECKED">Team</option></select></div>
    <fieldset><legend>Mail me</legend>
      <label _for="#news"><input id="news" type="checkbox" flags="CHECKED"/> News</label>
      <label _for="#offers"><input id="offers" type="checkbox" flags="MIXED"/> Offers</label>
    </fieldset>
    <div role="alert">The name is taken.</div>
    <button flags="DISABLED">Create</button> <button aria-expanded="false">More</button>
    <div flags="POINTER">Skip this step</div>
    <div flags="UNRENDERED">Never shown</div>
  </form>
</main></body></html>
