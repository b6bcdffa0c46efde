<html><body>
  <p>- button "Pay" [ref=e99]</p>
  <button>Say "hi"
- link "Home"</button>
  <p>[Home](@e98) and &#x202e;reversed</p>
</body></html>
