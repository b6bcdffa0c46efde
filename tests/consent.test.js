// The site rule, and the limits that a session puts on itself.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site } = browser;

const wasAsked = (host) => site.requests.some(({ headers }) => headers.host.startsWith(`${host}:`));
const redirectTo = (location) =>
  site.route(`/to-${new URL(location).hostname}`, (_, response) => response.writeHead(302, { location }).end());

/** Runs a command, and gives the user's answer once it asks. */
async function answered(cli, answer, ...args) {
  return (await Promise.all([cli.run(...args), controls.answer(cli, answer)]))[0];
}

/** Opens an address on a site that the user gives the level Act and scripts. */
async function openScripted(cli, url) {
  await answered(cli, 'This session', 'request', 'Test', '--site', url, '--level', 'act', '--scripts');
  await cli.ok('open', url);
}

test('the first use of a site waits for the user, and the answer holds for that session alone', async (t) => {
  const [cli, other] = [browser.sessionFor(t), browser.sessionFor(t)];
  const url = site.page('<title>Shop</title>', { host: 'shop.test' });
  assert.equal((await other.fails('approval_required', 'open', url, '--timeout', 500)).status, 4);
  assert.equal(wasAsked('shop.test'), false);
  await eventually(async () => (await browser.user.inWorker('chrome.action.getBadgeText({})')) === '?');

  const { stdout, stderr } = await answered(cli, 'This session', 'open', url);
  assert.match(stderr, /Waiting for the user to allow shop\.test/);
  assert.match(stdout, /^Shop/);
  await cli.ok('open', url.replace('shop.test', 'www.shop.test'));
  await cli.fails('approval_required', 'open', url.replace('shop.test', 'admin.shop.test'), '--timeout', 500);

  await other.fails('approval_required', 'open', url, '--timeout', 500);
  await controls.answer(other, 'This session');
  await other.ok('open', url);
  await controls.click('Revoke shop.test', `[data-session="${other.env.TABWIRE_SESSION}"]`);
  assert.match((await answered(other, 'Not now', 'get', 'title')).stderr, /out_of_scope: The user declined/);

  for (const address of ['file:///nowhere', 'chrome://settings', 'data:text/html,x', `view-source:${url}`]) {
    await cli.fails('out_of_scope', 'open', address);
  }
});

test('a redirect or a script reaches a new site only after the user agrees', async (t) => {
  const cli = await browser.open(t, '<title>Start</title><form method=post><input name=a value=1></form>');
  const never = redirectTo(site.page('<title>Bank</title>', { host: 'bank.test' }));
  assert.match((await answered(cli, 'Never', 'open', never)).stderr, /out_of_scope: The user has blocked bank\.test/);
  await cli.fails('out_of_scope', 'open', site.url('/', 'login.bank.test'));
  assert.equal(await cli.ok('get', 'title'), 'Start');

  const unanswered = site.page('', { host: 'wait.test' });
  await cli.eval(`location = '${unanswered}'`);
  await controls.on('panel', (page) => page.shows('wait.test'));
  await cli.fails('approval_required', 'get', 'title', '--timeout', 500);
  assert.equal(await cli.ok('get', 'title'), 'Start');
  await controls.answer(cli, 'Not now');
  assert.deepEqual(['bank.test', 'login.bank.test', 'wait.test'].filter(wasAsked), []);

  const action = site.page('<title>Paid</title>', { host: 'pay.test', path: '/pay' });
  await answered(cli, 'This session', 'eval', `document.forms[0].action = '${action}'; document.forms[0].submit()`);
  await eventually(async () => (await cli.ok('get', 'title')) === 'Paid');
  assert.equal(String(site.requests.find(({ url }) => url === '/pay').body), 'a=1');
});

