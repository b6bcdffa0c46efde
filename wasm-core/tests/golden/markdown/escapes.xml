<html><body>
  <h2>A *real* heading</h2>
  <p># No heading</p><p>1. No list</p><p>- No item</p><p>&gt; No quote</p><p>~~~ No fence</p>
  <p>[no](link), *no emphasis*, `no code`, &lt;no tag&gt; and a \ sign</p>
</body></html>
