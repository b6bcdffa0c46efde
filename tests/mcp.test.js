import assert from 'node:assert/strict';
import test from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

async function connect(t, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({ command: binary, args: ['mcp', ...flags], env: browser.cli.env });
  await client.connect(transport);
  t.after(() => client.close());
  const call = (name, given, options) => client.callTool({ name, arguments: given }, undefined, options);
  const text = async (name, given) => {
    const { content, isError } = await call(name, given);
    assert.ok(!isError, content[0].text);
    return content[0].text;
  };
  return { client, call, text, pid: transport.pid };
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
  assert.deepEqual(byName.fill.inputSchema.required, ['target', 'text']);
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
