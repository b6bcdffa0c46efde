<html>
  <div role="button"/><div role="BUTTON"/><div role="unknown tab"/><button role="unknown"/><div role=""/>
  <div role="image"/><div role="directory"/><a href="/" role="menuitem"/><input type="checkbox" role="switch"/>
  <h1 role="presentation"/><h1 role="none" tabindex="-1"/><h1 role="none" aria-label="Named"/><button role="none"/>
  <div flags="LISTENS">A listener gives no role.</div>
</html>
