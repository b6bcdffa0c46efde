// An agent works in the user's logged-in browser, at 125% display scale, while the user stays in another tab.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { readPicture } from './support/picture.js';

const browser = sharedBrowser({ flags: ['--force-device-scale-factor=1.25'] });
const { site } = browser;

test("the agent fills a form with the user's cookie, and the user's tab is neither disturbed nor listed", async (t) => {
  const own = site.page(`<title>Private</title><script>
    document.cookie = 'login=signed-in';
    var hidden = 0;
    document.onvisibilitychange = () => hidden++;
  </script>`);
  const ownId = await browser.user.openTab(own);
  await eventually(() => browser.user.inPage(own, 'document.visibilityState === "visible" && !(hidden = 0)'));

  const id = `f${randomUUID()}`;
  site.route('/order', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Thanks</title>'),
  );
  const form = `<form method=post action=/order><label for=${id}>Fruit</label><input id=${id} name=fruit><button>Order</button></form>`;
  const cli = await browser.open(t, form, { headers: { 'content-security-policy': "default-src 'none'" } });
  const ref = await cli.refs();
  await cli.ok('fill', ref('Fruit', 'textbox'), '林檎');
  assert.match(await cli.ok('click', ref('Order')), /Thanks/);

  const order = site.requests.find((request) => request.url === '/order');
  assert.equal(new URLSearchParams(String(order.body)).get('fruit'), '林檎');
  assert.equal(order.headers.cookie, 'login=signed-in');
  assert.deepEqual(
    (await cli.data('tab', 'list')).tabs.map((tab) => tab.title),
    ['Thanks'],
  );
  assert.equal(await browser.user.inPage(own, 'hidden'), 0);
  const tabs = await browser.user.tabs();
  assert.equal(tabs.find((tab) => tab.active).id, ownId);
  const group = await browser.user.inWorker(
    `chrome.tabGroups.get(${tabs.find((tab) => tab.title === 'Thanks').groupId})`,
  );
  assert.ok(group.title.includes(cli.env.TABWIRE_SESSION));
});

test('screenshots are in CSS pixels: of the viewport, an element or the whole page', async (t) => {
  const cli = await browser.open(
    t,
    `<body style="margin:0;height:3000px">
    <button style="all:unset;position:absolute;left:200px;top:1500px;width:80px;height:40px;background:#f00" aria-label=Red></button>`,
  );
  const shot = async (...args) => readPicture((await cli.data('screenshot', ...args)).path);
  const [width, height, ratio] = await cli.eval('scrollTo(0, 1400), [innerWidth, innerHeight, devicePixelRatio]');
  assert.equal(ratio, 1.25);

  const view = await shot('out.png');
  assert.deepEqual([view.width, view.height], [width, height]);
  assert.deepEqual([view.at(203, 103), view.at(196, 103), view.at(203, 96)], ['ff0000', 'ffffff', 'ffffff']);
  const whole = await shot('--full');
  assert.deepEqual([whole.height, whole.at(203, 1503)], [3000, 'ff0000']);
  await cli.eval('scrollTo(0, 0)');
  const element = await shot('button');
  assert.deepEqual([element.width, element.height, element.at(40, 20)], [80, 40, 'ff0000']);

  const annotated = await cli.data('screenshot', '--annotate');
  assert.deepEqual(
    annotated.annotations.map(({ ref }) => ref),
    [(await cli.refs())('Red')],
  );
  assert.ok(!readPicture(annotated.path).pixels.equals((await shot()).pixels));

  await cli.eval('document.body.style.height = "40000px"');
  assert.match(await cli.ok('screenshot', '--full'), /×8000, scale 0\.500.*only the top of 40000 px/);
  await cli.fails('bad_usage', 'screenshot', './out.bmp');
});

test('a screenshot covers secret fields and frames of unapproved sites, and leaves the page as it was', async (t) => {
  const closed = site.page('<body style="background:#00f">', { host: 'unapproved.test' });
  const cli = await browser.open(
    t,
    `<body style="margin:0"><style>* { position: absolute; width: 200px; height: 50px }</style>
    <input autocomplete=cc-number value=4242424242424242><iframe style="top:100px" src="${closed}"></iframe>`,
  );
  const picture = readPicture((await cli.data('screenshot')).path);
  const colours = (y) => new Set(Array.from({ length: 150 }, (_, x) => picture.at(10 + x, y)));
  assert.equal(colours(27).size, 1);
  assert.ok(!colours(125).has('0000ff'));
  await cli.ok('wait', '--fn', 'document.getAnimations().length === 0');

  await cli.eval(`document.styleSheets[0].insertRule('iframe { filter: none !important }')`);
  assert.notEqual(readPicture((await cli.data('screenshot')).path).at(50, 125), '0000ff');
  await cli.ok('wait', '--fn', `document.querySelector('iframe').style.length === 1`);
});