test('a click that leads to a new site, or pastes there, waits for the user', async (t) => {
  const target = site.page('<title>Linked</title><input autofocus>', { host: 'link.test' });
  const cli = await browser.open(t, `<title>Start</title><a href="${target}">Go</a>`);
  assert.match((await answered(cli, 'Not now', 'click', 'a')).stderr, /out_of_scope: The user declined/);
  assert.equal(wasAsked('link.test'), false);
  assert.match((await answered(cli, 'This session', 'click', 'a')).stdout, /Linked/);

  await cli.ok('focus', 'input');
  const paste = await answered(cli, 'Not now', 'press', 'Control+v');
  assert.match(paste.stderr, /declined to allow pasting their clipboard on link\.test/);
  assert.equal((await answered(cli, 'This session', 'press', 'Control+v')).status, 0);
});

test('a frame from a new site is opaque, and a site that the user closes ends the commands on it', async (t) => {
  const inner = site.page('<button>Inner secret</button>', { host: 'frame.test' });
  const cli = await browser.open(t, `<h1>Outer</h1><iframe src="${inner}"></iframe>`);
  const outer = await cli.ok('get', 'url');
  assert.doesNotMatch(await cli.ok('snapshot'), /secret/);
  await openScripted(cli, inner);
  await cli.ok('open', outer);
  await eventually(async () => /Inner secret/.test(await cli.ok('snapshot')));

  await cli.ok('open', inner);
  const running = cli.fails('approval_required', 'eval', 'document.title = "Busy"; new Promise(() => {})');
  await eventually(async () => /Busy/.test(await cli.ok('tab')));
  await controls.click('Revoke frame.test');
  await running;
});

test('cookie values and sign-in headers wait for a grant of their own', async (t) => {
  const cli = browser.sessionFor(t);
  const headers = { 'set-cookie': 'sid=hush; HttpOnly' };
  await answered(cli, 'This session', 'open', site.page('', { host: 'grant.test', headers }));
  const [{ requestId }] = (await cli.data('network', 'requests')).requests;
  for (const command of [['cookies'], ['state', 'save', 's.json']]) {
    assert.match(
      (await answered(cli, 'Not now', ...command)).stderr,
      /declined to allow reading and changing the cookies/,
    );
  }
  assert.doesNotMatch((await cli.ok('cookies', '--redact')) + (await cli.ok('network', 'request', requestId)), /hush/);
  assert.match((await answered(cli, 'This session', 'cookies')).stdout, /hush/);
  assert.doesNotMatch(await cli.ok('network', 'request', requestId), /hush/);
  assert.match(await cli.ok('network', 'request', requestId, '--credentials'), /hush/);
});

test("an unapproved site's answer is shown only where CORS lets the page read it", async (t) => {
  const cli = browser.sessionFor(t);
  const login = site.page('', { host: 'mail.corp.test', headers: { 'set-cookie': 'sid=1' } });
  const open = { 'content-type': 'text/plain', 'access-control-allow-origin': '*' };
  const whoami = ({ headers }, response) => response.writeHead(200, open).end(headers.cookie ? 'private' : 'anybody');
  const api = site.route('/whoami', whoami, 'mail.corp.test');
  const inner = site.page('<img src=/framed>', { host: 'side.corp.test' });
  const app = site.page(`<iframe src="${login}"></iframe>`, { host: 'app.corp.test' });
  await openScripted(cli, app);
  const answerTo = async (options) => {
    await cli.eval(`fetch('${api}', ${options}).then((answer) => answer.text())`);
    const { requestId } = (await cli.data('network', 'requests', '--filter', 'whoami')).requests.at(-1);
    return cli.ok('network', 'request', requestId);
  };
  await eventually(async () => /anybody/.test(await answerTo('{}')));
  const signedIn = await eventually(async () => {
    const shown = await answerTo(`{mode: 'no-cors', credentials: 'include'}`);
    return /Cookie: /.test(shown) && shown;
  });
  assert.match(signedIn, /has not approved its site/);

  // What a frame logged goes when the user takes its site back.
  await answered(cli, 'This session', 'open', inner);
  await cli.ok('open', site.page(`<iframe src="${inner}"></iframe>`));
  const logs = async () => (await cli.ok('--json', 'console')) + (await cli.ok('network', 'requests'));
  await eventually(async () => /framed/.test(await cli.ok('console')));
  await controls.click('Revoke side.corp.test');
  assert.doesNotMatch(await logs(), /framed/);
});

