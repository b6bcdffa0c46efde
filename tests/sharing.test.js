// The user and several agents in one browser: lending, pausing, handing off and ending.

import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { Browser, sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site, display } = browser;

const inWorker = (expression) => browser.user.inWorker(expression);
const chromeTab = async (url) => (await browser.user.tabs()).find((tab) => tab.url === url);
const titles = async (cli) => (await cli.data('tab')).tabs.map(({ title }) => title);
const isPaused = async (cli) => (await cli.run('tab')).stderr.includes('user_in_control');
const isAttached = (tabId) =>
  inWorker(`chrome.debugger.sendCommand({tabId: ${tabId}}, 'Page.getFrameTree').then(() => true, () => false)`);

/** A tab of the user's own, in front. */
async function usersTab(t, html, options) {
  const id = await browser.user.openTab(site.page(html, options));
  t.after(() => inWorker(`chrome.tabs.remove(${id}).catch(() => {})`));
  return id;
}

/** A session on a new page, with Chrome's record of its tab. */
async function agentsTab(t, html) {
  const cli = await browser.open(t, html);
  return { cli, tab: await chromeTab(await cli.ok('get', 'url')) };
}

test('eight sessions at once never cross, and leave no tab or group behind', async (t) => {
  const before = await browser.user.tabs();
  const sessions = Array.from({ length: 8 }, () => browser.sessionFor(t));
  const work = async (cli, index) => {
    await cli.ok('open', site.page(`<title>Page ${index}</title>`));
    await cli.eval(`window.owner = ${index}`);
    assert.deepEqual(await titles(cli), [`Page ${index}`]);
    assert.equal(await cli.eval('owner'), index);
  };
  await Promise.all(sessions.map(work));
  assert.equal((await inWorker('chrome.tabGroups.query({})')).length, 8);
  await sessions[0].ok('close');
  assert.equal(await sessions[1].eval('owner'), 1);
  await browser.cli.ok('close', '--all');
  const summary = (tabs) => tabs.map(({ id, active }) => [id, active]);
  assert.deepEqual(summary(await browser.user.tabs()), summary(before));
  assert.deepEqual(await inWorker('chrome.tabGroups.query({})'), []);
});

test("a session takes its name from the agent's conversation", async () => {
  const nameWith = (env) => browser.cli.with({ env }).ok('session');
  assert.equal(await nameWith({ CLAUDE_CODE_SESSION_ID: '0000-1234abcd' }), 'claude-1234abcd');
  assert.equal(await nameWith({ CODEX_THREAD_ID: '0000-5678abcd' }), 'codex-5678abcd');
});

test('dragging a tab into the group lends it and its site, and dragging it out takes it back', async (t) => {
  const { cli, tab } = await agentsTab(t, '<title>Own</title>');
  await controls.choose({ choice: 'addSite', list: 'scripts', site: 'mail.test' });
  const id = await usersTab(t, '<title>Mail</title>', { host: 'mail.test' });
  assert.deepEqual(await titles(cli), ['Own']);
  await inWorker(`chrome.tabs.group({tabIds: ${id}, groupId: ${tab.groupId}})`);
  await eventually(async () => (await titles(cli)).includes('Mail'));
  assert.equal(await cli.ok('get', 'title'), 'Own');
  assert.equal(await cli.ok('get', 'title', '--tab', 't2'), 'Mail');

  const running = cli.fails('no_tab', 'eval', '--tab', 't2', 'document.title = "Busy"; new Promise(() => {})');
  await eventually(async () => (await titles(cli)).includes('Busy'));
  await inWorker(`chrome.tabs.ungroup(${id})`);
  await running;
  assert.deepEqual(await titles(cli), ['Own']);
  await eventually(async () => !(await isAttached(id)));
  await cli.fails('approval_required', 'open', site.url('/', 'mail.test'), '--timeout', 500);
});

