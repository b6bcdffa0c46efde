// Under default settings nothing is sent twice, and nothing of the user's is lost.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';
import { reloadExtension, restartBrowser, stopWorker } from './support/faults.js';

const browser = sharedBrowser({ flags: ['--restore-last-session'] });
const controls = new Controls(browser);
const { site } = browser;

const inWorker = (expression) => browser.user.inWorker(expression);
const groups = () => inWorker('chrome.tabGroups.query({})');

/** A form, and how often it was sent. */
function shop(more = '') {
  const paid = site.page('<title>Paid</title><button onclick="location.reload()">Refresh</button>');
  const payments = () => site.requests.filter(({ method, url }) => method === 'POST' && paid.endsWith(url)).length;
  return { payments, html: `<form id=form method=post action="${paid}"><button>Pay</button></form>${more}` };
}

/** Lends the session a new tab of the user's, after `prepare(url)`. */
async function lend(t, cli, html, prepare) {
  const url = site.page(html);
  const id = await browser.user.openTab(url);
  t.after(() => inWorker(`chrome.tabs.remove(${id}).catch(() => {})`));
  await prepare?.(url);
  await Promise.all([cli.ok('tab', 'request', 'Yours'), controls.answer(cli, 'Lend')]);
  return url;
}

test('no route sends a form again, but for `reload --resubmit` in a session that may act', async (t) => {
  const { html, payments } = shop();
  const cli = await browser.open(t, html);
  await cli.ok('click', 'button');
  for (const command of [['reload'], ['vitals', '--reload']]) {
    const { hint, input_sent } = await cli.fails('navigation_failed', ...command);
    assert.deepEqual([/--resubmit/.test(hint), input_sent], [true, false]);
  }
  assert.match(await cli.ok('click', 'button'), /--resubmit/);
  await cli.run('cdp', 'Page.reload');
  await cli.ok('back');
  await cli.run('forward');
  await cli.fails('navigation_failed', 'reload');
  assert.equal(payments(), 1);
  assert.equal((await cli.data('reload', '--resubmit')).title, 'Paid');
  assert.equal(payments(), 2);
  await cli.run('cdp', 'Page.crash', '--timeout', 1000);
  await cli.fails('navigation_failed', 'reload');
  await cli.fails('out_of_scope', 'reload', '--resubmit', '--read-only');
  assert.equal(payments(), 2);
});

test('a form that the user sent before the loan is not sent again, through a service worker either', async (t) => {
  const worker = site.route('/worker.js', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onfetch = (e) => e.respondWith(fetch(e.request))'),
  );
  const { html, payments } = shop();
  const cli = browser.sessionFor(t);
  await lend(t, cli, html, async (url) => {
    const register = `navigator.serviceWorker.register('${worker}').then(() => navigator.serviceWorker.ready)`;
    await browser.user.inPage(url, `${register}.then(() => setTimeout(() => form.submit()))`);
    await eventually(async () => (await browser.user.tabs()).some(({ title }) => title === 'Paid'));
  });
  await cli.fails('navigation_failed', 'reload');
  await cli.fails('navigation_failed', 'reload');
  assert.equal(await cli.eval('Boolean(navigator.serviceWorker.controller)'), true);
  await cli.eval('navigator.serviceWorker.ready.then((registration) => registration.unregister())');
  assert.equal(payments(), 1);
});

