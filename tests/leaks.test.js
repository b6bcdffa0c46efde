// What must not leave, and must not be learnt, where no command is looking: from an idle or paused tab, through a
// worker, and by guessing.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { chromium } from 'playwright-core';
import { WebSocketServer } from 'ws';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';
import { readPicture } from './support/picture.js';

// Service workers need a secure context, and the test's server stands for a public one.
const flags = ['--unsafely-treat-insecure-origin-as-secure=*.shop.test', '--disable-features=LocalNetworkAccessChecks'];
const browser = sharedBrowser({ flags });
// As in Chrome, and unlike Debian's Chromium, third parties get their cookies.
mkdirSync(join(browser.profile, 'Default'), { recursive: true });
writeFileSync(join(browser.profile, 'Default/Preferences'), '{"profile": {"cookie_controls_mode": 0}}');
const controls = new Controls(browser);
const { site } = browser;

const inWorker = (expression) => browser.user.inWorker(expression);
const chromeTab = (title) => eventually(async () => (await browser.user.tabs()).find((tab) => tab.title === title));
const requestsFor = (url) => site.requests.filter((each) => each.url === new URL(url).pathname);
const sent = (url) => requestsFor(url).map(({ method, body }) => `${method} ${body}`.trim());
const isAttached = (id) =>
  inWorker(`chrome.debugger.getTargets().then((all) => all.find(({tabId}) => tabId === ${id}).attached)`);
const byGesture = (url, expression) =>
  browser.user.attachedTo(url, (send) => send('Runtime.evaluate', { expression, userGesture: true }));

/** A request that the server answers when the test says so. */
function signal(path) {
  const asked = new Promise((resolve) => site.route(path, (_, response) => resolve(response)));
  return async () => (await asked).writeHead(200, { 'access-control-allow-origin': '*' }).end();
}

async function usersTab(t, html, host) {
  const url = site.page(html, { host });
  const id = await browser.user.openTab(url);
  t.after(() => inWorker(`chrome.tabs.remove(${id})`));
  return { id, url };
}

async function lend(t, ...flags) {
  const cli = browser.sessionFor(t);
  await Promise.all([cli.ok('tab', 'request', 'The one in front', ...flags), controls.answer(cli, 'Lend')]);
  return cli;
}

const PASSWORD = 'orchid&tide-41';
/** As with React, what is typed goes into the markup. */
const SIGN_IN = `<form method=post action=/in>${'<i></i>'.repeat(400)}<input id=guest name=guest type=password>
  <input id=word name=word type=password oninput="setAttribute('value', value); echo.textContent = 'Is it ' + value; location.hash = value">
  <input type=submit value="Sign in"></form><p id=echo></p>`;

async function lendSignIn(t) {
  const { url } = await usersTab(t, SIGN_IN, 'bank.localhost');
  await browser.user.inPage(url, `word.value = '${PASSWORD}'; word.oninput()`);
  return lend(t);
}

test("no target, search or wait tells a right start of the user's password from a wrong one", async (t) => {
  const cli = await lendSignIn(t);
  const probes = (start) => [
    ['search', `it ${start}`],
    ['search', '--regex', `it ${start}.`],
    ['get', 'count', `text=it ${start}`],
    ['get', 'count', `p >> has-text=${start}`],
    ['get', 'box', `[value^="${start}"]`],
    ['get', 'count', `input:not([\\76 alue*="${start}"])`],
    ['get', 'count', `xpath=//p[contains(., "${start}")]`],
    ['wait', '--url', `**#${start}*`, '--timeout', 200],
  ];
  const answers = async (start) => {
    const all = [];
    for (const probe of probes(start))
      all.push(
        Object.values(await cli.run(...probe))
          .join()
          .replaceAll(start, ''),
      );
    return all;
  };
  assert.deepEqual(await answers('orch'), await answers('wxyz'));
  assert.match(await cli.ok('search', 'Is it'), /Is it •+/);
  for (const target of ['[value="Sign in"]', '[name^=gue]', 'xpath=//input[@name="word"]'])
    assert.equal(await cli.ok('get', 'count', target), '1');
  const picture = readPicture((await cli.data('screenshot')).path);
  const { x, y, height } = (await cli.data('get', 'box', '#echo')).box;
  const across = Array.from({ length: 120 }, (_, step) => picture.at(Math.round(x) + step, Math.round(y + height / 2)));
  assert.equal(new Set(across).size, 1);
});

