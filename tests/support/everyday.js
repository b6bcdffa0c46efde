// The jobs that every build must do on every system. They need no window manager and nothing of Linux.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { eventually } from './eventually.js';

/** What the hosts of a home have announced. */
export function announcements(home) {
  const run = join(home, 'run');
  const names = readdirSync(run).filter((name) => name.endsWith('.json'));
  return names.map((name) => JSON.parse(readFileSync(join(run, name), 'utf8')));
}

let orders = 0;

/** Fills in a form in a new session, and checks what the server got. Returns that request. */
export async function fillInForm(base, site, fruit = '林檎') {
  const path = `/order-${++orders}`;
  const cli = base.session(`order-${orders}`);
  site.page('<title>Thanks</title>', { path });
  const form = `<form method=post action=${path}><label>Fruit <input name=fruit></label><button>Next</button></form>`;
  await cli.ok('open', site.page(form));
  const ref = await cli.refs();
  await cli.ok('fill', ref('Fruit', 'textbox'), fruit);
  assert.match(await cli.ok('click', ref('Next')), /Thanks/);
  await cli.ok('close');
  const received = site.requests.filter((request) => request.url === path);
  assert.deepEqual(
    received.map(({ body }) => new URLSearchParams(String(body)).get('fruit')),
    [fruit],
  );
  return received[0];
}

export async function moveFiles(base, site) {
  const cli = base.session('files');
  // Every byte value, and more than Chrome takes in one message.
  const bytes = randomBytes(1_500_000);
  writeFileSync(join(cli.cwd, '林 up.bin'), bytes);
  site.route('/taken', (_, response) => response.end());
  site.route('/given', (_, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end(bytes));
  const upload = `fetch('/taken?' + encodeURIComponent(files[0].name), { method: 'POST', body: files[0] })`;
  await cli.ok('open', site.page(`<input type=file onchange="${upload}"> <a href=/given>Get</a>`));

  await cli.ok('upload', 'input', '林 up.bin');
  const taken = await eventually(() => site.requests.find(({ url }) => url.startsWith('/taken')));
  assert.equal(decodeURIComponent(taken.url), '/taken?林 up.bin');
  assert.ok(taken.body.equals(bytes));
  await cli.ok('download', 'a', 'new folder/down.bin');
  assert.ok(readFileSync(join(cli.cwd, 'new folder/down.bin')).equals(bytes));
  writeFileSync(join(cli.cwd, 'page.png'), 'an older picture');
  await cli.ok('screenshot', 'page.png');
  assert.equal(readFileSync(join(cli.cwd, 'page.png'), 'latin1').slice(1, 4), 'PNG');
  await cli.ok('close');
}

let shots = 0;

/** `server` is the `command` and `args` that start it, if they are not the command line's own. */
export async function serveMcp(cli, site, server = { command: cli.program, args: ['mcp'] }) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ env: cli.env, cwd: cli.cwd, ...server }), { timeout: 120_000 });
  const call = async (name, given) => {
    const { content, isError } = await client.callTool({ name, arguments: given });
    assert.ok(!isError, content[0].text);
    return content[0].text;
  };
  try {
    await call('open', { url: site.page('<title>Über</title><input aria-label=Fruit>') });
    await call('fill', { target: 'input', text: '林檎' });
    assert.match(await call('snapshot', {}), /Über.*textbox "Fruit".*林檎/s);
    assert.match(await call('screenshot', { path: `shots/${++shots}.png` }), /shots/);
    assert.equal(readFileSync(join(cli.cwd, `shots/${shots}.png`), 'latin1').slice(1, 4), 'PNG');
    const outside = await client.callTool({ name: 'screenshot', arguments: { path: '../outside.png' } });
    assert.match(outside.content[0].text, /out_of_scope/);
    assert.match(await call('run', { script: 'console.log(await page.title(), 6 * 7)' }), /Über 42/);
  } finally {
    await client.close();
  }
  await eventually(async () => (await cli.data('session', 'list')).sessions.length === 0, 'its session to close');
}

/** Each new session makes the host replace its announcement, while the other commands read it. */
export async function eightSessionsAtOnce(cli, site, home) {
  const [{ hostPid }] = announcements(home);
  const fruits = Array.from({ length: 8 }, (_, number) => `林檎 ${number}`);
  const outcomes = await Promise.allSettled(fruits.map((fruit) => fillInForm(cli, site, fruit)));
  assert.deepEqual(
    outcomes.flatMap(({ reason }) => reason?.message ?? []),
    [],
  );
  assert.equal(announcements(home)[0].hostPid, hostPid, 'the host lived through it');
}

export async function outliveHost(base, site, home, kill = (pid) => process.kill(pid, 'SIGKILL')) {
  const cli = base.session('survivor');
  await cli.ok('open', site.page('<title>Kept</title>'));
  const [{ hostPid }] = announcements(home);
  await kill(hostPid);
  await eventually(() => announcements(home)[0].hostPid !== hostPid, 'a new host', 60_000);
  assert.equal(await cli.ok('get', 'title'), 'Kept');
  await cli.ok('close');
}
