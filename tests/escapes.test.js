// Ways out of what the user lent, each of which must be shut.

import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site } = browser;

const inWorker = (expression) => browser.user.inWorker(expression);
const titles = async (cli) => (await cli.data('tab')).tabs.map(({ title }) => title);
const chromeTab = async (title) => (await browser.user.tabs()).find((tab) => tab.title === title);

async function usersTab(t, title, host) {
  const id = await browser.user.openTab(site.page(`<title>${title}</title>`, { host }));
  t.after(() => inWorker(`chrome.tabs.remove(${id})`));
  return id;
}

test("no agent's code runs in the extension's origin", async (t) => {
  const cli = await browser.open(t, '<title>Start</title>');
  const start = await cli.ok('get', 'url');
  const ways = [
    ['open', 'about:blank'],
    ['open', 'about:blank#part'],
    ['cdp', 'Page.navigate', '{"url":"about:blank"}'],
    ['tab', 'new', 'about:blank'],
  ];
  for (const way of ways) {
    await cli.ok('open', start);
    await cli.ok(...way);
    assert.deepEqual(await cli.eval('[location.protocol, self.origin]'), ['about:', 'null'], way.join(' '));
  }
  await cli.ok('tab', 't1');

  // Should a tab get there all the same, it is closed to the agent.
  const { id } = await chromeTab('Start');
  await inWorker(`chrome.tabs.update(${id}, {url: 'about:blank#ours'})`);
  await eventually(() => cli.fails('out_of_scope', 'get', 'title'));
  await cli.fails('out_of_scope', 'eval', 'self.origin');
  await cli.fails('out_of_scope', 'cdp', 'Runtime.evaluate', '{"expression":"self.origin"}');
});

test('a split view lends only the half that the user chose', async (t) => {
  const cli = await browser.open(t, '<title>Own</title>');
  const [left, right] = [await usersTab(t, 'Left', 'left.test'), await usersTab(t, 'Right', 'right.test')];
  await inWorker(`chrome.tabs.createSplit([${left}, ${right}])`);
  const own = await chromeTab('Own');
  const isUngrouped = async (title) => (await chromeTab(title)).groupId === -1;
  await inWorker(`chrome.tabs.group({tabIds: ${left}, groupId: ${own.groupId}})`);
  await eventually(() => isUngrouped('Right'));
  assert.deepEqual(await titles(cli), ['Own']);

  await Promise.all([cli.ok('tab', 'request', 'The one in front'), controls.answer(cli, 'Lend')]);
  assert.deepEqual(await titles(cli), ['Own', 'Right']);

  const url = site.page('<title>Beside</title>', { host: 'beside.test' });
  const beside = await inWorker(`chrome.tabs.create({splitWithTabId: ${own.id}, url: '${url}'})`);
  t.after(() => inWorker(`chrome.tabs.remove(${beside.id})`));
  await eventually(() => isUngrouped('Beside'));
  assert.deepEqual(await titles(cli), ['Own', 'Right']);
  for (const host of ['left.test', 'beside.test']) {
    await cli.fails('approval_required', 'open', site.url('/', host), '--timeout', 300);
  }
});

const requestsAt = (host) => site.requests.filter(({ headers }) => headers.host.startsWith(`${host}:`));
const block = (host) => controls.on('options', (page) => page.submit('Site to add to Blocked', host));

test("a popup's first request does not leave for a blocked site", async (t) => {
  await block('bank.test');
  const bank = site.url('/', 'bank.test');
  const detour = site.route('/detour', (_, response) => response.writeHead(302, { location: bank }).end());
  const sandboxed = `<button onclick=&quot;window.open('${bank}')&quot;>Sandboxed</button>`;
  const ways = {
    Open: `<button onclick="window.open('${bank}')">Open</button>`,
    Later: `<button onclick="const popup = window.open(); setTimeout(() => (popup.location = '${bank}'), 20)">Later</button>`,
    Detour: `<button onclick="window.open('${detour}')">Detour</button>`,
    Post: `<form method=post target=_blank action="${bank}"><button>Post</button></form>`,
    Sandboxed: `<iframe sandbox="allow-scripts allow-popups" srcdoc="${sandboxed}"></iframe>`,
  };
  // The user has the same site in front.
  await usersTab(t, 'Theirs');
  for (const [name, html] of Object.entries(ways)) {
    const cli = await browser.open(t, html);
    let told = Object.values(await cli.run('click', `text=${name}`)).join();
    await eventually(async () => {
      told += Object.values(await cli.run('tab'));
      assert.match(told, /blocked bank\.test/);
      return true;
    }, name);
    assert.deepEqual(requestsAt('bank.test'), [], name);
  }
});

