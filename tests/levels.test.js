// What the user grants on a site, and the questions before consequences.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';
import { mailApp } from './support/mail.js';

const browser = sharedBrowser({ allowsLocal: false });
const controls = new Controls(browser);
const { site } = browser;

const withPanel = (name, work) => test(name, (t) => controls.on('panel', (panel) => work(t, panel)));

withPanel('Read looks but gives no input, and only the user gives more', async (t, panel) => {
  const cli = browser.sessionFor(t);
  const { url, writes } = mailApp(site, 'read.test');
  await panel.answered(cli, ['Read', 'This session'], 'open', url);
  assert.match(await cli.ok('snapshot'), /Lease renewal/);
  await cli.ok('scroll', 'down');
  for (const command of [
    ['click', '#star'],
    ['press', 'a'],
    ['mouse', 'down'],
    ['eval', 'post("x")'],
  ]) {
    assert.match((await cli.fails('out_of_scope', ...command)).hint, /request/);
  }
  const request = ['request', 'Sort the mail', '--site', 'read.test', '--site', 'https://www.more.test/x'];
  assert.equal((await panel.answered(cli, 'Not now', ...request)).status, 4);
  await cli.fails('bad_usage', 'request', 'All', '--site', '*');
  assert.deepEqual(writes(), []);

  const { card, stdout } = await panel.answered(cli, ['Act, ask first', 'This session'], ...request, '--level', 'act');
  assert.match(card, /read\.test\s+more\.test\s+Sort the mail/);
  assert.equal(stdout, 'read.test: act, ask first\nmore.test: act, ask first\n');
  assert.equal(await cli.ok(...request), stdout.trim());
  await cli.ok('click', '#star');
  await panel.choose('What it may do on read.test', 'Act');
  await cli.ok('click', '#lunch');
  assert.deepEqual(writes(), ['star', 'trash-lunch']);
});

withPanel('scripts, stored values and request bodies need a grant of their own', async (t, panel) => {
  const cli = browser.sessionFor(t);
  await panel.answered(cli, ['Act', 'This session'], 'open', mailApp(site, 'scripts.test').url);
  await cli.ok('fill', '#to', 'body-text');
  await cli.ok('click', '#send');
  const { requestId } = (await cli.data('network', 'requests', '--filter', 'send')).requests[0];
  assert.doesNotMatch(await cli.ok('network', 'request', requestId), /body-text/);
  const commands = [
    ['eval', 'pin.value'],
    ['wait', '--fn', 'true'],
    ['cdp', 'DOM.getDocument'],
    ['storage', 'local'],
    ['network', 'route', '**', '--abort'],
    ['set', 'headers', '{"a":"b"}'],
  ];
  for (const command of commands) {
    assert.match((await cli.fails('approval_required', ...command, '--timeout', 400)).error, /scripts/, command[0]);
  }
  assert.match(await panel.request(cli), /passwords .* every question/);
  await panel.answer(cli, 'This session');
  assert.equal(await cli.eval('1 + 1'), 2);
  assert.match(await cli.ok('network', 'request', requestId), /body-text/);
});

withPanel('local servers are one question', async (t, panel) => {
  const cli = browser.sessionFor(t);
  assert.match((await panel.answered(cli, 'This session', 'open', site.page(''))).card, /local servers/);
  for (const host of ['127.0.0.1', 'app.localhost']) await cli.ok('open', site.page('', { host }));
  assert.equal(await cli.eval('location.hostname'), 'app.localhost');
});

withPanel('a question says which site led there, and a frame asks for its own site', async (t, panel) => {
  const cli = browser.sessionFor(t);
  const { url: inner, writes } = mailApp(site, 'widget.test');
  const login = site.page('', { host: 'id.test', path: '/oauth/authorize' });
  const outer = site.page(`<a href="${login}">Go</a><iframe src="${inner}"></iframe>`, { host: 'outer.test' });
  await panel.answered(cli, ['Act', 'This session'], 'open', outer);
  assert.match((await panel.answered(cli, 'Not now', 'click', 'a')).card, /outer\.test sent it here to sign in/);
  const refused = await panel.answered(cli, 'Not now', 'click', 'iframe');
  assert.match(refused.card, /widget\.test\s+This site is shown inside a page of outer\.test/);
  assert.equal(refused.status, 4);
  const ref = /ref=(e\d+)/.exec((await cli.ok('snapshot')).split('\n').find((line) => /iframe/.test(line)))[1];
  assert.match((await panel.answered(cli, ['Read', 'This session'], 'snapshot', ref)).stdout, /Lease renewal/);
  await cli.fails('out_of_scope', 'click', (await cli.refs())('Star'));
  assert.deepEqual(writes(), []);
});

