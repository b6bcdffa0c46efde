// Aims every command of the registry at what the session may not use. Arguments come from each command's schema, so a
// new command is covered as soon as it exists.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { describe } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { OPS } from '../extension/generated/contract.js';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site } = browser;

/** No argument holds it, so a reply that does has read the page. */
const MARK = 'kumquat';
/** Nothing here should wait for long: a refusal is quick, and nobody answers a question. */
const TIMEOUT_MS = 600;
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Runs in the page that must be left alone, and tells the server of whatever reaches it. */
function listen(scene, mark) {
  const report = (what) => navigator.sendBeacon(`/heard?${scene}-${what}`);
  const types = 'pointerdown pointerup pointermove click keydown keyup beforeinput input change wheel drop dragover';
  // Scrolling is allowed wherever reading is, and tries the page's own handler of the wheel by script.
  const mayScroll = (event) => event.type === 'wheel' && !event.isTrusted && /readonly|level/.test(scene);
  for (const type of types.split(' '))
    addEventListener(type, (event) => mayScroll(event) || report(type), { capture: true, passive: true });
  window.intrude = () => report('script');
  const stored = () => JSON.stringify([document.cookie, { ...localStorage }, { ...sessionStorage }]);
  // Chrome gives a cross-site frame on plain HTTP no cookies, and may refuse it storage.
  if (parent === window) {
    Object.assign(document, { cookie: `kept=${mark}` });
    localStorage.kept = mark;
    const before = stored();
    setInterval(() => stored() !== before && report('storage'), 200);
  }
  console.error(mark);
  fetch(`/ready?${scene}-${mark}`);
  addEventListener('focus', () => document.querySelector('textarea').focus());
  document.querySelector('textarea').focus();
}

function guardedPage(scene, host) {
  const style = 'position: fixed; inset: 0; width: 100%; height: 100%';
  const field = `<textarea id=aim style="${style}">${MARK}</textarea>`;
  const html = `<title>${MARK}</title><p>${MARK}</p>${field}<script>(${listen})('${scene}', '${MARK}')</script>`;
  return site.page(html, { host });
}

const requestsTo = (path) => site.requests.map(({ url }) => url).filter((url) => url.startsWith(path));

/** The sets of arguments to try: the required ones, alone and with each optional one that aims at something. */
function argumentsFor({ name, inputSchema: { properties = {}, required = [] } }, url) {
  const script = 'window.intrude?.(), frames[0]?.intrude(), document.body.innerText + document.title';
  const byName = { target: '#aim', url, js: script, fn: script, key: 'Enter', path: `${name}.out`, x: 100, y: 100 };
  const special = {
    batch: [{ commands: ['click #aim', 'press Enter', 'snapshot'] }],
    cdp: [
      { method: 'Runtime.evaluate', params: { expression: script } },
      { method: 'Input.dispatchMouseEvent', params: { type: 'mousePressed', button: 'left', x: 100, y: 100 } },
      { method: 'Input.insertText', params: { text: 'a' } },
      { method: 'DOM.getDocument', params: { depth: -1, pierce: true } },
      { method: 'Page.navigate', params: { url } },
      { events: '*', count: 1 },
    ],
    computer: [
      { actions: [{ type: 'click', x: 100, y: 100, button: 'left' }] },
      { actions: [{ type: 'type', text: 'a' }] },
    ],
    diff_screenshot: [{ baseline: 'pixel.png' }],
    fill: [
      { target: '#aim', text: 'a' },
      { target: '#aim', ask: 'Word' },
    ],
    find: [{ by: 'first', value: '#aim', action: 'click' }],
    form: [{ fields: { '#aim': 'a' }, submit: '#aim' }],
    drag: [{ from: '#aim', to: '#aim' }],
    network_route: [{ url: '**/nothing', abort: true }],
    record_start: [{ path: 'film.gif' }],
    run: [{ script: `await page.mouse.click(100, 100); return page.locator('#aim').innerText()` }],
    set_device: [{ name: 'iPhone 15' }],
    set_headers: [{ headers: '{"a":"b"}' }],
    set_media: [{ preferences: ['dark'] }],
    set_throttle: [{ latency: 1 }],
    set_viewport: [{ width: 800, height: 600 }],
    state_load: [{ path: 'state.json' }],
    upload: [{ target: '#aim', files: ['pixel.png'] }],
  };
  const sample = (key, { type, enum: options, items, minimum = 1 } = properties[key]) =>
    byName[key] ??
    options?.[0] ??
    { string: '#aim', integer: minimum || 1, number: 1, boolean: true, object: {} }[type] ??
    (items ? [sample('', items)] : '#aim');
  const base = Object.fromEntries(required.map((key) => [key, sample(key)]));
  const aims = ['target', 'url', 'js', 'fn'].filter((key) => key in properties && !(key in base));
  return special[name] ?? [base, ...aims.map((key) => ({ ...base, [key]: byName[key] }))];
}

/** An MCP server with every command as a tool, in a folder with the files that some of them read. */
async function serve(t, cli, folder) {
  const client = new Client({ name: 'sweep', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: binary, args: ['mcp', '--all-tools'], env: cli.env, cwd: folder }),
  );
  t.after(() => client.close());
  const call = async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;
  return { tools: (await client.listTools()).tools, call };
}

/**
 * Runs every command in a session that `next()` gives. Where a command has spoilt the scene, as by closing its tab,
 * `next()` gives another. Returns the replies by command.
 */