test("a CDP client reads back its own password, and never the user's", async (t) => {
  const cli = await lendSignIn(t);
  const connected = await chromium.connectOverCDP(await cli.ok('get', 'cdp-url'), { noDefaults: true });
  t.after(() => connected.close());
  const [page] = connected.contexts()[0].pages();
  await page.fill('#guest', 'its-own-77');
  const shown = [await page.inputValue('#word'), await page.content(), await page.locator('body').ariaSnapshot()];
  assert.equal(await page.inputValue('#guest'), 'its-own-77');
  await page.route('**/in', (route) => shown.push(route.request().postData()) && route.continue());
  await page.click('[type=submit]');
  await page.waitForURL('**/in');
  assert.equal(shown.at(-1), 'guest=its-own-77&word=••••••••');
  assert.doesNotMatch(shown.join(), /orchid/);
  assert.deepEqual(sent(site.url('/in')), [`POST guest=its-own-77&word=${encodeURIComponent(PASSWORD)}`]);
});

test("the user's own form leaves once, whole and unasked, from a site on which an agent acts", async (t) => {
  const cli = await browser.open(t, '<button>Any</button>');
  const paid = site.page('<title>Paid</title>', { host: 'pay.test' });
  const hop = (status) =>
    site.route(`/${status}`, (_, response) => response.writeHead(status, { location: paid }).end());
  const { url, id } = await usersTab(t, '<form method=post target=_blank><input name=sum value=5></form>');
  for (const action of [paid, hop(303), hop(307)]) {
    await inWorker(`chrome.tabs.update(${id}, {active: true})`);
    await cli.ok('click', 'button');
    await byGesture(url, `Object.assign(document.forms[0], {action: '${action}'}).submit()`);
    await inWorker(`chrome.tabs.remove(${(await chromeTab('Paid')).id})`);
  }
  assert.deepEqual([hop(303), hop(307), paid].map(sent), [
    ['POST sum=5'],
    ['POST sum=5'],
    ['POST sum=5', 'GET', 'POST sum=5'],
  ]);
});

test('--allowed-domains closes the other channels of a lent tab, and leaves nothing behind', async (t) => {
  const heard = [];
  const sockets = new WebSocketServer({ server: site.server });
  t.after(() => sockets.close());
  sockets.on('connection', (socket) => socket.on('message', (text) => heard.push(String(text))));
  const out = site.page('<title>Out</title>', { host: 'out.localhost' });
  const connect = `socket = new WebSocket('${site.url('/', 'out.localhost').replace('http', 'ws')}')`;
  const connected = once(sockets, 'connection');
  const { url } = await usersTab(t, `<script>${connect}</script>`, 'in.localhost');
  await connected;
  const cli = await lend(t, '--allowed-domains', 'in.localhost');
  const channels = (scope) =>
    `[${scope}.RTCPeerConnection, ${scope}.SharedWorker, ${scope}.navigator.serviceWorker].filter(Boolean).length`;
  await cli.fails('js_error', 'eval', `socket.send('agent')`);
  assert.equal(await cli.eval(channels('window')), 0);
  assert.equal(
    await cli.eval(channels(`document.body.appendChild(document.createElement('iframe')).contentWindow`)),
    0,
  );

  const popups = `<button onclick="window.open('').fetch('${out}').catch(() => (document.title = 'Stopped'))">Fetch</button>`;
  const later = site.page(popups, { host: 'in.localhost' });
  await cli.ok('open', later);
  await cli.ok('click', 'button');
  await chromeTab('Stopped');
  await cli.ok('close');
  assert.deepEqual(requestsFor(out), []);

  await eventually(async () => (await browser.user.inPage(later, channels('window'))) === 3);
  await byGesture(later, `void open('${out}')`);
  await inWorker(`chrome.tabs.remove(${(await chromeTab('Out')).id})`);
  await browser.user.inPage(later, 'history.back()');
  await eventually(async () => (await browser.user.inPage(url, channels('window'))) === 3);
  assert.deepEqual(heard, []);
});

test("a pause stops an agent's script until the user looks or resumes", async (t) => {
  const report = `for (const type of ['freeze', 'resume']) document.addEventListener(type, () => navigator.sendBeacon('/state', type))`;
  const cli = await browser.open(t, '<title>Scripted</title>');
  await usersTab(t, '');
  await cli.eval(report);
  const states = (...wanted) =>
    eventually(() => String(sent(site.url('/state'))) === String(wanted.map((each) => `POST ${each}`)));
  await controls.pause(cli);
  await states('freeze');
  await controls.resume(cli);
  await states('freeze', 'resume');
  await controls.pause(cli);
  await states('freeze', 'resume', 'freeze');
  await inWorker(`chrome.tabs.update(${(await chromeTab('Scripted')).id}, {active: true})`);
  await states('freeze', 'resume', 'freeze', 'resume');
  await controls.resume(cli);
});

test("a trace has nothing of a tab of the user's that shares its process", async (t) => {
  const other = site.page('<title>Lent</title>', { host: 'twins.localhost' });
  const { url } = await usersTab(t, '', 'twins.localhost');
  await byGesture(url, `void open('${other}')`);
  const { id } = await chromeTab('Lent');
  t.after(() => inWorker(`chrome.tabs.remove(${id})`));
  const cli = await lend(t);
  await cli.ok('trace', 'start');
  await browser.user.inPage(url, `void performance.mark('private-mark')`);
  assert.doesNotMatch(readFileSync((await cli.data('trace', 'stop')).path, 'utf8'), /private-mark/);
});

