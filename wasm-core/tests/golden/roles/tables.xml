<html>
  <table>
    <caption/>
    <thead><tr><th>a</th><td>b</td></tr></thead>
    <tbody><tr><th>a</th><td>b</td></tr><tr><th scope="col">a</th><td>b</td></tr><tr><th>a</th><th scope="row">b</th></tr></tbody>
  </table>
  <table role="grid"><tr><td>a</td></tr></table>
  <table role="presentation"><tbody><tr><td>a</td></tr></tbody></table>
</html>
