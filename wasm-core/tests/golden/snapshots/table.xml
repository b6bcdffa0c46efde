<html><body>
  <table><caption>Orders</caption>
    <thead><tr><th>Order</th><th>Total</th><th>Action</th></tr></thead>
    <tbody>
      <tr><td><a href="/1041">1041</a></td><td>12 | 14</td><td><button>Refund</button></td></tr>
      <tr flags="POINTER"><td>1042</td><td/><td><button>Refund</button></td></tr>
    </tbody>
  </table>
  <table role="presentation"><tr><td>Only</td><td>layout</td></tr></table>
</body></html>
