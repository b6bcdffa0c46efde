// An agent with a home and a folder of its own reaches the browser through a child process.

import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';

const browser = sharedBrowser();
const far = join(browser.folder, 'far');
const near = join(browser.folder, 'near');
for (const folder of [far, near]) mkdirSync(folder);

const via = (cli, command) => cli.with({ cwd: near, env: { TABWIRE_HOME: join(near, 'home'), TABWIRE_VIA: command } });
/** Like a login shell, it prints something first and starts in another folder. */
const pipe = (flags = '', home = browser.home) =>
  `sh -c 'echo Welcome; cd "${far}"; TABWIRE_HOME="${home}" exec "${binary}" pipe ${flags}'`;

test('commands, scripts and their state go through the pipe', async (t) => {
  const local = browser.sessionFor(t);
  const cli = via(local, pipe());
  await cli.ok('status');
  assert.equal((await cli.data('profiles')).profiles.length, 1);
  await cli.ok('open', browser.site.page('<title>Far</title>'));
  assert.equal(await local.ok('get', 'title'), 'Far');
  await cli.ok('run', '-e', 'state.title = (await tabwire.get.title()).title');
  assert.equal(await cli.ok('run', '-e', 'return state.title'), 'Far');
  const big = '林x'.repeat(300_000);
  assert.ok((await cli.with({ input: JSON.stringify(big) }).data('eval', '--stdin')).result === big);
});

test("uploads, downloads and screenshots are the agent's files", async (t) => {
  const file = browser.site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=r.txt' }).end('figures'),
  );
  const cli = via(await browser.open(t, `<input type=file><a href="${file}">Report</a>`), pipe());
  writeFileSync(join(near, 'up.txt'), 'from the agent');
  await cli.ok('upload', 'input', 'up.txt');
  assert.equal(await cli.eval('document.querySelector("input").files[0].text()'), 'from the agent');
  await cli.ok('download', 'a', 'down.txt');
  assert.equal(readFileSync(join(near, 'down.txt'), 'utf8'), 'figures');
  await cli.ok('screenshot', 'shot.png');
  assert.equal(readFileSync(join(near, 'shot.png')).toString('latin1', 1, 4), 'PNG');
  assert.deepEqual(readdirSync(far), []);
});

test('limits given to the pipe bind what comes through it', async (t) => {
  const cli = via(await browser.open(t, '<title>Kept</title>'), pipe('--read-only'));
  await cli.fails('out_of_scope', 'eval', 'document.title = "changed"');
  assert.equal(await cli.ok('get', 'title'), 'Kept');

  const pinned = browser.sessionFor(t);
  const held = via(browser.sessionFor(t), pipe(`--session ${pinned.env.TABWIRE_SESSION} --allowed-domains localhost`));
  await held.ok('open', browser.site.page('<title>Pinned</title>'));
  assert.equal(await pinned.ok('get', 'title'), 'Pinned');
  const outside = browser.site.page('', { host: 'other.localhost' });
  await held.fails('out_of_scope', 'open', outside, '--allowed-domains', 'localhost,other.localhost');

  await via(pinned, pipe(`--session ${browser.sessionFor(t).env.TABWIRE_SESSION}`)).ok('close', '--all');
  assert.equal(await pinned.ok('get', 'title'), 'Pinned');
});

test('a way that fails says how', async () => {
  for (const [command, words, ...flags] of [
    ['no-such-program pipe', /could not start "no-such-program"/],
    [`sh -c 'echo Permission denied >&2; exit 255'`, /255.*Permission denied/],
    ['yes', /printed something other/],
    ['sleep 600', /did not answer within 200 ms/, '--timeout', 200],
    [pipe('', join(near, 'empty')), /No browser is connected/],
  ]) {
    const { error, status } = await via(browser.cli, command).fails('not_connected', 'status', ...flags);
    assert.match(error, words);
    assert.equal(status, 3);
  }
  await via(browser.cli, 'ssh "laptop').fails('bad_usage', 'status');
  const { status, stderr } = await browser.cli.with({ input: 'hello\n' }).run('pipe');
  assert.equal(status, 2);
  assert.match(stderr, /TABWIRE_VIA/);
});
