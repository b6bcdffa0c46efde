import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';
import { eventually } from './support/eventually.js';
import { readPicture } from './support/picture.js';

const browser = sharedBrowser();
const { site } = browser;

const connect = (t, ...flags) => connectFrom(t, {}, ...flags);

/** `roots` is the client's list of folders, which may change. */
async function connectFrom(t, { cwd, roots }, ...flags) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: roots && { roots: { listChanged: true } } },
  );
  const listRoots = () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, listRoots);
  const transport = new StdioClientTransport({ command: binary, args: ['mcp', ...flags], env: browser.cli.env, cwd });
  await client.connect(transport);
  t.after(() => client.close());
  const call = (name, given, options) => client.callTool({ name, arguments: given }, undefined, options);
  const text = async (name, given) => {
    const { content, isError } = await call(name, given);
    assert.ok(!isError, content[0].text);
    return content[0].text;
  };
  const refused = async (name, given) => {
    const { content, isError } = await call(name, given);
    assert.ok(isError, `${name} ${JSON.stringify(given)}`);
    assert.match(content[0].text, /out_of_scope: .*(this server|dotfile)/);
  };
  return { client, call, text, refused, pid: transport.pid };
}

const sessions = async () => (await browser.cli.data('session', 'list')).sessions;

test('the default tools are few and carry hints, and a flag adds the rest', async (t) => {
  const { client, call } = await connect(t);
  const { tools } = await client.listTools();
  const bytes = Buffer.byteLength(JSON.stringify(tools));
  t.diagnostic(`${tools.length} tools, ${bytes} bytes`);
  assert.ok(bytes <= 12 * 1024, `${bytes} bytes`);
  const byName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
  for (const name of ['open', 'snapshot', 'screenshot', 'click', 'fill', 'tab', 'handoff', 'run']) {
    assert.ok(byName[name], name);
  }
  assert.deepEqual(byName.fill.inputSchema.required, ['target']);
  assert.deepEqual(byName.snapshot.annotations, { readOnlyHint: true });
  assert.deepEqual(byName.click.annotations, { readOnlyHint: false, destructiveHint: true });
  assert.equal(byName.wait.annotations.readOnlyHint, false);
  assert.match(byName.run.description, /Playwright-style/);
  await assert.rejects(call('get_title', {}), /--all-tools/);

  const all = (await (await connect(t, '--all-tools')).client.listTools()).tools;
  const names = all.map((tool) => tool.name);
  assert.equal(new Set(names).size, names.length);
  assert.ok(names.every((name) => /^[a-z_]+$/.test(name)));
  for (const name of [...Object.keys(byName), 'get_title', 'batch']) assert.ok(names.includes(name), name);
  for (const name of ['install', 'launch', 'mcp', 'pipe']) assert.ok(!names.includes(name), name);
  assert.doesNotMatch(JSON.stringify(all), /"\$ref"/);
});

