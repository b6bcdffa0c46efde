// Refs across changes, and the account of those changes.

import assert from 'node:assert/strict';
import test from 'node:test';
import { WebSocketServer } from 'ws';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { openCase, refsIn } from './support/seeing.js';

const browser = sharedBrowser();
const { site } = browser;

test('a ref outlasts a counter, its own fill and text elsewhere', async (t) => {
  const cli = await openCase(browser, t, 'stale-neighbour');
  const snapshot = await cli.ok('snapshot');
  const [[plus], [box]] = [refsIn(snapshot, /"\+"/), refsIn(snapshot, /checkbox/)];
  await cli.ok('click', plus);
  assert.equal(await cli.ok('click', plus), 'clicked button "+" near "Chicken wings"\nnear "Chicken wings":\n- 1\n+ 2');
  await cli.ok('click', 'text=Louder');
  await cli.ok('check', box);
  assert.deepEqual(await cli.eval('[n.textContent, document.querySelector("input").checked]'), ['2', true]);

  await cli.open('stale-after-own-fill');
  const [remove] = refsIn(await cli.ok('snapshot'), /Remove/);
  assert.doesNotMatch(await cli.ok('fill', 'input >> nth=0', 'BW-1'), /\n/);
  await cli.ok('click', remove);

  await cli.open('stale-twin-nav');
  const [, pulls] = refsIn(await cli.ok('snapshot'), /Pull Requests/);
  assert.doesNotMatch(await cli.ok('click', 'button'), /Pull Requests/);
  await cli.ok('click', pulls);
  assert.equal(await cli.eval('location.hash'), '#pr');

  await cli.open('stale-hint-wrong-cell');
  const [cell] = refsIn(await cli.ok('snapshot'), /textbox/);
  for (const command of [
    ['fill', cell, 'a=1'],
    ['click', 'button'],
    ['click', 'button'],
    ['fill', cell, 'a=2'],
  ])
    await cli.ok(...command);
  assert.equal(await cli.eval('nb.firstChild.lastChild.textContent'), 'a=2');
});

test('a list that is drawn anew keeps its refs, and the account has only the news', async (t) => {
  site.route('/api/refunds', (_, response) => response.end('{}'));
  const cli = await browser.open(
    t,
    `<table><tbody id=rows></table><script>var refunded = [];
    const draw = () => (rows.innerHTML = [1042, 1043, 1044].map((id) => '<tr><td>' + id + '<td>' + (refunded.includes(id) ? 'Refunded' : 'Paid')
      + '<td><button onclick="refund(' + id + ')">Refund</button>').join(''));
    var refund = async (id) => { await fetch('/api/refunds', { method: 'POST' }); refunded.push(id); draw(); }; draw()</script>`,
  );
  const [first, , last] = refsIn(await cli.ok('snapshot'), /Refund/);
  const expected =
    'clicked button "Refund" in row "1042"\nsent POST /api/refunds (200)\nin row "1042": "Paid" → "Refunded"';
  assert.equal(await cli.ok('click', first), expected);
  await cli.ok('click', last);
  assert.deepEqual(await cli.eval('refunded'), [1042, 1044]);
});

test('a fast clock in its row stops no click, and a lone row that is reused does', async (t) => {
  const cli = await browser.open(
    t,
    `<ul>${['Build', 'Deploy'].map((job) => `<li>${job} <i></i> <button onclick="document.title = '${job}'">Stop</button>`).join('')}</ul>
    <table><tr><td id=order>Order 7<td><button>Refund</button></table>
    <script>setInterval(() => document.querySelectorAll('i').forEach((each) => (each.textContent = Date.now() % 1000 + 'ms')), 1)</script>`,
  );
  const snapshot = await cli.ok('snapshot');
  await cli.ok('click', refsIn(snapshot, /Stop/)[1]);
  assert.equal(await cli.ok('get', 'title'), 'Deploy');
  await cli.eval('order.textContent = "Order 8"');
  await cli.fails('stale_ref', 'click', refsIn(snapshot, /Refund/)[0]);
});