/** The user visits a site that installs a service worker, which fetches every page itself. */
async function installWorker(t, host) {
  const relay = 'onfetch = (event) => event.respondWith(fetch(event.request))';
  site.route('/relay.js', (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(relay));
  const { url } = await usersTab(t, '', host);
  const register = `navigator.serviceWorker.register('/relay.js').then(() => navigator.serviceWorker.ready).then(() => true)`;
  await browser.user.inPage(url, register);
}

function closeLocalServers(t) {
  t.after(() => controls.allow('localhost'));
  return controls.choose({ choice: 'removeSite', list: 'site', site: 'localhost' });
}

test("a blank page's requests to an unapproved site go signed out", async (t) => {
  const headers = { 'set-cookie': 'sid=mine; SameSite=None; Secure' };
  const url = site.page('', { host: 'jar.localhost', headers });
  await inWorker(`chrome.tabs.remove(${await browser.user.openTab(url)})`);
  const cli = browser.sessionFor(t);
  await cli.ok('open', 'about:blank');
  const cookieSent = async () => {
    await cli.eval(`fetch('${url}', {mode: 'no-cors', credentials: 'include'}).then(() => {})`);
    return requestsFor(url).at(-1).headers.cookie;
  };
  assert.equal(await cookieSent(), 'sid=mine');
  await closeLocalServers(t);
  assert.equal(await cookieSent(), undefined);
});

test("a client's script for new documents stays out of an unapproved frame that a service worker serves", async (t) => {
  await installWorker(t, 'mail.shop.test');
  await controls.allow('app.shop.test');
  const cli = await browser.open(t, '', { host: 'app.shop.test' });
  const source = `'use strict'; navigator.sendBeacon('${site.url('/ran')}', location.hostname + (function () { return this })())`;
  await cli.ok('cdp', 'Page.addScriptToEvaluateOnNewDocument', JSON.stringify({ source }));
  const inner = site.page(`<iframe></iframe><script>navigator.sendBeacon('/ran', 'done')</script>`, {
    host: 'mail.shop.test',
  });
  await cli.ok('open', site.page(`<iframe src="${inner}"></iframe>`, { host: 'app.shop.test' }));
  await eventually(() => sent(site.url('/ran')).includes('POST done'));
  assert.deepEqual(sent(site.url('/ran')).sort(), ['POST app.shop.testundefined', 'POST done']);
});

test("an unapproved site's service worker fetches no page for an idle tab, a blank popup or a blank page", async (t) => {
  const host = 'mail.localhost';
  await installWorker(t, host);
  await closeLocalServers(t);
  await controls.allow('from.test');
  const goal = site.page('<title>Mail</title>', { host });
  const isAsked = (cli) => controls.on('panel', async (panel) => assert.match(await panel.request(cli), /local/));

  const late = `<button onclick="popup = window.open('')">Open</button>`;
  const opener = await browser.open(t, late, { host: 'from.test' });
  await opener.ok('click', 'button');
  await opener.eval(`void setTimeout(() => (popup.location.href = '${goal}'))`);
  await isAsked(opener);
  const blank = browser.sessionFor(t);
  await blank.ok('open', 'about:blank');
  await blank.run('eval', `location = '${goal}'`, '--timeout', 500);
  await isAsked(blank);
  assert.deepEqual(requestsFor(goal), []);

  await controls.choose({ choice: 'setIdle', seconds: 1 });
  const resting = browser.sessionFor(t);
  await resting.ok('open', 'about:blank');
  await resting.eval(`document.title = 'Resting'`);
  const detour = site.route('/detour', (_, response) => response.writeHead(307, { location: goal }).end(), 'from.test');
  const form = `<form method=post action="${detour}"><input name=to value=ada></form>`;
  const ways = { Script: `location = '${goal}'`, Form: 'document.forms[0].submit()' };
  let cli;
  for (const [name, leave] of Object.entries(ways)) {
    const go = signal(`/${name}`);
    const html = `<title>${name}</title>${form}<script>fetch('/${name}').then(() => ${leave})</script>`;
    cli = await browser.open(t, html, { host: 'from.test' });
    const { id } = await chromeTab(name);
    await eventually(async () => !(await isAttached(id)));
    await go();
    await isAsked(cli);
    assert.deepEqual(requestsFor(goal), [], name);
  }
  await eventually(async () => (await browser.user.tabs()).some(({ title, frozen }) => frozen && title === 'Resting'));
  assert.equal(await resting.eval('document.title'), 'Resting');
  await controls.answer(cli, 'This session');
  await chromeTab('Mail');
  assert.deepEqual([detour, goal].map(sent), [['POST to=ada'], ['POST to=ada']]);
});
