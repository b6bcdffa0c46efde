<html>
  <header/><nav/><aside/><footer/><search/><form/><dialog/>
  <main><header/><footer/><article/><section/><section aria-label="Named"/></main>
  <h1/><h6/><p/><blockquote/><hr/><div/><span/><code/><em/><strong/><del/><ins/><mark/><time/>
  <a/><a href="/"/><button/><details><summary/></details>
  <ul><li/></ul><ol><li/></ol><dl><dt/><dd/></dl>
  <img/><img alt=""/><img alt="" title="Named"/><svg/><figure/>
  <input/><input type="password"/><input type="search"/><input type="search" list="x"/><input type="number"/>
  <input type="range"/><input type="checkbox"/><input type="radio"/><input type="submit"/><input type="file"/>
  <textarea/><div flags="EDITABLE"/><fieldset/><progress/><meter/><output/>
  <select><option/></select><select multiple=""/><select size="1"/><select size="4"/>
</html>
