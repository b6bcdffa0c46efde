// What would disturb the user or block the tab: Chrome's own prompts, "Leave site?", the clipboard and the focus.

import assert from 'node:assert/strict';
import test from 'node:test';
import { SCENES } from './focus/scenes.js';
import { typeThrough } from './focus/typist.js';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

const COUNTER = '<button id=count onclick="this.textContent++">0</button>';
const button = (id, script) => `<button id=${id} onclick="${script}">${id}</button>`;

async function assertUsable(cli) {
  const before = Number(await cli.ok('get', 'text', '#count'));
  await cli.ok('click', '#count');
  assert.equal(await cli.eval('count.textContent'), String(before + 1));
}

test("each of Chrome's prompts is named at once with its remedy, and the tab stays usable", async (t) => {
  const signIn = site.route('/sign-in', (_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="staff"', 'content-type': 'text/html' }).end(COUNTER),
  );
  const toApp = site.route('/to-app', (_, response) => response.writeHead(302, { location: 'madeupapp://2' }).end());
  const passkey = '{publicKey: {challenge: new Uint8Array(8)}}';
  const inFrame = "document.body.appendChild(document.createElement('iframe'))";
  const cli = await browser.open(
    t,
    COUNTER +
      button('printing', 'print()') +
      button('framed', `${inFrame}.contentWindow.print()`) +
      button('geo', 'navigator.geolocation.getCurrentPosition(() => {})') +
      button('notify', 'Notification.requestPermission()') +
      button('passkey', `navigator.credentials.get(${passkey}).catch(() => {})`) +
      button('assign', "location = 'madeupapp://1'") +
      button('hidden', `${inFrame}.src = 'madeupapp://1'`) +
      button('data', `fetch('${signIn}')`) +
      `<a id=app href="madeupapp://1">App</a><a id=mail target=_blank href="mailto:a@b.test">Mail</a>
      <a id=redirect href="${toApp}">Join</a>`,
  );
  for (const [words, ids] of [
    [/print.*`pdf/, ['printing', 'framed']],
    [/Chrome is asking the user.*`handoff`/, ['geo', 'notify']],
    [/passkey.*`handoff`/, ['passkey']],
    [/another app.*`handoff`/, ['app', 'mail', 'assign', 'hidden', 'redirect']],
    [/sign-in.*`handoff`/, ['data']],
  ]) {
    for (const id of ids) assert.match(await cli.ok('click', `#${id}`), words, id);
    await assertUsable(cli);
  }
  assert.match(await cli.ok('open', signIn), /HTTP 401[\s\S]*sign-in.*`handoff`/);
  await assertUsable(cli);
});

test("Chrome's question about the local network is named, and the tab stays usable", async (t) => {
  await new Controls(browser).allow('shop.test');
  const cli = await browser.open(t, '<title>Start</title>');
  const html = COUNTER + button('local', `fetch('${site.page('Printer')}').catch(() => {})`);
  await cli.ok('network', 'route', 'https://shop.test/', '--body', html, '--content-type', 'text/html');
  await cli.ok('open', 'https://shop.test/');
  assert.match(await cli.ok('click', '#local'), /Chrome is asking the user to allow \w+-network.*`handoff`/);
  await assertUsable(cli);
});

test("a page's Copy button leaves the user's clipboard alone, until the user has the tab", async (t) => {
  const { user } = browser;
  const own = site.page('<textarea id=text>mine</textarea>');
  const ownId = await user.openTab(own);
  t.after(() => user.inWorker(`chrome.tabs.remove(${ownId})`));
  const press = async (key, script) => {
    await user.attachedTo(own, (send) => send('Page.bringToFront'));
    await user.inPage(own, `text.focus(); ${script}`);
    await browser.display.xdotool('key', key);
  };
  const clipboard = async () => {
    await press('ctrl+v', 'text.value = ""');
    return eventually(() => user.inPage(own, 'text.value'), 'a paste', 3000);
  };
  await eventually(async () => {
    await press('ctrl+c', 'text.value = "mine"; text.select()');
    return (await clipboard()) === 'mine';
  });
  const item = "new ClipboardItem({'text/plain': new Blob(['item'], {type: 'text/plain'})})";
  const handler = "(event) => (event.clipboardData.setData('text/plain', 'event'), event.preventDefault())";
  const cli = await browser.open(
    t,
    '<input id=field value=selection>' +
      button('paste', 'navigator.clipboard.readText().then((text) => (document.title = text), () => {})') +
      button('text', "navigator.clipboard.writeText('text')") +
      button('item', `navigator.clipboard.write([${item}])`) +
      button('selection', "field.select(); document.execCommand('copy')") +
      button('event', `addEventListener('copy', ${handler}); document.execCommand('copy')`),
  );
  assert.match(await cli.ok('click', '#paste'), /user's clipboard/);
  for (const id of ['text', 'selection', 'event'])
    assert.ok((await cli.ok('click', `#${id}`)).includes(`copied "${id}"`), id);
  assert.match(await cli.ok('click', '#item'), /copied "item"/);
  await cli.ok('click', '#paste');
  assert.equal(await cli.ok('get', 'title'), 'item');
  assert.equal(await eventually(clipboard), 'mine');

  const url = await cli.ok('get', 'url');
  const controls = new Controls(browser);
  await controls.pause(cli);
  const copy = { expression: 'navigator.clipboard.writeText("yours")', userGesture: true, awaitPromise: true };
  await eventually(
    async () => {
      await user.attachedTo(url, (send) => send('Page.bringToFront').then(() => send('Runtime.evaluate', copy)));
      return (await clipboard()) === 'yours';
    },
    'a real copy',
    8000,
  );
  await controls.resume(cli);
});

test('"Leave site?" waits for the agent by every route, and Chrome never shows it', async (t) => {
  const { user } = browser;
  const next = site.page('<title>Next</title>');
  const html = (objection) => `<title>Draft</title><a href="${next}">Leave</a>${button('back', 'history.back()')}
    ${button('routed', `navigation.addEventListener('navigate', (event) => event.intercept(), {once: true}); location = '?routed'`)}
    <form method=post action="${next}"><input name=note value=林><button id=send name=how value=fast>Send</button></form>
    <script>${objection}</script>`;
  const cli = await browser.open(t, '<title>Next</title>');
  await user.inWorker('globalThis.switches = 0; chrome.tabs.onActivated.addListener(() => switches++)');
  for (const [objection, ...command] of [
    ['onbeforeunload = () => "sure?"', 'click', 'a'],
    ['addEventListener("beforeunload", (event) => (event.returnValue = "x"))', 'click', '#send'],
    ['addEventListener("beforeunload", (event) => event.preventDefault())', 'click', '#back'],
    ['onbeforeunload = () => "sure?"', 'open', next],
    ['onbeforeunload = (event) => event.preventDefault()', 'back'],
  ]) {
    await cli.ok('open', site.page(html(objection)));
    await cli.ok('click', 'input');
    const leave = async () => {
      await cli.run(...command);
      assert.equal((await cli.data('dialog', 'status')).type, 'beforeunload', command.join(' '));
    };
    await leave();
    await cli.ok('dialog', 'dismiss');
    assert.equal(await cli.ok('get', 'title'), 'Draft');
    await leave();
    assert.equal((await cli.data('dialog', 'accept')).navigation?.title, 'Next', command.join(' '));
  }
  const posts = site.requests.filter(({ method, url }) => method === 'POST' && next.endsWith(url));
  assert.deepEqual(
    posts.map(({ body }) => String(body)),
    ['note=%E6%9E%97&how=fast'],
  );
  await cli.ok('open', site.page(html('onbeforeunload = () => "sure?"')));
  assert.equal((await cli.data('click', '#routed')).dialog, undefined);
  assert.equal(await user.inWorker('switches'), 0);
});

test('a user who types loses no key to the agent', async (t) => {
  for (const [into, name] of [
    ['tab', 'beforeunload'],
    ['tab', 'a visible tab'],
    ['tab', 'a popup window with an opener'],
    ['app', 'dialogs in a visible tab'],
  ]) {
    const typing = { into, keys: 20, keysPerSecond: 40 };
    const { steps, typed, ...harm } = await typeThrough(browser, browser.sessionFor(t), SCENES[name], typing);
    assert.deepEqual(harm, { answered: 0, lost: 0, leaked: 0, strayed: 0, focusKept: true }, name);
  }
  const typing = { into: 'app', keys: 20, keysPerSecond: 40 };
  const { leaked, focusKept } = await typeThrough(
    browser,
    browser.sessionFor(t),
    SCENES['a popup tab with an opener'],
    typing,
  );
  assert.deepEqual({ leaked, focusKept }, { leaked: 0, focusKept: true });
});