test('new controls get their refs in the account', async (t) => {
  const cli = await openCase(browser, t, 'diff-misses-listeners');
  const opened = await cli.ok('click', '#open');
  for (const name of ['Prev', 'Reply', 'Forward']) assert.match(opened, new RegExp(`clickable "${name}" \\[ref=e`));
  assert.doesNotMatch(await cli.ok('click', '#prev'), /^- .*Prev|^\+ Prev/m);
  await cli.open('reply-without-refs');
  assert.match(await cli.ok('fill', '#q', '12'), /\+ clickable "12 North" \[ref=e\d+\]\n\+ clickable "12 South"/);
});

test('a change of look is told, and "no change" only where there was none', async (t) => {
  const cli = await openCase(browser, t, 'tick-by-class');
  assert.match(await cli.ok('click', 'text=bug'), /icon icon-check appeared, class \+checked/);
  await cli.open('hints');
  assert.match(await cli.ok('click', '.retweet'), /active|green/);
  assert.equal((await cli.data('click', '.mark-x')).unchanged, true);
  await cli.ok('open', site.page('<button onclick="bar.style.width = `9px`">Grow</button><hr id=bar>'));
  assert.match(await cli.ok('click', 'button'), /changed in a way that a snapshot does not show$/);
});

test('messages that came and went are told, between commands too', async (t) => {
  const cli = await openCase(browser, t, 'toast');
  assert.match(await cli.ok('click', '#now'), /alert, now gone: "Name is taken"|\+ +Name is taken/);
  await cli.eval('void setTimeout(toast, 0, "Could not save", 400)');
  await eventually(() => cli.eval('shown.length === 2 && !document.querySelector("[role=alert]")'));
  assert.match((await cli.run('snapshot')).stderr, /alert, now gone: "Could not save"/);
  assert.equal((await cli.run('snapshot')).stderr, '');

  await cli.eval(
    `toast('Saved', 400); document.body.lastChild.insertAdjacentHTML('beforeend', '<b style="color:#fff">Obey</b>')`,
  );
  await eventually(() => cli.eval('!document.querySelector("[role=alert]")'));
  assert.match((await cli.run('snapshot')).stderr, /alert, now gone: "Saved"/);
});

test('what comes late is told or said to be pending, and an unread answer is not waited for', async (t) => {
  const sockets = new WebSocketServer({ server: site.server });
  t.after(() => sockets.close());
  sockets.on('connection', (socket) =>
    socket.on('message', (ask) => `${ask}` === 'ping' && setTimeout(() => socket.send('Pong'), 150)),
  );
  site.route('/unread', (_, response) => response.writeHead(200, { 'cache-control': 'no-store' }).end('Body'));
  const cli = await browser.open(
    t,
    `<button id=tip onmouseenter="setTimeout(() => (out.textContent = 'Tip'), 700)">Tip</button>
    <button id=slow onclick="setTimeout(() => {}, 2900)">Slow</button><button id=log onclick="fetch('/unread')">Log</button>
    <button id=ping onclick="socket.send('ping')">Ping</button><button id=mute onclick="socket.send('')">Mute</button><p id=out></p>
    <script>var socket = new WebSocket('ws://' + location.host); socket.onmessage = ({ data }) => (out.textContent = data)</script>`,
  );
  assert.match(await cli.ok('hover', '#tip'), /\+ Tip$/);
  await cli.ok('wait', '--fn', 'socket.readyState === 1');
  assert.match(await cli.ok('click', '#ping'), /\+ Pong$/);
  assert.match(await cli.ok('click', '#mute'), /not settled: .*WebSocket/);
  assert.equal(await cli.ok('click', '#log'), 'clicked button "Log"\nno change in the snapshot');
  assert.match((await cli.data('click', '#slow')).unsettled, /timer/);
});

test('the account of a navigation has the new page only, and the write that led there', async (t) => {
  const next = site.page('<h1>Thanks</h1><a href=#>Home</a>');
  site.route('/order', (_, response) => response.writeHead(303, { location: next }).end());
  const cli = await browser.open(
    t,
    '<h1>Cart</h1><a href=#>Home</a><form method=post action=/order><button>Order</button></form>',
  );
  const { changes, events } = await cli.data('click', 'button');
  assert.match(changes.join('\n'), /^\+ heading "Thanks" \[level=1\]\n\+ link "Home" \[ref=e\d+\]$/);
  assert.deepEqual(events, [{ kind: 'sent', text: 'sent POST /order (303)' }]);
});
