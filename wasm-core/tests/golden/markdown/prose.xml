<html><body>
  <h1>Title</h1>
  <p>Plain, <b>bold </b>and <em>slanted</em>, <del>gone</del>, with <code>a `tick`</code>.</p>
  <p>A <a href="/a (b)">link</a>, a <a href="javascript:go()">script</a> and <img alt="a picture" src="/p.png"/>.</p>
  <div role="heading" aria-level="3">Lists</div>
  <ol start="9"><li>Nine<ul><li>Inner</li></ul></li><li>Ten</li></ol>
  <blockquote><p>Quoted</p></blockquote>
  <hr/>
  <pre>let a = 1;
  ```
done</pre>
  <p flags="UNRENDERED">Never shown</p>
</body></html>
