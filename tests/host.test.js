// The host alone, with this test in the browser's place.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test, { after, before } from 'node:test';
import { Cli } from './support/cli.js';
import { eventually } from './support/eventually.js';
import { announcements } from './support/everyday.js';

const folder = fs.mkdtempSync(join(tmpdir(), 'tabwire-'));
const home = join(folder, 'home');
const cli = new Cli({ TABWIRE_HOME: home, HOME: folder });
before(() => cli.ok('install', '--user-data-dir', join(folder, 'profile')));
after(() => fs.rmSync(folder, { recursive: true }));

/** Starts a host under a shell, which it takes for its browser. */
async function startBrowser(t, profileId) {
  const shell = spawn('sh', ['-c', '"$0" chrome-extension://id/; exit', join(home, 'bin/tabwire')]);
  const exited = once(shell, 'exit');
  const greet = (sessions) => {
    const hello = { protocol: 1, extensionVersion: '1', profileId, profileName: 'Work', browser: 'Test', sessions };
    const json = Buffer.from(JSON.stringify({ hello }));
    shell.stdin.write(Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), json]));
  };
  const quit = () => shell.stdin.end() && exited;
  t.after(quit);
  greet([]);
  await once(shell.stdout, 'data');
  const announced = () => announcements(home).find(({ browserPid }) => browserPid === shell.pid);
  return { greet, quit, announced, socket: announced().socket, file: join(home, `run/${profileId}-${shell.pid}.json`) };
}

test("a profile's socket keeps its name from start to start, and a copy of the profile gets another", async (t) => {
  const first = await startBrowser(t, 'aaaa1111');
  const copy = await startBrowser(t, 'aaaa1111');
  assert.notEqual(copy.socket, first.socket);
  await first.quit();
  assert.equal((await startBrowser(t, 'aaaa1111')).socket, first.socket);
  assert.equal((await cli.data('profiles')).profiles.length, 2);
});

test('a host that cannot replace its announcement serves on, and replaces it once it can', async (t) => {
  const { greet, announced, file, socket } = await startBrowser(t, 'bbbb2222');
  const earlier = fs.readFileSync(file);
  fs.rmSync(file);
  fs.mkdirSync(file);
  const watcher = fs.watch(join(home, 'run'));
  t.after(() => watcher.close());
  const drafts = new Set();
  watcher.on('change', (_, name) => name.startsWith('.tmp') && drafts.add(name));
  greet(['one']);
  greet(['one', 'two']);
  await eventually(() => drafts.size >= 3, 'a second try');

  fs.writeFileSync(join(home, 'run/stand-in.json'), earlier);
  assert.equal((await cli.data('profiles')).profiles[0].id, 'bbbb2222');
  fs.rmSync(join(home, 'run/stand-in.json'));
  fs.rmdirSync(file);
  await eventually(() => announced().sessions.length === 2, 'the new announcement');
  assert.equal(announced().socket, socket);
});
