// What the user sees of an agent's work, and how they point, help and get results.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';
import { mailApp } from './support/mail.js';
import { readPicture } from './support/picture.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site, display } = browser;

const inWorker = (expression) => browser.user.inWorker(expression);
const chromeTab = async (url) => (await browser.user.tabs()).find((tab) => tab.url === url);
const lookAt = async (url) => inWorker(`chrome.tabs.update(${(await chromeTab(url)).id}, {active: true})`);

test('both languages have every message, with the same places for values', () => {
  const [english, chinese] = ['en', 'zh_CN'].map((language) => {
    const messages = JSON.parse(
      readFileSync(new URL(`../extension/_locales/${language}/messages.json`, import.meta.url)),
    );
    return Object.entries(messages).map(([key, { message }]) => [key, message.match(/\$\d/g)?.sort()]);
  });
  assert.deepEqual(chinese, english);
});

test('a tab that is lent before any agent has started goes to the next one', async (t) => {
  const id = await browser.user.openTab(site.page('<title>Cart</title>', { host: 'cart.test' }));
  t.after(() => inWorker(`chrome.tabs.remove(${id})`));
  await controls.on('panel', async (panel) => {
    await panel.click('Lend this tab to');
    await panel.shows('Lent to the next agent');
  });
  assert.equal(await browser.sessionFor(t).ok('get', 'title'), 'Cart');
  assert.deepEqual((await browser.sessionFor(t).data('tab')).tabs, []);
});

test('the log tells what was done in plain words, outlasts the session, and can be cleared', async (t) => {
  const cli = browser.sessionFor(t);
  await cli.ok('open', mailApp(site).url);
  for (const command of [
    ['snapshot'],
    ['read'],
    ['get', 'title'],
    ['click', '#lease'],
    ['fill', '#to', 'typed-text'],
  ]) {
    await cli.ok(...command);
  }
  await controls.on('panel', async (panel) => {
    const waiting = cli.run('wait', '--text', 'Never there');
    await panel.shows('Now: wait');
    await cli.ok('close');
    await waiting;
    await panel.shows('Filled in To');
    const log = await panel.eval(`document.querySelector('.log').innerText`);
    assert.match(log, /Clicked Delete in row "Lease renewal".*POST \/write\/trash.*Looked at the page 3 times/s);
    assert.doesNotMatch(log, /typed-text|snapshot/);
    await panel.click('Clear');
    await eventually(async () => !/Lease/.test(await panel.eval('document.body.innerText')));
  });
  assert.doesNotMatch(readFileSync((await cli.data('audit')).path, 'utf8'), /Lease|Delete|trash/);
});

test('the live view follows the page, and takes no pictures once the panel is closed', async (t) => {
  const cli = await browser.open(t, '<body style="background: white">');
  await inWorker(`self.shots = 0; self.send = chrome.debugger.sendCommand;
    chrome.debugger.sendCommand = (...all) => ((shots += all[1] === 'Page.captureScreenshot'), self.send(...all)); 0`);
  t.after(() => inWorker('chrome.debugger.sendCommand = self.send; 0'));
  await cli.ok('click', 'html');
  assert.equal(await inWorker('shots'), 0);
  const isBlue = `(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    canvas.drawImage(document.querySelector('.live img'), -9, -9);
    const [red, , blue] = canvas.getImageData(0, 0, 1, 1).data;
    return red < 50 && blue > 200;
  })()`;
  await controls.on('panel', async (panel) => {
    await eventually(() => panel.eval(`document.querySelector('.live img').clientWidth > 800`), 'a readable picture');
    await browser.user.inPage(await cli.ok('get', 'url'), `document.body.style.background = 'blue'`);
    await eventually(() => panel.eval(isBlue), 'the new colour');
  });
  await eventually(async () => {
    const before = await inWorker('shots');
    await cli.ok('wait', 1200);
    return (await inWorker('shots')) === before;
  }, 'the pictures to stop');
});