test("a frame is found even where its process answers the debugger before the page's", async (t) => {
  const { cli, tab } = await agentsTab(t, '');
  const inner = site.page('<button>Inner</button>', { host: 'inner.localhost' });
  const id = await usersTab(t, `<title>Slow</title><iframe src="${inner}"></iframe>`, { path: '/slow-page' });
  await inWorker(`chrome.tabs.group({tabIds: ${id}, groupId: ${tab.groupId}})`);
  await eventually(async () => (await titles(cli)).includes('Slow'));
  const stalled = new Promise((resolve) => site.route('/stall', (_, response) => resolve(response)));
  const stall = `const request = new XMLHttpRequest(); request.open('GET', '/stall', false); request.send()`;
  await browser.user.inPage(site.url('/slow-page'), `void setTimeout(() => { ${stall} })`);
  const response = await stalled;
  setTimeout(() => response.end(), 700);
  await eventually(async () => /Inner/.test(await cli.ok('snapshot', '--tab', 't2')));
});

test("a popup in the session's group is not taken for a lent tab, so its site stays closed", async (t) => {
  const url = site.page('<title>Secret</title>', { host: 'popup.test', path: '/secret' });
  const cli = await browser.open(t, `<button onclick="window.open('${url}')">Open</button>`);
  await cli.ok('click', 'button');
  await eventually(async () => (await titles(cli)).length === 2);
  assert.doesNotMatch(Object.values(await cli.run('--json', 'tab')).join(), /secret|"lent":true/i);
  await cli.fails('approval_required', 'open', url, '--timeout', 500);
});

test('the session goes on when its group dissolves, or there are no groups', async (t) => {
  const { cli, tab } = await agentsTab(t, '<title>One</title>');
  const dissolve = () => inWorker(`chrome.tabs.query({}).then((all) => chrome.tabs.ungroup(all.map(({id}) => id)))`);
  await dissolve();
  await cli.ok('tab', 'new', site.page('<title>Two</title>'));
  await cli.ok('tab', 'new', site.page('<title>Three</title>'));
  await dissolve();
  await inWorker(`self.group = chrome.tabs.group; chrome.tabs.group = () => Promise.reject(new Error('no groups'))`);
  t.after(() => inWorker('chrome.tabs.group = self.group'));
  await cli.ok('tab', 'new', site.page('<title>Four</title>'));
  assert.deepEqual(await titles(cli), ['One', 'Two', 'Three', 'Four']);
  assert.equal(await cli.ok('get', 'url', '--tab', 't1'), tab.url);
});

test('the panel, the context menu and `tab request` lend tabs, and `close` gives them back', async (t) => {
  const cli = browser.sessionFor(t);
  const markup = '<img src=x onerror=alert(1)>';
  const first = await usersTab(t, `<title>${markup}</title>`, { host: 'one.test' });
  await cli.fails('bad_usage', 'tab', 'request', ' ');
  const [lent] = await Promise.all([
    cli.data('tab', 'request', `<b>Your cart</b>`),
    controls.on('panel', async (page) => {
      await page.shows('<b>Your cart</b>');
      await page.click('Lend');
      await page.shows(markup);
      await eventually(() => page.eval(`document.querySelector('.live img').naturalWidth`), 'a thumbnail');
    }),
  ]);
  assert.equal(lent.title, markup);

  const second = await usersTab(t, '<title>Two</title>', { host: 'two.test' });
  await controls.click('Lend this tab to');
  const third = await usersTab(t, '<title>Three</title>', { host: 'three.test' });
  const menuItemId = `lend:${cli.env.TABWIRE_SESSION}`;
  await eventually(() => inWorker(`chrome.contextMenus.update('${menuItemId}', {}).then(() => true)`));
  await inWorker(`chrome.contextMenus.onClicked.dispatch({menuItemId: '${menuItemId}'}, {id: ${third}})`);
  await eventually(async () => (await titles(cli)).length === 3);
  await controls.click('Take back Two');
  assert.deepEqual(await titles(cli), [markup, 'Three']);

  await cli.ok('tab', 'close', 't3');
  await cli.fails('approval_required', 'open', site.url('/', 'three.test'), '--timeout', 500);

  assert.match(await cli.ok('close'), /gave back 1/);
  const left = (await browser.user.tabs()).filter(({ id }) => [first, second, third].includes(id));
  assert.deepEqual(
    left.map(({ groupId }) => groupId),
    [-1, -1, -1],
  );
});

