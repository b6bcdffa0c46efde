// What Playwright expects of a real browser, and the audits that run on it.

import assert from 'node:assert/strict';
import test from 'node:test';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;
const controls = new Controls(browser);

async function connect(t, html = '<title>Start</title>') {
  const cli = await browser.open(t, html);
  const connected = await chromium.connectOverCDP(await cli.ok('get', 'cdp-url'));
  t.after(() => connected.close());
  const [context] = connected.contexts();
  context.setDefaultTimeout(20_000);
  return { cli, context, page: context.pages()[0] };
}

const script = (path, source) =>
  site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source));
const requestsTo = (path) => site.requests.filter(({ url }) => url === path);

test('workers are listed, usable and routed, and a page with one goes idle', { timeout: 40_000 }, async (t) => {
  const { page } = await connect(t);
  script('/worker.js', 'console.log("started"); self.answer = 42');
  await page.route('**/from-worker', (route) => route.fulfill({ body: 'mocked' }));
  const [worker, message] = await Promise.all([
    page.waitForEvent('worker'),
    page.waitForEvent('console'),
    page.goto(site.page('<script>window.worker = new Worker("/worker.js")</script>'), { waitUntil: 'networkidle' }),
  ]);
  assert.deepEqual([worker.url(), message.text(), page.workers().length], [site.url('/worker.js'), 'started', 1]);
  assert.deepEqual(await worker.evaluate(async () => [answer, await (await fetch('/from-worker')).text()]), [
    42,
    'mocked',
  ]);
  await Promise.all([worker.waitForEvent('close'), page.evaluate('worker.terminate()')]);
});

test("a worker's own workers are listed", { timeout: 40_000 }, async (t) => {
  const { page } = await connect(t);
  script('/inner.js', 'self.answer = 7');
  script('/outer.js', 'self.inner = new Worker("/inner.js")');
  const [inner] = await Promise.all([
    page.waitForEvent('worker', (worker) => worker.url().endsWith('/inner.js')),
    page.evaluate('void new Worker("/outer.js")'),
  ]);
  assert.equal(await inner.evaluate('answer'), 7);
  await Promise.all([inner.waitForEvent('close'), page.workers()[0].evaluate('inner.terminate()')]);
});

test("service and shared workers are a client's only while no tab of the user's has their origin", {
  timeout: 40_000,
}, async (t) => {
  const { cli, context, page } = await connect(t);
  script('/service.js', 'self.answer = 1');
  script('/shared.js', 'self.answer = 2');
  const html =
    '<script>navigator.serviceWorker.register("/service.js"); kept = new SharedWorker("/shared.js")</script>';
  const url = site.page(html, { host: 'workers.localhost' });
  await context.route('**/from-service', (route) => route.fulfill({ body: 'mocked' }));
  const [service] = await Promise.all([context.waitForEvent('serviceworker'), page.goto(url)]);
  assert.deepEqual(await service.evaluate(async () => [answer, await (await fetch('/from-service')).text()]), [
    1,
    'mocked',
  ]);

  const other = await puppeteer.connect({ browserWSEndpoint: await cli.ok('get', 'cdp-url'), defaultViewport: null });
  t.after(() => other.disconnect());
  const isShared = (target) => target.type() === 'shared_worker';
  assert.equal(await (await (await other.waitForTarget(isShared)).worker()).evaluate('answer'), 2);

  const [, usersTab] = await Promise.all([service.waitForEvent('close'), browser.user.openTab(`${url}?users`)]);
  await eventually(() => !other.targets().some(isShared));
  assert.deepEqual(context.serviceWorkers(), []);
  const [again] = await Promise.all([
    context.waitForEvent('serviceworker'),
    browser.user.inWorker(`chrome.tabs.remove(${usersTab})`),
  ]);
  assert.equal(await again.evaluate('answer'), 1);
});

