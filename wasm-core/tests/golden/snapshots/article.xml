<html><body>
  <nav aria-label="Site"><ul><li><a href="/">Home</a></li><li><a href="/docs" aria-current="page">Docs</a></li></ul></nav>
  <main>
    <h1>Tides</h1>
    <p>The <a href="/moon">Moon</a> pulls on the <b>oceans</b>, twice a day.</p>
    <img alt="A chart of the tides"/><img alt=""/>
    <ul><li>Spring tides</li><li>Neap tides</li></ul>
    <pre>high  06:12
low   12:31</pre>
    <div screen="off">
      <h2>History</h2>
      <p>Sailors kept tables of the tides long before anybody could say what caused them, harbour by harbour.</p>
      <p>Later, machines of wheels and wires added up the waves, and drew a year of tides in a few hours.</p>
      <h2>Further reading</h2>
      <p>See the <a href="https://b.test/tables">tables</a>.</p>
    </div>
  </main>
</body></html>
