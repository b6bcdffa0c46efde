// What pages offer beyond their markup (WebMCP and React), and what agent-browser's and Playwright's scripts rely on.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { library } from './support/libraries.js';

// WebMCP needs a secure context, and the first site that needs approval is on plain HTTP.
const flags = ['--enable-features=WebMCP', '--unsafely-treat-insecure-origin-as-secure=*.shop.test'];
const browser = sharedBrowser({ flags });
const { site } = browser;
const controls = new Controls(browser);
const run = async (cli, task, given) =>
  (await cli.data('run', '-e', `return (${task})(${JSON.stringify(given)})`)).result;

test('open tells of WebMCP tools, and invoking one is acting', async (t) => {
  const cli = browser.sessionFor(t);
  const url = site.page(`<p id=cart>empty</p><script>
    const tools = document.modelContext ?? navigator.modelContext;
    const inputSchema = { type: 'object', properties: { item: { type: 'string' } }, required: ['item'] };
    tools.registerTool({ name: 'pick', description: 'Picks\\nan item', inputSchema, execute: async ({ item }) => ({ picked: (cart.textContent = item) }) });
    tools.registerTool({ name: 'fail', description: 'Fails', execute: () => { throw new Error('sold out'); } });</script>`);
  assert.match(await cli.ok('open', url), /offers 2 tools/);
  assert.match(await cli.ok('webmcp', 'list'), /^pick: "Picks an item"\n {2}params .*"required":\["item"\]/m);
  const { result, changes } = await cli.data('webmcp', 'invoke', 'pick', '--params', '{"item":"tea"}');
  assert.deepEqual(result, { picked: 'tea' });
  assert.match(changes.join(), /tea/);
  assert.match((await cli.fails('js_error', 'webmcp', 'invoke', 'fail')).error, /sold out/);
  await cli.fails('bad_usage', 'webmcp', 'invoke', 'pick');
  await cli.fails('not_found', 'webmcp', 'invoke', 'other');
  await cli.fails('out_of_scope', '--read-only', 'webmcp', 'invoke', 'pick', '--params', '{"item":"gin"}');
  assert.equal(await cli.ok('get', 'text', '#cart'), 'tea');
  assert.doesNotMatch(await cli.ok('open', site.page('plain')), /tool/);
  assert.deepEqual((await cli.data('webmcp', 'list')).tools, []);
});

test("the user's level and grants apply to tools, to React and to replays", async (t) => {
  const cli = browser.sessionFor(t);
  const url = site.page(
    `<button onclick="fetch('/deleted', { method: 'POST' })">Delete account</button><script>
    (document.modelContext ?? navigator.modelContext).registerTool({ name: 'deleteAccount', description: 'a', execute: () => fetch('/deleted') });</script>`,
    { host: 'my.shop.test', headers: { 'origin-agent-cluster': '?1' } },
  );
  site.route('/deleted', (_, response) => response.end());
  const answered = async (answer, running) => (await Promise.all([running, controls.answer(cli, answer)]))[0];
  await answered('This session', cli.ok('open', url));
  await answered('Not now', cli.fails('out_of_scope', 'react', 'tree'));
  await answered('Refuse', cli.fails('out_of_scope', 'webmcp', 'invoke', 'deleteAccount'));
  await answered('Allow once', cli.ok('click', 'button'));
  const { error } = await answered('Refuse', cli.fails('out_of_scope', 'run', '-e', await cli.ok('steps')));
  assert.match(error, /step 2 \(click button "Delete account"\)/);
  assert.equal(site.requests.filter((request) => request.url === '/deleted').length, 1);
});

for (const mode of ['development', 'production']) {
  test(`react shows the tree, and a component's current props and state, in a ${mode} build`, async (t) => {
    const cli = await browser.open(t, await library(site, 'jobs-react', mode));
    const isDevelopment = `Object.entries(shop).some(([key, fiber]) => key.startsWith('__reactFiber') && '_debugOwner' in fiber)`;
    assert.equal(await cli.eval(isDevelopment), mode === 'development');
    await cli.ok('fill', 'input', 'hunter2');
    assert.match(
      await cli.ok('react', 'tree'),
      /^Shop <main#shop>\n Counter\d? key="Apples" <button>\n Counter\d? key="Pears" <button>\n SignIn <input>\n Footer <footer>$/,
    );
    for (const count of [1, 2]) {
      await cli.ok('click', 'text=Pears');
      const { props, state, parents } = await cli.data('react', 'inspect', 'text=Pears');
      assert.deepEqual([props, state, parents], [{ label: 'Pears' }, [count, ['start']], ['Shop']]);
    }
    assert.match(
      await cli.ok('react', 'inspect', 'input'),
      /props \{"accessToken":"•+"\}\nstate \{"user":"ada","typed":"•+"\}/,
    );
    assert.equal(await cli.ok('react', 'tree', 'input'), 'SignIn <input>');
    await cli.ok('open', site.page('<p>plain'));
    await cli.fails('not_found', 'react', 'tree');
    await cli.fails('not_found', 'react', 'inspect', 'p');
  });
}