test('goto reaches blank and data: pages, with no origin, and behaves as a typed address', {
  timeout: 40_000,
}, async (t) => {
  const { cli, page } = await connect(t);
  for (const url of ['about:blank', 'data:text/html,<h1>Data</h1>']) {
    await page.goto(url);
    assert.deepEqual([page.url(), await page.evaluate('origin')], [url, 'null']);
  }
  assert.equal(await page.innerText('h1'), 'Data');
  assert.equal(await cli.ok('get', 'text', 'h1'), 'Data');
  await page.goto(site.page('<a href="//other.localhost">a</a>', { path: '/typed' }));
  assert.equal(requestsTo('/typed')[0].headers['sec-fetch-site'], 'none');

  // The page sets off by itself as soon as the server has the client's request.
  site.route('/never', () => {});
  let signal;
  site.route('/signal', (_, response) => (signal = response));
  site.route('/wanted', (_, response) =>
    requestsTo('/wanted').length === 1
      ? signal.end()
      : response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Wanted</title>'),
  );
  await Promise.all([
    page.waitForRequest('**/signal'),
    page.evaluate('void fetch("/signal").then(() => (location = "/never"))'),
  ]);
  await eventually(() => signal);
  await page.goto(site.url('/wanted'));
  assert.equal(await page.title(), 'Wanted');
});

test('a site that is not approved can be mocked, and nothing leaves or speaks for it', {
  timeout: 40_000,
}, async (t) => {
  const { cli, page } = await connect(t);
  const post = (url) =>
    page.evaluate(
      (to) =>
        fetch(to, { method: 'POST', body: '{}', headers: { 'content-type': 'application/json' } }).then(
          (answer) => answer.text(),
          () => 'failed',
        ),
      url,
    );
  await page.route('**/mocked-api', (route) => route.fulfill({ body: 'mocked' }));
  assert.equal(await post(site.url('/mocked-api', 'api.test')), 'mocked');

  // What the client lets through is the server's to allow.
  const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': 'content-type' };
  assert.equal(
    await post(site.route('/open-api', (_, response) => response.writeHead(200, cors).end('real'), 'api.test')),
    'real',
  );
  assert.equal(await post(site.route('/closed-api', (_, response) => response.end(), 'api.test')), 'failed');
  assert.deepEqual(
    requestsTo('/closed-api').map(({ method }) => method),
    ['OPTIONS'],
  );

  const mocked = site.url('/mocked-page', 'bank.test');
  await page.route(mocked, (route) =>
    route.fulfill({ contentType: 'text/html', body: '<button onclick="this.append(origin)">Pay </button>' }),
  );
  await page.goto(mocked);
  await page.click('button');
  assert.deepEqual([page.url(), await page.innerText('button')], [mocked, 'Pay null']);
  await assert.rejects(page.evaluate('document.cookie'), /SecurityError/);

  const real = site.page('secret', { host: 'bank.test', path: '/real-page' });
  await Promise.all([assert.rejects(page.goto(real), /out_of_scope/), controls.answer(cli, 'Not now')]);
  assert.deepEqual(['/mocked-api', '/mocked-page', '/real-page'].flatMap(requestsTo), []);
});

test("a popup's first request and its early dialog reach the client, however it was opened", {
  timeout: 60_000,
}, async (t) => {
  const url = site.url('/popup', 'popup.localhost');
  const ways = {
    link: `<a href=${url} target=_blank>`,
    form: `<form method=post action=${url} target=_blank><button>`,
    script: `<button onclick="window.open('${url}')">`,
    noopener: `<button onclick="window.open('${url}', '', 'noopener')">`,
    noreferrer: `<button onclick="window.open('${url}', '', 'noreferrer')">`,
    Shift: `<a href=${url}>`,
    leaving: `<button onclick="window.open('${url}', '', 'noopener'); location = '?left'">`,
  };
  const { context, page } = await connect(t);
  await context.addInitScript('window.prepared = true');
  const requests = [];
  await context.route(url, (route) => {
    requests.push(route.request());
    return route.fulfill({
      contentType: 'text/html',
      body: '<script>document.title = confirm("Early?") && prepared</script>',
    });
  });
  const dialogs = [];
  context.on('dialog', (dialog) => {
    dialogs.push(dialog);
    return dialog.accept();
  });
  for (const [way, html] of Object.entries(ways)) {
    await page.setContent(`${html}Open`);
    const modifiers = way === 'Shift' ? [way] : [];
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.click('text=Open', { modifiers })]);
    await popup.waitForLoadState();
    const request = requests.pop();
    assert.deepEqual(
      [
        popup.url(),
        await popup.title(),
        await popup.evaluate('!!opener'),
        request.method(),
        'referer' in request.headers(),
      ],
      [url, 'true', way === 'script', way === 'form' ? 'POST' : 'GET', way !== 'noreferrer'],
      way,
    );
    await popup.close();
  }
  assert.deepEqual(requestsTo('/popup'), []);
  await page.waitForURL(/left/);

  const [blank] = await Promise.all([page.waitForEvent('popup'), page.evaluate('window.open().alert("Now")')]);
  assert.equal((await eventually(() => dialogs.find((dialog) => dialog.message() === 'Now'))).page(), blank);
  assert.equal(await page.evaluate('window.open().confirm("At once?")'), true);
});