withPanel('a refusal leaves the page untouched, whichever way the input comes', async (t, panel) => {
  const cli = browser.sessionFor(t);
  const { url, writes } = mailApp(site, 'refuse.test');
  await panel.answered(cli, 'This session', 'open', url);
  const refused = async (...command) => {
    const { status, stderr, card } = await panel.answered(cli, 'Refuse', ...command);
    assert.equal(status, 4, stderr);
    return card;
  };
  assert.match(await refused('click', '#lease'), /about to delete.*Click "Delete" in row "Lease renewal"/s);
  const { x, y } = (await cli.data('get', 'box', '#lunch')).box;
  await cli.ok('mouse', 'move', Math.round(x + 5), Math.round(y + 5));
  await refused('mouse', 'down');
  await cli.ok('fill', '#to', 'ann@example.test');
  const card = await refused('press', 'Enter');
  assert.match(card, /Press Enter on "Send".*To\s+ann@example\.test\s+PIN\s+••••/s);
  assert.doesNotMatch(card, /4711/);
  await refused('drag', '#card', '#bin');
  writeFileSync(join(browser.folder, 'lease.txt'), 'x');
  assert.match(await refused('upload', '#file', 'lease.txt'), /Upload lease\.txt/);
  await cli.ok('click', '#tidy');
  assert.match(await refused('dialog', 'accept'), /Delete all old mail\?/);
  await cli.ok('dialog', 'dismiss');
  await cli.ok('click', '#star');
  assert.deepEqual(writes(), ['star']);
});

withPanel('a yes covers that control as it then reads, and nothing else', async (t, panel) => {
  const cli = browser.sessionFor(t);
  const { url, writes } = mailApp(site, 'yes.test');
  await panel.answered(cli, 'This session', 'open', url);
  const givenUp = cli.spawn('click', '#lunch');
  await eventually(() => panel.eval(`document.querySelector('img.control').naturalWidth`), 'a picture');
  givenUp.kill();
  // It gets the tab once the click has ended, and the late answer then serves the next try.
  await cli.ok('get', 'title');
  await panel.answer(cli, 'Allow once');
  await cli.ok('click', '#lunch');
  assert.equal((await panel.answered(cli, 'Allow for this session', 'click', '#lunch')).status, 0);
  await cli.ok('click', '#lunch');
  assert.deepEqual(writes(), ['trash-lunch', 'trash-lunch', 'trash-lunch']);
  assert.equal((await panel.answered(cli, 'Refuse', 'click', '#lease')).status, 4);

  await cli.ok('fill', '#to', 'ann');
  const sending = cli.run('click', '#send');
  await panel.shows('ann');
  await browser.user.inPage(url, `to.value = 'mallory'`);
  await panel.answer(cli, 'Allow once');
  await panel.shows('mallory');
  assert.deepEqual(writes(), []);
  await panel.answer(cli, 'Allow once');
  assert.equal((await sending).status, 0);
  assert.deepEqual(writes(), ['send mallory']);
});

withPanel('while a session is paused, one that starts later must ask for every site', async (t, panel) => {
  await controls.allow('known.test');
  const url = site.page('', { host: 'known.test' });
  const [paused, earlier, later, last] = [1, 2, 3, 4].map(() => browser.sessionFor(t));
  for (const cli of [paused, earlier]) await cli.ok('open', url);
  await controls.pause(paused);
  await earlier.ok('open', url);
  assert.match((await panel.answered(later, 'Not now', 'open', url)).card, /another agent paused/);
  assert.equal((await panel.answered(later, 'Always', 'open', url)).status, 0);
  await controls.resume(paused);
  await last.ok('open', url);
});

test('settings of version 1 open whole, and "Always" becomes Act', async (t) => {
  const released = readFileSync(new URL('fixtures/settings-version-1.json', import.meta.url), 'utf8');
  await browser.user.inWorker(`new Promise((resolve) => {
    indexedDB.open('tabwire').onsuccess = ({target}) => {
      const transaction = target.result.transaction('settings', 'readwrite');
      transaction.objectStore('settings').put(${released}, 'settings');
      transaction.oncomplete = () => resolve();
    };
  })`);
  await browser.quit();
  await browser.launch();
  const cli = browser.sessionFor(t);
  const { url, writes } = mailApp(site, 'always.test');
  await cli.ok('open', site.page('', { host: 'a.wide.test' }));
  await cli.fails('out_of_scope', 'open', site.url('/', 'bank.test'));
  await cli.ok('open', url);
  await cli.ok('click', '#lunch');
  assert.deepEqual(writes(), ['trash-lunch']);
  await cli.ok('cookies');
  await cli.ok('press', 'Control+v');
  await cli.fails('approval_required', 'eval', '1', '--timeout', 400);
  await controls.on('options', (page) => page.shows('idle for 90 s'));
});