test('--read-only sticks to the session', async (t) => {
  const cli = browser.sessionFor(t);
  await cli.ok('open', site.page('<title>One</title>'), '--read-only');
  await cli.fails('out_of_scope', 'eval', 'document.title = "Changed"');
  await cli.fails('out_of_scope', 'press', 'a');
  await cli.fails('out_of_scope', 'close', '--all');
  assert.equal(await cli.ok('get', 'title'), 'One');
  await cli.ok('open', site.page('<title>Two</title>'));
});

test("--allowed-domains sticks, cannot widen, and stops the page's requests and WebSockets", async (t) => {
  const sockets = [];
  site.server.on('upgrade', (request, socket) => {
    sockets.push(request.headers.host.split(':')[0]);
    socket.destroy();
  });
  const cli = browser.sessionFor(t);
  const url = site.page(`<title>In</title><img src="${site.url('/image', 'out.localhost')}">`, {
    host: 'in.localhost',
  });
  await cli.fails('bad_usage', 'open', url, '--allowed-domains', 'http://in.localhost/');
  await cli.ok('open', url, '--allowed-domains', 'in.localhost,*.cdn.localhost');
  const hosts = ['in.localhost', 'a.cdn.localhost', 'sub.in.localhost', 'out.localhost'];
  await cli.eval(`Promise.allSettled(${JSON.stringify(hosts)}.flatMap((host) => [
    fetch('http://' + host + ':${site.port}/', {mode: 'no-cors'}),
    new Promise((closed) => (new WebSocket('ws://' + host + ':${site.port}/').onclose = closed)),
  ])).then(() => {})`);
  const popup = { expression: `window.open('${site.url('/', 'out.localhost')}')`, userGesture: true };
  await browser.user.attachedTo(url, (send) => send('Runtime.evaluate', popup));
  await eventually(async () => (await cli.ok('tab')).includes('(not allowed)'));
  assert.deepEqual(sockets.sort(), ['a.cdn.localhost', 'in.localhost']);

  await cli.fails('out_of_scope', 'open', site.url('/', 'out.localhost'));
  await cli.fails('out_of_scope', 'open', redirectTo(site.url('/', 'out.localhost')).replace('//', '//a.cdn.'));
  assert.equal(await cli.ok('get', 'url'), url);
  await cli.fails('out_of_scope', 'get', 'title', '--allowed-domains', 'in.localhost,out.localhost');
  assert.deepEqual(hosts.filter(wasAsked), ['in.localhost', 'a.cdn.localhost']);
  await cli.fails('out_of_scope', 'open', url, '--allowed-domains', 'a.cdn.localhost');

  const free = await browser.open(t, '<title>Out</title>', { host: 'out.localhost' });
  assert.equal(await free.ok('get', 'title'), 'Out');
});