test('tools see and act, and results are inert text, pictures and errors', async (t) => {
  const { call, text } = await connect(t);
  await text('open', { url: site.page('<input aria-label=Name><button onclick="document.title = 1">Save</button>') });
  const ref = /button "Save" \[ref=(e\d+)/.exec(await text('snapshot', { target: null }))[1];
  await text('fill', { target: 'input', text: 'Zoë' });
  assert.match(await text('click', { target: ref }), /clicked button "Save"/);
  assert.match(await text('eval', { js: 'document.title + document.querySelector("input").value' }), /1Zoë/);
  assert.equal(await text('run', { script: 'console.log("\\x1b[2J"); return 2' }), '\\u001b[2J\n2');
  assert.match(
    await text('run', { script: 'await tabwire.eval("alert(`hello`)"); await tabwire.get.url()' }),
    /note: .*hello/,
  );

  const picture = (await call('screenshot', {})).content.find((part) => part.type === 'image');
  assert.equal(picture.mimeType, 'image/png');
  assert.equal(Buffer.from(picture.data, 'base64').toString('latin1', 1, 4), 'PNG');

  for (const [name, given, words] of [
    ['click', { target: '#none', timeout: 200 }, /^(not_found|timeout)/],
    ['click', {}, /^bad_usage.*target/],
    ['click', { target: 'a', session: 'other' }, /^bad_usage.*session/],
    ['snapshot', { tab: 't9' }, /^no_tab/],
    ['run', {}, /^bad_usage/],
  ]) {
    const { isError, content } = await call(name, given);
    assert.ok(isError);
    assert.match(content[0].text, words);
  }
});

test('cancelling a call frees its tab and stops its script', async (t) => {
  const { call, text } = await connect(t);
  await text('open', { url: site.page('<title>Free</title>') });
  const hang = (mark) => `fetch('/${mark}'); new Promise(() => {})`;
  for (const [name, given] of [
    ['eval', { js: hang('eval') }],
    ['run', { script: `tabwire.eval(${JSON.stringify(hang('run'))}, { timeout: 600000 }); while (true);` }],
  ]) {
    const controller = new AbortController();
    const calling = call(name, { ...given, timeout: 600_000 }, { signal: controller.signal });
    await eventually(() => site.requests.some(({ url }) => url === `/${name}`));
    controller.abort();
    await assert.rejects(calling);
    assert.equal(await text('eval', { js: 'document.title' }), '"Free"');
  }
});

test("a server's own session ends with it, and a named one stays", async (t) => {
  await eventually(async () => (await sessions()).length === 0);
  const named = browser.sessionFor(t).env.TABWIRE_SESSION;
  const servers = [await connect(t), await connect(t), await connect(t, '--session', named, '--read-only')];
  for (const [index, { text }] of servers.entries())
    await text('open', { url: site.page(`<title>Tab${index}</title>`) });
  for (const [index, { text }] of servers.entries())
    assert.deepEqual((await text('tab')).match(/Tab\d/g), [`Tab${index}`]);
  assert.match((await servers[2].call('run', { script: 'await tabwire.eval("1")' })).content[0].text, /^out_of_scope/);
  await servers[2].client.close();
  await servers[0].client.close();
  process.kill(servers[1].pid, 'SIGTERM');
  await eventually(async () => String(await sessions()) === named);
});

const newFolder = (name = 'project') => mkdtempSync(join(browser.folder, name));

test('no tool, script or batch reaches a file outside the working folder, a dotfile or a file of the user', async (t) => {
  const [cwd, outside] = [newFolder(), newFolder()];
  for (const file of [join(outside, 'key.png'), join(cwd, '.env.png'), join(cwd, 'notes.png')])
    writeFileSync(file, 'mine');
  symlinkSync(outside, join(cwd, 'link'));
  const { client, text, refused } = await connectFrom(t, { cwd }, '--all-tools');
  await text('open', { url: site.page('<input type=file><a href="data:,x" download>Save</a>') });
  const [, id] = /^(\w+) .*GET/m.exec(await text('network_requests'));
  await text('screenshot', { path: 'own.png' });
  const reads = {
    upload: (path) => ({ target: 'input', files: [path] }),
    run: (file) => ({ file }),
    state_load: (path) => ({ path }),
    diff_snapshot: (baseline) => ({ baseline }),
    diff_screenshot: (baseline) => ({ baseline }),
  };
  const writes = {
    download: (path) => ({ target: 'a', path }),
    network_request: (output) => ({ id, output }),
    computer: (path) => ({ actions: { type: 'screenshot' }, path }),
    diff_screenshot: (output) => ({ baseline: 'own.png', output }),
    run: (path) => ({ script: `await page.screenshot({ path: ${JSON.stringify(path)} })` }),
    batch: (path) => ({ commands: [`screenshot ${path}`] }),
  };
  for (const name of ['screenshot', 'pdf', 'state_save', 'trace_stop', 'network_har_stop'])
    writes[name] = (path) => ({ path });
  const barred = [join(outside, 'key.png'), 'link/key.png', 'link/new.png', '../new.png', '.env.png', '.git/new.png'];
  for (const [name, given] of Object.entries(reads)) for (const path of barred) await refused(name, given(path));
  for (const [name, given] of Object.entries(writes))
    for (const path of [...barred, 'notes.png']) await refused(name, given(path));
  for (const name of ['record_start', 'record_stop']) await refused(name, { path: 'link/new.gif' });
  assert.deepEqual(readdirSync(outside), ['key.png']);
  assert.deepEqual(readdirSync(cwd).sort(), ['.env.png', 'link', 'notes.png', 'own.png']);
  for (const file of ['link/key.png', '.env.png', 'notes.png'])
    assert.equal(readFileSync(join(cwd, file), 'utf8'), 'mine');

  await text('screenshot', { path: 'own.png' });
  const [, unnamed] = /saved (\S+)/.exec(await text('screenshot', {}));
  for (const file of ['notes.png', unnamed]) await text('upload', { target: 'input', files: [file] });
  await client.close();
});

test("the client's roots replace the working folder, --allow-dir adds one, and a home is never one", async (t) => {
  const [cwd, first, second, added] = [newFolder(), newFolder('林 100%'), newFolder(), newFolder()];
  const roots = [first, browser.folder, '/'];
  const { client, text, refused } = await connectFrom(t, { cwd, roots }, '--read-only', '--allow-dir', added);
  await text('open', { url: site.page('<h1>Hello</h1>') });
  const into = (folder) => ({ path: join(folder, 'shot.png') });
  for (const folder of [first, added]) await text('screenshot', into(folder));
  for (const folder of [cwd, second]) await refused('screenshot', into(folder));
  roots[0] = second;
  await client.sendRootsListChanged();
  await client.ping();
  await text('screenshot', into(second));
  await refused('screenshot', { path: join(first, 'later.png') });

  const inHome = await connectFrom(t, { cwd: browser.folder });
  mkdirSync(join(browser.folder, 'Documents'));
  await inHome.refused('screenshot', { path: 'Documents/shot.png' });
  assert.match((await browser.cli.fails('bad_usage', 'mcp', '--allow-dir', browser.folder)).error, /whole home/);
});

test('a picture of noise comes in images that a client accepts', async (t) => {
  const { call, text } = await connect(t, '--all-tools');
  const noise = `<body style="margin: 0"><canvas id=c width=700 height=2200></canvas><script>
    const image = new ImageData(700, 2200);
    for (const [at] of image.data.entries()) image.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
    c.getContext('2d').putImageData(image, 0, 0)</script>`;
  await text('open', { url: site.page(noise) });
  const sizesOf = ({ content }) => {
    assert.ok(JSON.stringify(content).length < 4.5e6);
    const images = content.filter(({ type }) => type === 'image');
    return images.map(({ data }) => {
      const file = join(browser.folder, `part-${randomBytes(4).toString('hex')}`);
      writeFileSync(file, Buffer.from(data, 'base64'));
      const { width, height } = readPicture(file);
      return `${width}×${height}`;
    });
  };
  assert.deepEqual(sizesOf(await call('screenshot', { target: 'canvas' })), ['700×1100', '700×1100']);
  await text('set_viewport', { width: 2500, height: 100 });
  const screen = await call('computer', { actions: { type: 'screenshot' } });
  assert.deepEqual(sizesOf(screen), ['2000×80']);
  assert.match(screen.content[0].text, /2000×80/);
});