test('a pause ends running commands, and only the user ends the pause', async (t) => {
  const { cli, tab } = await agentsTab(t, '<title>One</title>');
  const other = await browser.open(t, '<title>Other</title>');
  const running = cli.fails('user_in_control', 'eval', 'document.title = "Busy"; new Promise(() => {})');
  await eventually(async () => (await titles(cli)).includes('Busy'));
  await browser.user.inPage(tab.url, 'alert("Noted")');
  await controls.pause(cli);
  assert.deepEqual([(await running).status, (await running).notes], [4, undefined]);
  await eventually(async () => !(await isAttached(tab.id)));
  for (const command of [['get', 'title'], ['tab'], ['close'], ['handoff', 'Please']]) {
    await cli.fails('user_in_control', ...command);
  }
  assert.match(await other.ok('close', '--all'), /left 1 session/);
  // The keyboard alone reaches the button.
  await controls.on('panel', async (page) => {
    await eventually(() => page.press('Tab').then(() => page.eval(`document.activeElement.textContent === 'Resume'`)));
    await page.press('Enter');
    await eventually(() => page.eval(`document.activeElement.textContent === 'Pause'`));
  });
  const resumed = JSON.parse(await cli.ok('--json', 'get', 'title'));
  assert.deepEqual([resumed.data.title, resumed.notes], ['Busy', ['alert "Noted" (closed)']]);
});

test("Pause all, its shortcut and Cancel on Chrome's bar stop every session, new ones too", async (t) => {
  const { cli, tab } = await agentsTab(t, '<title>One</title>');
  const stops = [
    () => controls.click('Pause all'),
    () => inWorker(`chrome.commands.onCommand.dispatch('pause-all')`),
    () => inWorker(`chrome.debugger.onDetach.dispatch({tabId: ${tab.id}}, 'canceled_by_user')`),
  ];
  for (const stop of stops) {
    await stop();
    try {
      await eventually(() => isPaused(cli));
      await browser.cli.session('stranger').fails('user_in_control', 'close', '--all');
      await browser.sessionFor(t).fails('user_in_control', 'open', tab.url);
      assert.equal(await isAttached(tab.id), false);
    } finally {
      await controls.click('Resume all');
    }
    assert.equal(await cli.ok('get', 'title'), 'One');
  }
  await inWorker(`chrome.commands.onCommand.dispatch('pause-session', {id: ${tab.id}})`);
  await eventually(() => isPaused(cli));
  await controls.resume(cli);
});

test("the user's click or key pauses the session; a look, a navigation and our own input do not", async (t) => {
  const next = site.page('<title>Next</title><input autofocus style="position: fixed; inset: 0; width: 100%">');
  const { cli, tab } = await agentsTab(t, '<title>One</title>');
  await inWorker(`chrome.tabs.update(${tab.id}, {active: true})`);
  await cli.run('eval', `dispatchEvent(new PointerEvent('pointerdown')); location = '${next}'`);
  await eventually(async () => (await cli.ok('get', 'title')) === 'Next');
  await cli.ok('click', 'input');
  await cli.ok('type', 'input', 'Ours, é林!');
  await cli.ok('dblclick', 'input');
  for (const key of ['Control+a', 'Shift+b', 'Enter']) await cli.ok('press', key);
  assert.equal(await cli.ok('get', 'value', 'input'), 'B');
  for (const input of [
    ['mousemove', 600, 600, 'click', 1],
    ['key', 'a'],
  ]) {
    await eventually(() => display.xdotool(...input).then(() => isPaused(cli)));
    assert.match((await cli.fails('user_in_control', 'get', 'title')).error, /clicked or typed/);
    await controls.resume(cli);
  }
  const log = await cli.ok('audit', '--session', cli.env.TABWIRE_SESSION, '-n', 10_000);
  assert.match(log, /user \S+ take over t1/);
});

