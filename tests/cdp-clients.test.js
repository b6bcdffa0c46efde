// Unmodified Playwright and Puppeteer on the endpoint that `get cdp-url` names.

import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';
import { eventually } from './support/eventually.js';

const passwordManager = fileURLToPath(new URL('fixtures/password-manager', import.meta.url));
const browser = sharedBrowser({ extensions: [passwordManager] });
const { site } = browser;
const patient = { timeout: 120_000 };

async function playwright(t, cli) {
  const connected = await chromium.connectOverCDP(await cli.ok('get', 'cdp-url'));
  t.after(() => connected.close());
  const [context] = connected.contexts();
  context.setDefaultTimeout(20_000);
  return { connected, context };
}

async function puppet(t, cli) {
  const connected = await puppeteer.connect({ browserWSEndpoint: await cli.ok('get', 'cdp-url') });
  t.after(() => connected.disconnect());
  return connected;
}

const form = (name) => `<title>${name}</title><input aria-label=Name id=name>
  <button onclick="out.textContent = event.isTrusted + ' ' + document.querySelector('input').value">Save</button>
  <p id=out></p>`;
const framed = (html, host) => `<iframe width=500 height=250 src="${site.page(html, { host })}"></iframe>`;
const nested = () => form('Outer') + framed(form('Middle') + framed(form('Inner'), 'inner.localhost'), 'mid.localhost');
const pngSize = (bytes) => [16, 20].map((at) => Buffer.from(bytes).readUInt32BE(at));

test('Playwright lists, opens, fills, clicks, works in cross-site frames and takes screenshots', patient, async (t) => {
  const users = site.page('<title>Mail</title>');
  await browser.user.openTab(users);
  const cli = await browser.open(t, nested());
  const { connected, context } = await playwright(t, cli);
  assert.deepEqual(await Promise.all(context.pages().map((page) => page.title())), ['Outer']);

  const fresh = await context.newPage();
  assert.equal((await fresh.goto(site.page(nested()))).status(), 200);
  for (const page of context.pages()) {
    const middle = page.frameLocator('iframe');
    for (const scope of [page, middle, middle.frameLocator('iframe')]) {
      await scope.getByLabel('Name').fill('林go');
      // Chrome routes a click by where it last painted each frame.
      await eventually(async () => {
        await scope.getByRole('button').click();
        return (await scope.locator('#out').textContent()) === 'true 林go';
      });
    }
  }
  assert.equal(await cli.eval('out.textContent'), 'true 林go');
  await fresh.setViewportSize({ width: 640, height: 480 });
  assert.deepEqual(pngSize(await fresh.screenshot()), [640, 480]);

  await fresh.goto(site.page('<title>Next</title>', { host: 'next.localhost' }));
  await assert.rejects(fresh.goto(site.route('/cut', (request) => request.socket.destroy())), /ERR_EMPTY_RESPONSE/);
  await assert.rejects(fresh.goto('file:///nowhere'), /out_of_scope/);
  await assert.rejects(connected.newContext(), /contexts are unsupported/);
  await fresh.bringToFront();
  assert.deepEqual(
    (await browser.user.tabs()).filter(({ active }) => active).map(({ url }) => url),
    [users],
  );
  await fresh.close();
  await connected.close();
  assert.deepEqual(
    (await cli.data('tab', 'list')).tabs.map(({ title }) => title),
    ['Outer'],
  );
  assert.equal(await cli.ok('get', 'title'), 'Outer');
});