test("the user's draft outlasts `open`, and goes only with --discard", async (t) => {
  const cli = browser.sessionFor(t);
  const type = (url) =>
    browser.user.attachedTo(url, async (send) => {
      await send('Runtime.evaluate', { expression: 'editor.focus()', userGesture: true });
      await send('Input.insertText', { text: 'Dear Ada' });
    });
  const url = await lend(t, cli, '<div id=editor contenteditable></div><input>', type);
  const other = site.page('<title>Other</title>');
  await cli.ok('snapshot');
  for (const command of [
    ['reload'],
    ['vitals', '--reload'],
    ['cdp', 'Page.navigate', JSON.stringify({ url: other })],
  ]) {
    assert.match((await cli.fails('navigation_failed', ...command)).error, /user's unsaved edits/);
  }
  assert.equal((await cli.data('open', other)).tabId, 't2');
  assert.equal(await browser.user.inPage(url, 'editor.textContent'), 'Dear Ada');
  await cli.ok('reload', '--discard', '--tab', 't1');
  await cli.ok('fill', 'input', "the agent's own", '--tab', 't1');
  assert.equal((await cli.data('open', other, '--tab', 't1')).tabId, 't1');

  const unseen = browser.sessionFor(t);
  await lend(t, unseen, '<title>Article</title>');
  assert.equal((await unseen.data('open', other)).tabId, 't2');
});

test("a lent page with another site's frame still asks the user who closes it", async (t) => {
  const cli = browser.sessionFor(t);
  const frame = site.page('Advert', { host: 'ads.localhost' });
  const url = await lend(t, cli, '<input><script>onbeforeunload = () => "sure?"</script>');
  await cli.eval(
    `new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {src: '${frame}', onload}))).then(() => true)`,
  );
  await cli.ok('click', 'input');
  await browser.user.attachedTo(url, (send) => send('Page.close'));
  await eventually(async () => (await cli.data('dialog', 'status')).hasDialog);
  await cli.ok('dialog', 'dismiss');
  await cli.eval('onbeforeunload = null');
});

test('a caller does not act on a page that another caller has put there', async (t) => {
  const session = browser.sessionFor(t);
  const [first, second] = ['aaaa', 'bbbb'].map((id) => session.with({ env: { CODEX_THREAD_ID: id } }));
  const page = (title) =>
    site.page(`<title>${title}</title><button onclick="document.title = 'deleted'">Delete</button>`);
  await first.ok('open', page('Draft'));
  for (const move of [['open'], ['tab', 'new']]) {
    await second.ok(...move, page('Account'));
    assert.match((await first.fails('stale_ref', 'click', 'text=Delete')).hint, /session new/);
    await first.fails('stale_ref', 'reload');
    assert.equal(await first.ok('get', 'title'), 'Account');
  }
  await first.ok('run', '-e', `await page.goto('${page('Own')}')`);
  await first.ok('click', 'text=Delete');
});

test('two programs of one conversation are two callers, and a wrapper is none', async (t) => {
  const cli = browser.sessionFor(t).with({ env: { CODEX_THREAD_ID: 'shared' } });
  const [first, second] = [0, 1].map(() => {
    const shell = spawn('sh', [], { env: cli.env });
    t.after(() => shell.stdin.end());
    const lines = createInterface({ input: shell.stdout })[Symbol.asyncIterator]();
    return async (words, wrapper = '') => {
      shell.stdin.write(`${wrapper} '${cli.program}' --json ${words} </dev/null\n`);
      return JSON.parse((await lines.next()).value).code;
    };
  });
  const page = () => site.page('<button>Delete</button>');
  await first(`open ${page()}`);
  await second(`open ${page()}`);
  assert.equal(await first('click button'), 'stale_ref');
  await first(`open ${page()}`, 'timeout 60');
  assert.equal(await first('click button'), undefined);
});

test('`wait --fn` says that its script may have run', async (t) => {
  const cli = await browser.open(t, '<title>Waiting</title>');
  assert.equal((await cli.fails('timeout', 'wait', '--fn', 'false', '--timeout', 500)).input_sent, true);
});

test('a partitioned cookie keeps its whole partition in a state file', async (t) => {
  const cli = await browser.open(t, '<title>Shop</title>');
  const partitionKey = { topLevelSite: 'http://localhost', hasCrossSiteAncestor: true };
  const cookie = { name: 'part', value: '1', domain: 'localhost', secure: true, sameSite: 'None', partitionKey };
  await browser.user.send('Storage.setCookies', { cookies: [cookie] });
  await cli.ok('state', 'save', 'state.json');
  await browser.user.send('Storage.clearCookies');
  await cli.ok('state', 'load', 'state.json');
  const { cookies } = await browser.user.send('Storage.getCookies');
  assert.deepEqual(
    cookies.map((each) => each.partitionKey),
    [partitionKey],
  );
});

test('secrets stay masked when one starts like another, and after the worker has stopped', async (t) => {
  const done = site.page('<title>Done</title>');
  const fields = '<input id=cvv name=a aria-label=CVV><input id=pin name=b aria-label=PIN>';
  const cli = await browser.open(t, `<form action="${done}">${fields}<button>Pay</button></form>`);
  await cli.ok('type', '#cvv', '739');
  await cli.ok('type', '#pin', '7391');
  await cli.ok('click', 'button');
  const { hostPid } = browser.host();
  await stopWorker(browser);
  // Any event of the browser's starts the next worker.
  await browser.user.send('Target.createTarget', { url: site.page('Wake'), background: true });
  await eventually(() => (browser.host()?.hostPid ?? hostPid) !== hostPid);
  assert.match(await eventually(() => cli.ok('get', 'url')), /\?a=•+&b=•+$/);
});

test('scrolling by key is no takeover', async (t) => {
  const { user, display } = browser;
  const cli = await browser.open(t, '<p style="height: 20000px">Long');
  const url = await cli.ok('get', 'url');
  await user.attachedTo(url, (send) => send('Page.bringToFront'));
  for (const key of ['Next', 'space', 'Down', 'End']) {
    const before = await cli.eval('scrollY');
    await eventually(async () => {
      await display.xdotool('key', key);
      return (await user.inPage(url, 'scrollY')) > before;
    });
  }
  await cli.ok('snapshot');
});

test('the browser outlives its last tab, however the agent closes that', async (t) => {
  for (const command of [['close'], ['tab', 'close'], ['click', 'button']]) {
    const cli = await browser.open(t, '<button onclick="window.close()">Done</button>');
    const url = await cli.ok('get', 'url');
    const others = (await browser.user.tabs()).filter((tab) => tab.url !== url);
    await inWorker(`chrome.tabs.remove([${others.map(({ id }) => id)}])`);
    await cli.ok(...command);
    await eventually(async () => (await browser.user.tabs()).every((tab) => tab.url !== url));
    assert.equal((await browser.user.tabs()).length, 1);
  }
});

test('a pause and limits outlast the extension and the browser, and no group does', async (t) => {
  const paused = await browser.open(t, '<title>Paused</title>');
  const narrowed = await browser.open(t, '<title>Narrowed</title>');
  await narrowed.ok('snapshot', '--read-only');
  await controls.pause(paused);
  for (const [index, fault] of [reloadExtension, restartBrowser].entries()) {
    await eventually(async () => (await groups()).length === (index ? 1 : 2));
    await fault(browser);
    await paused.fails('user_in_control', 'open', site.page('Lifted'));
    assert.match((await narrowed.fails('no_tab', 'snapshot')).notes.join(), /session ended/);
    await eventually(async () => (await browser.user.tabs()).some(({ title }) => title === 'Narrowed'));
    await eventually(async () => (await groups()).length === 0);
    await narrowed.ok('open', site.page('<title>Narrowed</title>'));
    await narrowed.fails('out_of_scope', 'eval', '1');
  }
  await controls.resume(paused);
  await paused.ok('open', site.page('Resumed'));
});

test('a group dissolves as the user closes its window, so that Chrome saves none', async (t) => {
  const cli = await browser.open(t, '<title>Quitting</title>');
  const url = await cli.ok('get', 'url');
  const { id, windowId } = (await browser.user.tabs()).find((tab) => tab.url === url);
  const isWatching = `chrome.scripting.executeScript({target: {tabId: ${id}}, func: () => globalThis.tabwireQuit?.signal.aborted})`;
  await eventually(async () => (await inWorker(isWatching))[0].result === false);
  // The page's objection keeps the browser there to be asked.
  await browser.user.attachedTo(url, (send) =>
    send('Runtime.evaluate', {
      expression: `addEventListener('beforeunload', (event) => event.preventDefault())`,
      userGesture: true,
    }),
  );
  await inWorker(
    `chrome.tabGroups.onRemoved.addListener(({title}) => (globalThis.dissolved = title)); void chrome.windows.remove(${windowId})`,
  );
  await eventually(() => inWorker('globalThis.dissolved'));
  await eventually(async () => (await cli.data('dialog', 'status')).hasDialog);
  await cli.ok('dialog', 'dismiss');
  await eventually(async () => (await groups()).length > 0);
  assert.equal(await cli.ok('get', 'title'), 'Quitting');
});