test("agent-browser's flags work", async (t) => {
  site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=r.txt' }).end('report'),
  );
  site.route('/both', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end('window.ran = true'),
  );
  const cli = await browser.open(
    t,
    '<p id=a>one</p><p id=b>two</p><a href=/report>Report</a><script src=/both></script>',
  );
  assert.equal(await cli.ok('eval', '-b', Buffer.from('"林" + ran').toString('base64')), '"林true"');
  await cli.fails('bad_usage', 'eval', '-b', '1 + 1');
  await cli.ok(
    'batch',
    '--bail',
    'wait -t two',
    'wait -u /page',
    'wait -l load',
    'wait -f ran',
    'snapshot',
    'highlight #a',
  );
  await cli.eval('a.textContent = b.textContent = "new"');
  assert.deepEqual(
    (await cli.data('diff', 'snapshot', '--selector', '#b')).lines
      .map((line) => line.match(/one|two|new/g).join())
      .sort(),
    ['new', 'two'],
  );

  await cli.ok('click', 'a');
  await cli.ok('wait', '--download', 'report.txt');
  assert.equal(readFileSync(join(browser.folder, 'report.txt'), 'utf8'), 'report');
  await cli.fails('timeout', 'wait', '-d', '--timeout', 300);

  await cli.ok('network', 'route', '**', '--abort', '--resource-type', 'script');
  await cli.ok('reload');
  assert.deepEqual(await cli.eval('fetch("/both").then(({ ok }) => [ok, "ran" in window])'), [true, false]);
  assert.match((await cli.fails('bad_usage', 'frame', 'main')).hint, /every frame/);
});

test('set credentials signs in to one server only', async (t) => {
  const expected = `Basic ${btoa('ada:open sesame')}`;
  site.route('/private', ({ headers }, response) =>
    headers.authorization === expected
      ? response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Inside</title>')
      : response.writeHead(401, { 'www-authenticate': 'Basic realm=x' }).end('no'),
  );
  const cli = browser.sessionFor(t);
  await cli.ok('set', 'credentials', 'ada', 'open sesame');
  assert.equal((await cli.data('open', site.url('/private', 'own.localhost'))).title, 'Inside');
  await cli.run('open', site.url('/private', 'other.localhost'), '--timeout', 1500);
  const others = site.requests.filter(({ headers }) => headers.host.startsWith('other.'));
  assert.ok(others.length > 0 && others.every(({ headers }) => !headers.authorization));
});

test('scripts have URL, fetch, frameLocator and page.route', async (t) => {
  site.route('/real', ({ headers }, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ mark: headers['x-mark'] ?? null })),
  );
  const button = (name) => `<button onclick="this.textContent = '${name} done'">Go</button>`;
  const frame = (name, host) => `<iframe id=${name} src=${site.page(button(name), { host })}></iframe>`;
  const task = async (url) => {
    await page.route('**/api/*.{json,txt}', (route, request) =>
      route.fulfill({ json: { got: request.postDataJSON() } }),
    );
    await page.route(/blocked/, (route) => route.abort());
    await page.route(
      ({ pathname }) => pathname === '/real',
      (route) => route.continue({ headers: { ...route.request().headers(), 'x-mark': 'routed' } }),
      { times: 1 },
    );
    await page.route('**/*', (route) => route.fallback());
    await page.goto(url);
    const answers = await page.evaluate(async () => {
      const json = (address, options) =>
        fetch(address, options).then(
          (answer) => answer.json(),
          () => 'failed',
        );
      const post = { method: 'POST', body: '[1]', headers: { 'content-type': 'application/json' } };
      return [await json('/api/a.json', post), await json('/blocked'), await json('/real'), await json('/real')];
    });
    await page.frameLocator('#far').getByRole('button').click();
    await page.locator('iframe').first().contentFrame().locator('button').click();
    const address = new URL('/real?a=1', page.url());
    address.searchParams.append('b', 'c d');
    const [found, missing] = [await fetch(address), await fetch('/missing')];
    const refused = await fetch('/real', { method: 'POST' }).catch(({ code }) => code);
    const texts = await page.locator('button').allInnerTexts();
    return { answers, texts, fetched: [address.search, await found.json(), missing.status, refused] };
  };
  const cli = browser.sessionFor(t);
  assert.deepEqual(await run(cli, task, site.page(button('top') + frame('near') + frame('far', 'far.localhost'))), {
    answers: [{ got: [1] }, 'failed', { mark: 'routed' }, { mark: null }],
    texts: ['Go', 'near done', 'far done'],
    fetched: ['?a=1&b=c+d', { mark: null }, 404, 'unsupported'],
  });
  assert.equal(await cli.eval('fetch("/api/a.json").then(({ status }) => status)'), 404);
  await cli.fails('out_of_scope', '--read-only', 'run', '-e', 'await page.route("**", () => {})');
});
