<html><body>
  <h2>Prices</h2>
  <table><caption>By size</caption>
    <tr><th>Item</th><th>Small</th><th>Large</th></tr>
    <tr><td>Tea | herbal</td><td colspan="2">3</td></tr>
    <tr><td rowspan="2">Coffee</td><td>4</td><td>5</td></tr>
    <tr><td>6</td><td>7</td></tr>
  </table>
  <table><tr><td>Only</td><td>layout</td></tr></table>
  <p><input type="checkbox" flags="CHECKED"/> Paid by <input _value="Ada"/> <input type="submit"/></p>
</body></html>