test('a password stays out of dialogs, exceptions and the address that its form leads to', async (t) => {
  const cli = await browser.open(
    t,
    `<form action="${site.page('Done')}"><input name=x type=password><button id=send>Send</button></form>
    <button id=tell onclick="const { value } = document.forms[0].x; alert(value); throw new Error(value)">Tell</button>`,
  );
  await cli.ok('fill', 'input', 'p&ss hunter2');
  await eventually(async () => /alert "•+".*threw "Error: •+"/s.test(await cli.ok('click', '#tell')));
  for (const command of [['click', '#send'], ['get', 'url'], ['tab'], ['snapshot'], ['reload']]) {
    const shown = await cli.ok(...command);
    assert.match(shown, /\?x=•/);
    assert.doesNotMatch(shown, /hunter2/);
  }
});

test('wait ends when its condition holds, and says what it waited for when it does not', async (t) => {
  const next = site.page('<p>Arrived', { path: '/shop/done' });
  const cli = await browser.open(t, '<p id=busy>Busy</p><p id=late hidden>Ready now</p>');
  assert.match((await cli.fails('timeout', 'wait', '#late', '--timeout', 1000)).error, /#late to be visible/);
  await cli.ok('wait', '#late', '--state', 'attached');
  const waits = [['--text', 'Ready now'], ['#late'], ['#busy', '--state', 'detached'], ['--fn', 'window.flag.up']];
  const waiting = Promise.all(waits.map((args) => cli.ok('wait', ...args)));
  await cli.eval('busy.remove(); late.hidden = false; window.flag = { up: true }');
  await waiting;
  await cli.fails('timeout', 'wait', '--url', 'http://*/done', '--timeout', 200);
  await cli.eval(`void setTimeout(() => location = '${next}', 100)`);
  await cli.ok('wait', '--url', '**/shop/*');
  await cli.ok('wait', '--load', 'networkidle');
  await cli.fails('js_error', 'wait', '--fn', 'a b');
  await cli.fails('bad_usage', 'wait');
});

test('neither the browser nor the host listens on a port, and the socket is private', () => {
  const { hostPid, socket } = browser.host();
  const listening = ['tcp', 'tcp6'].flatMap((table) => {
    const rows = existsSync(`/proc/net/${table}`) ? readFileSync(`/proc/net/${table}`, 'utf8').split('\n') : [];
    const fields = rows.map((line) => line.trim().split(/\s+/));
    return fields.filter((field) => field[3] === '0A').map((field) => `socket:[${field[9]}]`);
  });
  const ports = (pid) =>
    readdirSync(`/proc/${pid}/fd`).filter((fd) => {
      try {
        return listening.includes(readlinkSync(join(`/proc/${pid}/fd`, fd)));
      } catch {
        return false;
      }
    });
  assert.equal(ports(process.pid).length, 1, "the check finds the test's own web server");
  assert.deepEqual([...ports(hostPid), ...ports(browser.process.pid)], []);
  assert.deepEqual(
    [socket, dirname(socket)].map((path) => statSync(path).mode & 0o777),
    [0o600, 0o700],
  );
});

test('a malformed or oversized frame gets an error and harms no other client', async (t) => {
  const cli = await browser.open(t, '<title>Fine</title>');
  const waiting = cli.ok('wait', '--fn', 'window.over');
  for (const [body, length, code] of [
    ['{"id":', 6, 'bad_usage'],
    ['1},{"a":{', 9, 'bad_usage'],
    ['{"id":1}', 8, 'bad_usage'],
    [`{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, 10_006, 'bad_usage'],
    ['', 0xffff_ffff, 'too_large'],
  ]) {
    const socket = connect(browser.host().socket);
    const header = Buffer.alloc(4);
    header.writeUInt32LE(length);
    socket.write(Buffer.concat([header, Buffer.from(body)]));
    const [reply] = await once(socket, 'data', { signal: AbortSignal.timeout(20_000) });
    assert.equal(JSON.parse(reply.subarray(4)).error.code, code);
    socket.destroy();
  }
  await cli.eval('window.over = true');
  await waiting;
});

test('with no browser a command exits 3 and says what to do; bad usage exits 2', async () => {
  const alone = browser.cli.with({ env: { TABWIRE_HOME: join(browser.folder, 'empty') } });
  for (const command of ['status', 'snapshot']) {
    const { status, hint } = await alone.fails('not_connected', command);
    assert.deepEqual([status, /tabwire install/.test(hint)], [3, true]);
  }
  assert.equal((await alone.fails('bad_usage', 'snapshoot')).status, 2);
});
