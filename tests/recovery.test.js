import assert from 'node:assert/strict';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { killHost, stopWorker } from './support/faults.js';

const passwordManager = fileURLToPath(new URL('fixtures/password-manager', import.meta.url));
const browser = sharedBrowser({ extensions: [passwordManager], home: `a hôme with spaces ${'and long '.repeat(10)}` });
const { site } = browser;
const hits = (path) => site.requests.filter((request) => request.url === path).length;
const chromeTab = async (url) => (await browser.user.tabs()).find((tab) => tab.url === url);

for (const [name, fault] of Object.entries({ 'the host is killed': killHost, 'the worker stops': stopWorker })) {
  test(`${name} mid-click: the click is not repeated, and the next command has the same tab`, async (t) => {
    const path = `/${fault.name}`;
    const held = [];
    site.route(path, (_, response) => held.push(response));
    const hold = `const request = new XMLHttpRequest(); request.open('POST', '${path}', false); request.send()`;
    const cli = await browser.open(
      t,
      `<script>var clicks = 0</script><button onclick="clicks++; ${hold}">Pay</button>`,
    );
    const ref = (await cli.refs())('Pay');
    const click = cli.fails('disconnected', 'click', 'button', '--timeout', 60_000);
    await eventually(() => hits(path) === 1);
    await fault(browser);
    assert.equal((await click).input_sent, true);
    held[0].end();
    assert.equal(await eventually(() => cli.eval('clicks'), 'the connection', 45_000), 1);
    if (fault === stopWorker) assert.match((await cli.fails('stale_ref', 'click', ref)).hint, /new snapshot/);
    assert.equal(hits(path), 1);
  });
}

test('a page stuck in a loop times out, stalls no other session, and can be closed', async (t) => {
  const stuck = await browser.open(t, '<title>Stuck</title>', { host: 'stuck.localhost' });
  const other = await browser.open(t, '<title>Other</title>');
  await stuck.fails('timeout', 'eval', 'for (;;);', '--timeout', 500);
  await stuck.fails('timeout', 'snapshot', '--timeout', 300);
  assert.equal(await other.ok('get', 'title'), 'Other');
  await stuck.ok('close');
  assert.ok(!(await browser.user.tabs()).some((tab) => tab.title === 'Stuck'));
});

test('a crash is named, and reload recovers', async (t) => {
  const url = site.page('<title>Fragile</title>', { host: 'fragile.localhost' });
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  browser.user.attachedTo(url, (send) => send('Page.crash')).catch(() => {});
  await eventually(() => cli.fails('tab_crashed', 'get', 'title'));
  assert.equal((await cli.data('reload')).title, 'Fragile');
  assert.equal(await cli.eval('1 + 1'), 2);
});

test('a frozen tab takes input; a discarded one can be read, and takes input once it has been in front', async (t) => {
  const url = site.page('<button onclick="setTimeout(() => document.title += 1)">Go</button>', {
    host: 'idle.localhost',
  });
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  await browser.user.attachedTo(url, (send) => send('Page.setWebLifecycleState', { state: 'frozen' }));
  await cli.ok('click', 'button');
  await cli.ok('wait', '--fn', 'document.title === "1"');
  await browser.user.inWorker(`chrome.tabs.discard(${(await chromeTab(url)).id})`);
  await eventually(async () => /discarded/.test((await cli.run('wait', 'button')).stderr));
  assert.match(await cli.ok('snapshot'), /button "Go"/);
  assert.match((await cli.fails('not_actionable', 'click', 'button')).error, /discarded/);
  await browser.user.inWorker(`chrome.tabs.update(${(await chromeTab(url)).id}, { active: true })`);
  await eventually(() => cli.ok('screenshot'));
  await cli.ok('click', 'button');
  await cli.ok('wait', '--fn', 'document.title === "1"');
});

for (const moment of ['load', 'focus']) {
  test(`a password manager's frame, added on ${moment}, is emptied and afterwards restored`, async (t) => {
    const url = site.page(`<input data-menu=${moment}><script>var menus = 0; onmessage = () => menus++</script>`);
    const cli = browser.sessionFor(t);
    await cli.ok('open', url);
    await eventually(() => cli.ok('fill', 'input', 'someone'));
    assert.equal(await cli.eval('document.querySelector("input").value'), 'someone');
    const before = await cli.eval('menus');
    // With another tab in the group, taking this one out is the user's way to have it back.
    await cli.ok('tab', 'new');
    await browser.user.inWorker(`chrome.tabs.ungroup(${(await chromeTab(url)).id})`);
    await eventually(async () => (await browser.user.inPage(url, 'menus')) > before);
  });
}

test('a frame with an unknown scheme, or a PDF, never hangs the session', async (t) => {
  const cli = await browser.open(t, '<title>Odd</title><iframe src="unknown-app://open"></iframe><p>Still here');
  assert.match(await cli.ok('snapshot'), /Still here/);
  const body =
    '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>';
  const pdf = site.route('/paper.pdf', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(body),
  );
  // Whether Chrome throws the debugger out depends on how far its viewer has come.
  await cli.run('open', pdf);
  assert.match((await eventually(() => cli.fails('unsupported', 'snapshot'))).error, /PDF/);
  assert.equal((await cli.data('back')).title, 'Odd');
  await cli.run('open', pdf);
  assert.equal((await cli.data('open', site.page('<title>Next</title>'))).title, 'Next');
});