test("the user sees that a tab is the agent's and where it acts, and the agent does not", async (t) => {
  const cli = await browser.open(t, '<div style="height: 200px"></div><p onclick="0">Here</p>');
  const url = await cli.ok('get', 'url');
  const drawn = (part, property) =>
    browser.user.inPage(url, `getComputedStyle(document.documentElement, '::${part}').${property}`);
  await lookAt(url);
  await eventually(async () => /test-\d+ is working in this tab/.test(await drawn('after', 'content')));
  await eventually(async () => (await cli.ok('click', 'p')) && Number.parseFloat(await drawn('before', 'top')) > 200);
  assert.doesNotMatch((await cli.ok('snapshot', '--full')) + (await cli.ok('read')), /working/);
  const { pixels } = readPicture((await cli.data('screenshot')).path);
  assert.ok(pixels.subarray(0, pixels.length / 5).every((byte) => byte === 255));
  await eventually(async () => /working/.test(await drawn('after', 'content')));

  await cli.ok('tab', 'give', '--note', 'Check the total');
  await eventually(async () => (await drawn('after', 'content')) === 'none');
  await cli.ok('close');
  const { id, groupId } = await chromeTab(url);
  t.after(() => inWorker(`chrome.tabs.remove(${id})`));
  assert.equal(groupId, -1);
  await controls.on('panel', async (panel) => {
    assert.match(await panel.request(cli), /left you a tab.*Check the total/s);
    await panel.answer(cli, 'Dismiss');
  });
});

test('`pick` returns what the user clicks, and the page does not get the click', async (t) => {
  const big = '<button style="position: fixed; inset: 0" onpointerdown="this.remove()">The one</button>';
  const cli = await browser.open(t, big);
  const url = await cli.ok('get', 'url');
  await controls.on('panel', async (panel) => {
    assert.equal((await panel.answered(cli, "I can't", 'pick', 'Which?')).status, 4);
    const picking = cli.data('pick', 'Which one?');
    await panel.answer(cli, 'Show the tab');
    await eventually(async () => {
      await display.xdotool('mousemove', 600, 600, 'mousemove', 601, 601);
      return browser.user.inPage(url, 'document.querySelector("button").getAnimations().length');
    }, 'the ring under the pointer');
    await display.xdotool('click', 1);
    const { ref, label } = await picking;
    assert.equal(label, 'button "The one"');
    assert.equal(await cli.ok('get', 'text', ref), 'The one');
  });
});

test('a handoff shows its target and ends on its condition, or when the user cannot', async (t) => {
  const cli = await browser.open(t, '<input id=code>');
  const url = await cli.ok('get', 'url');
  const inPage = (expression) => browser.user.inPage(url, expression);
  await controls.on('panel', async (panel) => {
    const cannot = await panel.answered(cli, "I can't", 'handoff', 'Enter the code');
    assert.deepEqual([cannot.status, /cannot/.test(cannot.stderr)], [4, true]);

    const byText = cli.ok('handoff', 'Enter the code', '--target', '#code', '--until-text', 'Welcome');
    await panel.shows('once the page shows "Welcome"');
    assert.equal(await inPage('getComputedStyle(code).outlineWidth'), '3px');
    await inPage(`document.body.append('Welcome')`);
    await byText;
    await eventually(() => inPage('code.getAnimations().length === 0'));

    await cli.fails('approval_required', 'handoff', 'Sign in', '--until-url', '**/home', '--timeout', 1000);
    await panel.shows('**/home');
    // A condition that holds already must be no way out of a handoff.
    await cli.fails('approval_required', 'handoff', 'Sign in', '--until-url', '**', '--timeout', 1000);
    await inPage(`history.pushState(0, '', '/home')`);
    await eventually(() => cli.ok('get', 'url'), 'the handoff to end');
  });
});

test('the panel speaks Chinese, and has twelve sessions on one screen', async (t) => {
  const sessions = Array.from({ length: 12 }, () => browser.sessionFor(t));
  await Promise.all(sessions.map((cli) => cli.ok('request', 'Test', '--site', 'localhost')));
  await controls.on('options', (page) => page.choose('Language', '简体中文'));
  await controls.on('welcome', (page) => page.shows('连接你的 AI 助手'));
  await controls.on('panel', async (panel) => {
    await panel.send('Emulation.setDeviceMetricsOverride', {
      width: 360,
      height: 850,
      deviceScaleFactor: 1,
      mobile: false,
    });
    const bottom = await panel.eval(`[...document.querySelectorAll('.session')].at(-1).getBoundingClientRect().bottom`);
    assert.ok(bottom < 850, `${bottom}`);
    const opened = await panel.answered(
      sessions[11],
      ['只看', '仅本次任务'],
      'open',
      site.page('', { host: 'zh.test' }),
    );
    assert.match(opened.card, /想使用一个网站/);
    assert.equal(opened.status, 0);
    assert.equal(await panel.eval('document.documentElement.scrollWidth <= innerWidth'), true);
  });
});
