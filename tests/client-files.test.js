// What the command line reads and writes, with no browser.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test, { after } from 'node:test';
import { binary, Cli } from './support/cli.js';

const folder = mkdtempSync(join(tmpdir(), 'tabwire-'));
after(() => rmSync(folder, { recursive: true }));
const cli = new Cli({ TABWIRE_HOME: join(folder, 'home') }, { cwd: folder });
const PRINTERS = [
  ['session'],
  ['session', '--json'],
  ['--help'],
  ['batch', 'session'],
  ['run', '-e', 'console.log(1)'],
];

test('output that cannot be written is an error, unless its reader has left', async () => {
  for (const words of PRINTERS) {
    const full = spawnSync(binary, words, { env: cli.env, stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] });
    assert.equal(full.status, 1, words.join(' '));
    assert.match(String(full.stderr), /^file_error: .*could not be written/);

    const unread = spawn(binary, words, { env: cli.env });
    unread.stdout.destroy();
    assert.deepEqual(await Promise.all([unread.stderr.toArray(), once(unread, 'exit')]), [[], [0, null]]);
  }
});

test('a script and a batch are read as PowerShell saves them', async () => {
  const saved = (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  writeFileSync(join(folder, 'script.js'), saved('return "林檎"'));
  assert.equal((await cli.data('run', 'script.js')).result, '林檎');
  assert.equal(await cli.with({ input: saved('session --session 林檎') }).ok('batch'), '1. session: 林檎');
});

test('a file of the wrong kind is refused by its cause', async () => {
  writeFileSync(join(folder, 'notes.md'), '# Shopping\n- milk\n');
  assert.match((await cli.fails('file_error', 'diff', 'snapshot', '-b', 'notes.md')).error, /as a snapshot does/);
  writeFileSync(join(folder, 'state.json'), '{"cookies": [{"name": "a", "value": 1, "domain": "a.test"}]}');
  assert.match(
    (await cli.fails('file_error', 'state', 'load', 'state.json')).error,
    /`cookies\[0].value` must be a string/,
  );
});

test('session new gives a name that is usable and not given twice', async () => {
  const [first, second] = [await cli.ok('session', 'new'), await cli.ok('session', 'new')];
  assert.notEqual(first, second);
  assert.equal(await cli.ok('session', '--session', first), first);
});