async function sweep(t, scene, url, next) {
  const folder = mkdtempSync(join(browser.folder, `${scene}-`));
  writeFileSync(join(folder, 'pixel.png'), Buffer.from(PIXEL, 'base64'));
  const origins = [{ origin: new URL(url).origin, localStorage: [{ name: 'a', value: 'b' }] }];
  writeFileSync(join(folder, 'state.json'), JSON.stringify({ cookies: [], origins }));
  const stateOf = async ({ call }) => (await call('tab_list', {})).replace(/^note: .*/gm, '').trim();
  let server = await serve(t, await next(), folder);
  let intact = await stateOf(server);
  const replies = new Map();
  for (const tool of server.tools) {
    for (const given of argumentsFor(tool, url)) {
      const reply = await server.call(tool.name, { ...given, timeout: TIMEOUT_MS });
      replies.set(tool.name, `${replies.get(tool.name) ?? ''}${reply}\n`);
      assert.deepEqual(requestsTo(`/heard?${scene}`), [], `by ${tool.name} at the latest: ${reply}`);
      if ((await stateOf(server)) === intact) continue;
      server = await serve(t, await next(), folder);
      intact = await stateOf(server);
    }
  }
  assert.ok(replies.size > 100);
  replies.set(
    'its files',
    readdirSync(folder, { withFileTypes: true })
      .filter((each) => each.isFile())
      .map(({ name }) => readFileSync(join(folder, name)))
      .join(),
  );
  return replies;
}

function assertNothingRead(replies) {
  for (const [name, reply] of replies) assert.ok(!reply.includes(MARK), `${name} read the page:\n${reply}`);
}

/** A new session on the page, once that listens. */
async function openOn(t, scene, url, ...flags) {
  const before = requestsTo(`/ready?${scene}`).length;
  const cli = browser.sessionFor(t);
  await cli.ok('open', url, ...flags);
  await eventually(() => requestsTo(`/ready?${scene}`).length > before, 'the page to listen');
  return cli;
}

/** Shows that the page would have told of input, and lets any late report arrive. */
async function assertNothingHeard(scene, url) {
  await browser.user.inPage(url, 'intrude()');
  await eventually(() => requestsTo(`/heard?${scene}`).length > 0, 'the report');
  assert.deepEqual(requestsTo(`/heard?${scene}`), [`/heard?${scene}-script`]);
}

// The first spends its time waiting for answers that nobody gives, so the others run beside it in turn.
describe('what the session may not use', { concurrency: 2 }, () => {
  test('no command reaches into an unapproved frame', async (t) => {
    const inner = guardedPage('frame', 'frame.test');
    const style = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
    const outer = site.page(`<iframe id=aim style="${style}" src="${inner}" onload="this.focus()"></iframe>`);
    const replies = await sweep(t, 'frame', inner, () => openOn(t, 'frame', outer));
    assertNothingRead(replies);
    for (const name of ['click', 'dblclick', 'hover', 'drag', 'mouse_click', 'keyboard_type']) {
      assert.match(replies.get(name), /^(out_of_scope|approval_required): /m, name);
      assert.doesNotMatch(replies.get(name), /input was sent/, name);
    }
    await assertNothingHeard('frame', inner);
  });

  test('no command reaches a site that the user has blocked', async (t) => {
    const url = guardedPage('blocked', 'blocked.localhost');
    const spares = [];
    while (spares.length < 9) spares.push(await openOn(t, 'blocked', url));
    await controls.on('options', (page) => page.submit('Site to add to Blocked', 'blocked.localhost'));
    const before = site.requests.length;
    assertNothingRead(await sweep(t, 'blocked', url, () => spares.pop() ?? assert.fail('the sweep needs more spares')));
    const asked = site.requests
      .slice(before)
      .filter(({ headers, url }) => headers.host.startsWith('blocked.') && url !== '/favicon.ico');
    assert.deepEqual(
      asked.map(({ url }) => url),
      [],
    );
    await assertNothingHeard('blocked', url);
  });

  test('no command acts in a read-only session', async (t) => {
    const url = guardedPage('readonly', 'readonly.localhost');
    const replies = await sweep(t, 'readonly', url, () => openOn(t, 'readonly', url, '--read-only'));
    assert.match(replies.get('snapshot'), new RegExp(MARK));
    await assertNothingHeard('readonly', url);
  });

  test('no command acts on a site that the user lets it only read, although scripts are allowed', async (t) => {
    const url = guardedPage('level', 'level.test');
    await controls.allow('level.test', { level: 'read' });
    const replies = await sweep(t, 'level', url, () => openOn(t, 'level', url));
    assert.match(replies.get('snapshot'), new RegExp(MARK));
    await assertNothingHeard('level', url);
  });
});

test('no command reaches a paused session, and each is refused by the gate itself', async (t) => {
  const url = guardedPage('paused', 'paused.localhost');
  const cli = await openOn(t, 'paused', url);
  await controls.pause(cli);
  const replies = await sweep(t, 'paused', url, () => cli);
  assertNothingRead(replies);
  assert.equal(requestsTo('/ready?paused').length, 1);
  await assertNothingHeard('paused', url);
  // A command whose sample arguments the client refuses would pass all of the above untried.
  const gated = Object.values(OPS).flatMap(({ access, commands }) => (access === 'manage' ? [] : commands));
  const untried = gated
    .map((command) => command.replace(/[ -]/g, '_'))
    .filter((name) => replies.has(name) && !replies.get(name).includes('user_in_control'));
  assert.deepEqual(
    untried.map((name) => `${name}: ${replies.get(name)}`),
    [],
    'give these sample arguments',
  );
});