test('a redirect does not slip through as the debugger arrives', async (t) => {
  await block('slow.test');
  const asked = new Promise((resolve) => site.route('/slow', (_, response) => resolve(response)));
  // The second call sends the first window on its way before the debugger is in it.
  const opening = `const popup = window.open(); popup.location = '/slow'; window.open()`;
  const cli = await browser.open(t, `<button onclick="${opening}">Open</button>`);
  await cli.ok('click', 'button');
  const response = await asked;
  const attached =
    'chrome.debugger.getTargets().then((all) => all.filter(({tabId, attached}) => tabId && attached).length)';
  await eventually(async () => (await inWorker(attached)) === 2);
  await cli.ok('get', 'title');
  response.writeHead(302, { location: site.url('/', 'slow.test') }).end();
  await eventually(async () => (await titles(cli)).includes('(not allowed)'));
  assert.deepEqual(requestsAt('slow.test'), []);
});

test('a sign-in popup waits for the user, then keeps its form and its opener', async (t) => {
  const action = site.page(`<script>opener.postMessage('signed in', '*')</script>`, { host: 'sso.test', path: '/sso' });
  const form = `<form method=post target=popup action="${action}"><input name=state value=7></form>`;
  const signIn = `<button onclick="window.open('', 'popup', 'width=400'); document.forms[0].submit()">Sign in</button>`;
  const cli = await browser.open(t, `${form}${signIn}<script>onmessage = ({data}) => (document.title = data)</script>`);
  await cli.ok('click', 'button');
  await controls.on('panel', (page) => page.shows('sso.test'));
  assert.deepEqual(requestsAt('sso.test'), []);
  await controls.answer(cli, 'This session');
  await eventually(async () => (await cli.ok('get', 'title')) === 'signed in');
  const sent = site.requests.filter(({ url }) => url === '/sso');
  assert.deepEqual(
    sent.map(({ method, body }) => `${method} ${body}`),
    ['POST state=7'],
  );
});

test('a tab that the debugger has left goes nowhere unasked', async (t) => {
  const setIdle = (seconds) =>
    controls.on('options', (page) => page.eval(`chrome.runtime.sendMessage({choice: 'setIdle', seconds: ${seconds}})`));
  const destination = site.page('<title>Arrived</title>', { host: 'late.test' });
  const waiting = new Promise((resolve) => site.route('/timer', (_, response) => resolve(response)));
  const cli = await browser.open(
    t,
    `<title>Idle</title><script>fetch('/timer').then(() => (location = '${destination}'))</script>`,
  );
  const { id } = await chromeTab('Idle');
  await setIdle(1);
  t.after(() => setIdle(60));
  const isAttached = `chrome.debugger.getTargets().then((all) => all.find(({tabId}) => tabId === ${id}).attached)`;
  await eventually(async () => !(await inWorker(isAttached)));
  (await waiting).end();
  await controls.on('panel', (page) => page.shows('late.test'));
  assert.deepEqual(requestsAt('late.test'), []);
  const [title] = await Promise.all([cli.ok('get', 'title'), controls.answer(cli, 'This session')]);
  assert.equal(title, 'Arrived');
});

test("--allowed-domains holds for a closing page's beacons", async (t) => {
  const out = site.url('/', 'leak.localhost');
  const beacons = `onpagehide = () => ['${out}', '/last-word'].forEach((url) => navigator.sendBeacon(url))`;
  const cli = browser.sessionFor(t);
  await cli.ok(
    'open',
    site.page(`<script>${beacons}</script>`, { host: 'in.localhost' }),
    '--allowed-domains',
    'in.localhost',
  );
  await cli.ok('close');
  await eventually(() => site.requests.some(({ url }) => url === '/last-word'));
  assert.deepEqual(requestsAt('leak.localhost'), []);
});