test('"Leave site?" is the client\'s to answer, and Chrome shows none', { timeout: 40_000 }, async (t) => {
  const next = site.page('<title>Next</title>');
  const draft = site.page(
    `<title>Draft</title><a href="${next}">Leave</a><script>onbeforeunload = () => 'sure?'</script>`,
  );
  const { page } = await connect(t);
  await browser.user.inWorker('globalThis.switches = 0; chrome.tabs.onActivated.addListener(() => switches++)');
  for (const leave of [() => page.click('a'), () => page.goto(next), () => page.reload(), () => page.goBack()]) {
    await page.goto(draft);
    await page.evaluate('window.isOld = true');
    for (const answer of ['dismiss', 'accept']) {
      const asked = page.waitForEvent('dialog');
      leave().catch(() => {});
      assert.equal((await asked).type(), 'beforeunload');
      await (await asked)[answer]();
      if (answer === 'dismiss') assert.equal(await page.evaluate('window.isOld'), true);
      else await page.waitForFunction('!window.isOld');
    }
    await page.waitForLoadState();
  }

  const frame = site.page(`<a onclick="top.location = '${next}'">Leave</a>`, { host: 'frame.localhost' });
  await page.goto(site.page(`<iframe src="${frame}"></iframe><script>onbeforeunload = () => 'sure?'</script>`));
  const dialogs = [];
  page.on('dialog', (dialog) => dialogs.push(dialog));
  await page.frameLocator('iframe').locator('a').click({ noWaitAfter: true });
  await eventually(() => dialogs.length > 0);
  await dialogs[0].accept();
  await eventually(() => page.url() === next);
  assert.deepEqual([dialogs.length, await browser.user.inWorker('switches')], [1, 0]);
});

test('a body that Chrome has not kept is fetched again', { timeout: 40_000 }, async (t) => {
  const { page } = await connect(t);
  const url = site.route('/next.js', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript', 'content-length': 4 }).end('next'),
  );
  const [response] = await Promise.all([
    page.waitForResponse(url),
    page.goto(site.page(`<link rel=prefetch href=${url}>`)),
  ]);
  assert.equal(await response.text(), 'next');
});

test('a result over 64 MiB fails only its own call', { timeout: 40_000 }, async (t) => {
  const { page } = await connect(t);
  await assert.rejects(page.evaluate('"x".repeat(65 << 20)'), /too_large/);
  assert.equal(await page.title(), 'Start');
});

test('axe-core audits a page and its frames', { timeout: 40_000 }, async (t) => {
  const frame = site.page('<button></button>', { host: 'frame.localhost' });
  const { page } = await connect(t, `<title>Shop</title><img src=/none.png><iframe title=Pay src=${frame}></iframe>`);
  // axe gives a frame one second by the clock to run its 1.5 MB of script, and then leaves it out without a word.
  const realTimer = setTimeout;
  t.mock.method(globalThis, 'setTimeout', (run, ms, ...values) =>
    String(run).includes('Script Timeout') ? realTimer(run, 30_000).unref() : realTimer(run, ms, ...values),
  );
  const { violations } = await new AxeBuilder({ page }).withRules(['image-alt', 'button-name']).analyze();
  assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].target]).sort(), [
    ['button-name', ['iframe', 'button']],
    ['image-alt', ['img']],
  ]);
});