test("Playwright's routes, scripts, dialogs and cookies work, and end with its connection", patient, async (t) => {
  const cli = await browser.open(t, '');
  const { connected, context } = await playwright(t, cli);
  const [page] = context.pages();
  site.route('/api', (_, response) => response.end('real'));
  await page.route('**/api', (route) => route.fulfill({ body: 'mocked' }));
  await page.route('**/blocked', (route) => route.abort());
  await page.addInitScript('window.early = 1');
  await page.exposeFunction('twice', (number) => number * 2);
  const probe = `<script>window.seen = fetch('/api').then(async (r) => [window.early, await r.text()])</script>`;
  await page.goto(site.page(probe + framed(probe, 'frame.localhost')));
  assert.equal(page.frames().length, 2);
  for (const frame of page.frames()) {
    assert.deepEqual(await frame.evaluate('seen'), [1, 'mocked']);
    assert.equal(await frame.evaluate('twice(21)'), 42);
  }
  assert.equal(await page.evaluate(`fetch('/blocked').catch(() => 'failed')`), 'failed');

  page.on('dialog', (dialog) => dialog.accept(`${dialog.message()}!`));
  assert.equal(await page.evaluate(`alert('a'), prompt('b')`), 'b!');
  const [logged] = await Promise.all([page.waitForEvent('console'), page.evaluate(`console.log('said', 1)`)]);
  assert.equal(logged.text(), 'said 1');
  await context.addCookies([{ name: 'added', value: '1', url: page.url() }]);
  assert.deepEqual(
    (await context.cookies()).map(({ name }) => name),
    ['added'],
  );
  await assert.rejects(context.addCookies([{ name: 'a', value: '1', url: site.url('/', 'else.localhost') }]), /site/);
  await assert.rejects(context.clearCookies(), /out_of_scope/);
  const next = site.page('<title>Popup</title>');
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(`void open('${next}')`)]);
  await popup.waitForURL(next);
  assert.equal(await popup.title(), 'Popup');
  await popup.close();
  const raw = await context.newCDPSession(page);
  assert.equal((await raw.send('Runtime.evaluate', { expression: '6 * 7' })).result.value, 42);
  await raw.detach();

  await page.setViewportSize({ width: 333, height: 333 });
  await connected.close();
  await eventually(async () => (await cli.eval('innerWidth')) > 333);
  await cli.ok('reload');
  assert.deepEqual(await cli.eval('seen'), [null, 'real']);
});

test('Puppeteer lists, opens, types, clicks, works in frames, intercepts and takes screenshots', patient, async (t) => {
  const cli = await browser.open(t, nested());
  const connected = await puppet(t, cli);
  assert.deepEqual(await Promise.all((await connected.pages()).map((page) => page.title())), ['Outer']);
  const fresh = await connected.newPage();
  await fresh.setRequestInterception(true);
  fresh.on('request', (request) =>
    request.url().endsWith('/api') ? request.respond({ body: 'mocked' }) : request.continue(),
  );
  assert.equal((await fresh.goto(site.page(nested()))).status(), 200);
  for (const page of await connected.pages()) {
    for (const host of ['//localhost', '//mid.', '//inner.']) {
      const frame = await page.waitForFrame((each) => each.url().includes(host));
      await frame.type('#name', 'pear');
      await eventually(async () => {
        await frame.click('button');
        return (await frame.$eval('#out', (out) => out.textContent)) === 'true pear';
      });
      if (page === fresh) assert.equal(await frame.evaluate(`fetch('/api').then((r) => r.text())`), 'mocked');
    }
  }
  assert.deepEqual(pngSize(await fresh.screenshot()), [800, 600]);
  await assert.rejects(connected.createBrowserContext(), /contexts are unsupported/);
  await fresh.close();
  await connected.close();
  assert.deepEqual(
    (await cli.data('tab', 'list')).tabs.map(({ title }) => title),
    ['Outer'],
  );
  assert.equal(await cli.ok('get', 'title'), 'Outer');
});

test(
  'two clients in two sessions work at once, one of them through a pipe, and see only their own tabs',
  patient,
  async (t) => {
    const [first, second] = [browser.sessionFor(t), browser.sessionFor(t)];
    const pipe = `env TABWIRE_HOME="${browser.home}" "${binary}" pipe`;
    const remote = second.with({ env: { TABWIRE_HOME: join(browser.folder, 'remote'), TABWIRE_VIA: pipe } });
    const [{ context }, connected] = await Promise.all([playwright(t, first), puppet(t, remote)]);
    const work = async (page, name) => {
      await page.goto(site.page(form(name), { path: `/${name}` }));
      await page.locator('#name').fill(name);
      await page.locator('button').click();
    };
    await Promise.all([work(await context.newPage(), 'one'), work(await connected.newPage(), 'two')]);
    assert.deepEqual(
      [await first.eval('out.textContent'), await second.eval('out.textContent')],
      ['true one', 'true two'],
    );
    assert.deepEqual([context.pages().length, (await connected.pages()).length], [1, 1]);

    const [opened] = await Promise.all([
      context.waitForEvent('page'),
      first.ok('tab', 'new', site.page(form('three'))),
    ]);
    await opened.getByRole('button').click();
    await Promise.all([opened.waitForEvent('close'), first.ok('tab', 'close')]);
  },
);

