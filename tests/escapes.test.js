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
  await eventually(async () => (await inWorker(`chrome.tabs.get(${id})`)).url === 'about:blank#ours');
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
