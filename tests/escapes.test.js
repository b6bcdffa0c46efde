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