test('a frame that moves between processes and sites never hangs a client', patient, async (t) => {
  const at = (host) => site.page(`<title>${host}</title>`, { host });
  const clients = [
    async (cli) => (await playwright(t, cli)).context.pages()[0],
    async (cli) => (await (await puppet(t, cli)).pages())[0],
  ];
  for (const connect of clients) {
    const page = await connect(await browser.open(t, '<title>top</title><iframe></iframe>'));
    const hosts =
      'localhost a.localhost b.localhost closed.test a.localhost localhost closed.test localhost closed.test';
    for (const host of hosts.split(' ')) {
      const url = at(host);
      const move = (src) => new Promise((onload) => Object.assign(document.querySelector('iframe'), { src, onload }));
      await page.evaluate(`(${move})('${url}').then(() => {})`);
      const isClosed = host === 'closed.test';
      await eventually(
        () =>
          String(
            page
              .frames()
              .slice(1)
              .map((each) => each.url()),
          ) === (isClosed ? '' : url),
        host,
      );
      const titles = () => Promise.all(page.frames().map((frame) => frame.title()));
      assert.deepEqual(await eventually(titles), isClosed ? ['top'] : ['top', host]);
    }
    await page.goto(site.page(`<title>again</title>${framed('', 'closed.test')}`), { waitUntil: 'load' });
    assert.equal(await page.title(), 'again');
  }
});

test("a client keeps its page through the back-forward cache and another extension's frame", patient, async (t) => {
  const cli = await browser.open(t, '');
  const [page] = (await playwright(t, cli)).context.pages();
  const titles = async () => String(await Promise.all(page.frames().map((frame) => frame.title())));
  await page.addInitScript('window.early = 1');
  await page.goto(site.page(form('First') + framed(form('Inner'), 'inner.localhost')));
  await page.goto(site.page(form('Second')));
  await page.goBack();
  await eventually(async () => (await titles()) === 'First,Inner');

  // Chrome detaches from a tab that holds such a frame.
  const mail = site.page(
    '<input data-menu=load><script>onmessage = ({ origin }) => (window.manager = origin)</script>',
  );
  await browser.user.openTab(mail);
  const manager = await eventually(() => browser.user.inPage(mail, 'window.manager'));
  const detaches = `new Promise((resolve) => chrome.debugger.onDetach.addListener((_, reason) => resolve(reason)))`;
  await browser.user.inWorker(`void (self.detached = ${detaches})`);
  const stall = site.route('/stall', (_, response) =>
    browser.user.inWorker('self.detached').finally(() => response.end()),
  );
  await page.goto(
    site.page(
      `${form('Login')}${framed(form('Inner'), 'inner.localhost')}<iframe src="${manager}/menu.html"></iframe><script src=${stall}></script>`,
    ),
  );
  assert.equal(await browser.user.inWorker('self.detached'), 'target_closed');
  await page.getByLabel('Name').fill('me');
  await page.getByRole('button').click();
  await page.getByText('true me').waitFor();
  await page.locator('iframe').first().contentFrame().getByLabel('Name').fill('too');
  await page.goto(site.page(''));
  assert.equal(await page.evaluate('window.early'), 1);
});

test('the address is a private socket that outlives the host and goes with the session', patient, async (t) => {
  const cli = await browser.open(t, '<title>Kept</title>');
  const url = await cli.ok('get', 'cdp-url');
  const socket = /^ws\+unix:\/\/(\/[^:]+):\//.exec(url)[1];
  assert.equal(statSync(socket).mode & 0o777, 0o600);
  assert.equal((await cli.data('get', 'cdp-url')).cdpUrl, url);

  const { connected } = await playwright(t, cli);
  process.kill(browser.host().hostPid, 'SIGKILL');
  await eventually(() => !connected.isConnected());
  const again = await eventually(() => chromium.connectOverCDP(url), 'a new connection', 45_000);
  assert.equal(await again.contexts()[0].pages()[0].title(), 'Kept');
  await cli.ok('close');
  await eventually(() => !again.isConnected() && !existsSync(socket));
});