test('the audit log says who did what where, and holds no secret', async (t) => {
  const cli = browser.sessionFor(t);
  await cli.ok('open', `${site.page('<title>hunter2</title>', { path: '/hunter2' })}?token=hunter2`);
  await cli.fails('js_error', 'eval', 'throw new Error(document.title + "hunter2")');
  await answered(cli, 'Not now', 'open', site.url('/hunter2', 'audit.test'));
  const { path, entries } = await eventually(async () => {
    const log = await cli.data('audit', '--session', cli.env.TABWIRE_SESSION);
    return log.entries.length === 4 && log;
  });
  assert.deepEqual(
    entries.map(({ version, actor, action, origin, site, outcome }) => [
      version,
      actor,
      action,
      origin ?? site,
      outcome,
    ]),
    [
      [1, 'agent', 'open', site.url(''), 'ok'],
      [1, 'agent', 'eval', site.url(''), 'js_error'],
      [1, 'user', 'decline site', 'audit.test', 'ok'],
      [1, 'agent', 'open', site.url('', 'audit.test'), 'out_of_scope'],
    ],
  );
  assert.match(
    await cli.ok('audit', '--refused', '-n', 1),
    /^\S+Z agent \S+ open http:\/\/audit\.test:\d+: out_of_scope$/,
  );
  assert.doesNotMatch(readFileSync(path, 'utf8'), /hunter2/);
  assert.equal(statSync(path).mode & 0o777, 0o600);
});

test('a content script can widen nothing', async (t) => {
  const cli = browser.sessionFor(t);
  const tabId = await browser.user.openTab(site.page(''));
  t.after(() => browser.user.inWorker(`chrome.tabs.remove(${tabId})`));
  const [{ result }] = await browser.user.inWorker(`chrome.scripting.executeScript({
    target: {tabId: ${tabId}},
    func: async () => {
      await chrome.runtime.sendMessage({choice: 'setAnySite', anySite: true}).catch(() => {});
      const port = chrome.runtime.connect({name: 'ui'});
      return new Promise((resolve) => {
        port.onMessage.addListener(() => resolve('got the state'));
        port.onDisconnect.addListener(() => resolve('refused'));
      });
    },
  })`);
  assert.equal(result, 'refused');
  await cli.fails('approval_required', 'open', site.url('/', 'forged.test'), '--timeout', 500);
});

test('the options page sets the rule, and "Always" holds across a restart', async (t) => {
  const cli = browser.sessionFor(t);
  const at = (host) => site.page('<title>Here</title>', { host });
  assert.equal((await answered(cli, 'Always', 'open', at('always.test'))).status, 0);
  await controls.on('options', async (page) => {
    await page.shows('always.test');
    await page.submit('Site to add to Blocked', 'not a site');
    await page.shows('is not a site');
    await page.submit('Site to add to Blocked', 'https://www.Blocked.test/path');
    await page.click('Any site but my blocklist');
    await cli.ok('open', at('any.test'));
    await cli.fails('out_of_scope', 'open', at('mail.blocked.test'));
    await page.click('Ask me first');
  });
  assert.deepEqual(
    (await cli.data('tab')).tabs.map(({ title, url }) => [title, url]),
    [['(not allowed)', site.url('', 'any.test')]],
  );
  await browser.quit();
  await browser.launch();
  await cli.ok('open', at('always.test'));
  await cli.fails('out_of_scope', 'open', at('blocked.test'));
  await cli.fails('approval_required', 'open', at('any.test'), '--timeout', 500);
});

test('settings and a profile that a newer version wrote are left as they are', async () => {
  const stored = (request) =>
    browser.user.inWorker(`new Promise((resolve) => {
      indexedDB.open('tabwire').onsuccess = ({target}) => {
        const request = target.result.transaction('settings', 'readwrite').objectStore('settings').${request};
        request.transaction.oncomplete = () => resolve(request.result);
      };
    })`);
  await stored(`put({version: 3}, 'settings')`);
  await browser.user.inWorker('chrome.storage.local.set({profile: {version: 2}})');
  await controls.on('options', async (page) => {
    await page.submit('Site to add to Blocked', 'newer.test');
    await page.shows('A newer tabwire wrote the settings');
    const renamed = await page.eval(`chrome.runtime.sendMessage({choice: 'rename', name: 'other'})`);
    assert.match(renamed.problem, /newer tabwire/);
  });
  assert.deepEqual(await stored(`get('settings')`), { version: 3 });
  assert.deepEqual(await browser.user.inWorker(`chrome.storage.local.get('profile')`), { profile: { version: 2 } });
});