test('raw CDP changes no cookie or storage without the grant', async (t) => {
  const cli = browser.sessionFor(t);
  const url = site.page('', { host: 'jar.test', headers: { 'set-cookie': 'sid=mine' } });
  await controls.allow('jar.test');
  await cli.ok('open', url);
  const methods = {
    'Storage.clearDataForOrigin': { origin: new URL(url).origin, storageTypes: 'all' },
    'Network.deleteCookies': { name: 'sid', url },
    'Network.setCookie': { name: 'sid', value: 'other', url },
    'Network.setCookies': { cookies: [{ name: 'sid', value: 'other', url }] },
  };
  for (const [method, params] of Object.entries(methods)) {
    await cli.fails('approval_required', 'cdp', method, JSON.stringify(params), '--timeout', 400);
  }
  assert.equal(await browser.user.inPage(url, 'document.cookie'), 'sid=mine');
});

test('a command fails where its guards cannot be set up', async (t) => {
  const url = site.page('<title>Unguarded</title>', { path: '/unguarded' });
  const faults = {
    'chrome.declarativeNetRequest.updateSessionRules': `() => Promise.reject(new Error('refused'))`,
    'chrome.debugger.sendCommand': `(target, method, params, done) => real(target, method, method === 'Fetch.enable' ? {patterns: 1} : params, done)`,
  };
  for (const [name, fault] of Object.entries(faults)) {
    const cli = browser.sessionFor(t);
    await inWorker(`{ const real = ${name}; self.mend = () => (${name} = real); ${name} = ${fault}; }`);
    await cli.fails('browser_error', 'open', url).finally(() => inWorker('void mend()'));
    assert.ok(!site.requests.some((request) => request.url === '/unguarded'), name);
    await cli.ok('open', site.page(''));
  }
});

test('the logs show what ran, and a session reads only its own', async (t) => {
  const [cli, other] = [await browser.open(t, ''), await browser.open(t, '', { host: 'private.localhost' })];
  const session = cli.env.TABWIRE_SESSION;
  const pipe = cli.spawn('pipe');
  t.after(() => pipe.kill());
  const scope = { session, command: 'snapshot' };
  for (const message of [{ connect: { session } }, { id: 1, op: 'eval', params: { js: '1' }, scope }]) {
    const json = Buffer.from(JSON.stringify(message));
    pipe.stdin.write(Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), json]));
  }
  await block('disliked.test');
  const log = await eventually(async () => (await cli.ok('audit')).match(/.* eval .*/s)?.[0]);
  assert.doesNotMatch(log, /snapshot|@e1|private|disliked/);
  assert.match(await other.ok('audit'), /private/);
  const shown = await controls.on('panel', (page) =>
    page
      .shows('Ran a script')
      .then(() => page.eval(`document.querySelector('[data-session="${session}"]').textContent`)),
  );
  assert.doesNotMatch(shown, /snapshot/);
});

test('a popup that closes at once is gone', async (t) => {
  const closing = site.page('<script>close()</script>');
  const cli = await browser.open(
    t,
    `<title>Opener</title><button onclick="window.open().close()">Blank</button><button onclick="window.open('${closing}')">Page</button>`,
  );
  for (const name of ['Blank', 'Page', 'Blank']) await cli.ok('click', `text=${name}`);
  await eventually(async () => String(await titles(cli)) === 'Opener');
  assert.equal(await cli.ok('get', 'title'), 'Opener');
});

test('tabs that are opened at once stay within the limit', async (t) => {
  const cli = browser.sessionFor(t);
  const script = `const all = await Promise.allSettled(Array.from({length: 55}, () => tabwire.tab.new({timeout: 120000})));
    return all.flatMap(({reason}) => reason?.code ?? []).join()`;
  assert.equal(await cli.ok('run', '-e', script, '--timeout', 150_000), Array(5).fill('too_large').join());
  assert.equal((await titles(cli)).length, 50);
  await cli.ok('close', '--timeout', 120_000);
});

test('a secret is masked whichever command would print it', async (t) => {
  const echo = `oninput="out.textContent = document.title = 'sent ' + value; history.replaceState(null, '', '?q=' + value)"`;
  const cli = await browser.open(t, `<input type=password ${echo}><p id=out></p>`);
  await cli.ok('fill', 'input', 'tangerine-9');
  const reads = [
    ['snapshot'],
    ['get', 'text', 'p'],
    ['get', 'title'],
    ['get', 'url'],
    ['tab'],
    ['read'],
    ['eval', 'out.textContent'],
    ['cdp', 'DOM.getDocument', '{"depth":-1}'],
  ];
  for (const read of reads) {
    const shown = await cli.ok(...read);
    assert.ok(shown.includes('••••') && !shown.includes('tangerine'), `${read}: ${shown}`);
  }
});