test('a handoff blinds the agent until Done, even after its timeout', async (t) => {
  const { cli, tab } = await agentsTab(t, '<title>Sign in</title>');
  await cli.fails('approval_required', 'handoff', 'Enter the code', '--timeout', 1000);
  assert.equal(await isAttached(tab.id), false);
  await eventually(
    async () => `handoff:${cli.env.TABWIRE_SESSION}` in (await inWorker('chrome.notifications.getAll()')),
  );
  for (const command of [['get', 'title'], ['tab'], ['close']]) await cli.fails('user_in_control', ...command);

  const elsewhere = site.page('<title>Private</title>', { host: 'id.test', path: '/private' });
  await inWorker(`chrome.tabs.update(${tab.id}, {url: '${elsewhere}'})`);
  await eventually(async () => (await chromeTab(elsewhere)).status === 'complete');
  const handoff = cli.ok('handoff', 'Enter the second code');
  await controls.on('panel', async (page) => {
    await page.shows('Enter the second code');
    await page.click('Done');
  });
  await handoff;
  assert.doesNotMatch(await cli.ok('tab'), /private/i);
  const [refusal] = await Promise.all([cli.fails('out_of_scope', 'get', 'url'), controls.answer(cli, 'Not now')]);
  assert.doesNotMatch(JSON.stringify(refusal), /private/i);
});

test("the debugger leaves an idle session's tabs, and returns with the next command", async (t) => {
  const { cli, tab } = await agentsTab(t, '<script>var kept = 1</script>');
  const setIdle = (seconds) => controls.on('options', (page) => page.submit('Idle time', seconds));
  t.after(() => setIdle('60'));
  assert.equal(await isAttached(tab.id), true);
  // An endpoint with no client is no use of the session.
  await cli.ok('get', 'cdp-url');
  await setIdle('1');
  await eventually(async () => !(await isAttached(tab.id)));
  assert.equal(await cli.eval('kept'), 1);
});

test('the panel says how to mend a broken connection', async (t) => {
  const manifest = join(browser.profile, 'NativeMessagingHosts', 'org.tabwire.host.json');
  const text = readFileSync(manifest);
  t.after(() => eventually(() => browser.cli.ok('status'), 'the host to return', 40_000));
  await controls.on('welcome', async (page) => {
    await page.shows('Connected as');
    rmSync(manifest);
    try {
      process.kill(browser.host().hostPid);
      await controls.on('panel', (panel) => panel.shows('tabwire install'));
      await page.click('Try again');
    } finally {
      writeFileSync(manifest, text);
    }
  });
});

test('with two profiles, a session stays with one, and an unclear choice lists both', async (t) => {
  const cli = await browser.open(t, '<title>First</title>');
  await controls.on('options', (page) => page.submit('Name of this profile', 'work'));
  const second = new Browser({ home: browser.home });
  t.after(() => second.stop());
  await second.start();
  const { profileName } = second.host();
  assert.deepEqual((await cli.data('profiles')).profiles.map(({ name }) => name).sort(), [profileName, 'work']);
  assert.equal(await cli.ok('get', 'title'), 'First');

  const fresh = browser.cli.session('fresh');
  const url = site.page('<title>Second</title>');
  assert.match((await fresh.fails('ambiguous', 'open', url)).error, new RegExp(`(?=.*"work")(?=.*"${profileName}")`));
  await fresh.ok('open', url, '--profile', profileName);
  assert.equal(await fresh.ok('get', 'title'), 'Second');
  assert.equal(await chromeTab(url), undefined);
});
