// tabwire.exe under Wine, as the command line and as the host of Linux's Chromium. `cargo xtask test windows` runs this.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import test, { after, before } from 'node:test';
import { Browser } from '../support/browser.js';
import { Cli } from '../support/cli.js';
import { Controls } from '../support/controls.js';
import { eventually } from '../support/eventually.js';
import * as everyday from '../support/everyday.js';

const { TABWIRE_EXE, WINEPREFIX } = process.env;
assert.ok(TABWIRE_EXE && WINEPREFIX, 'run `cargo xtask test windows`');
const KEY = String.raw`HKCU\Software\Chromium\NativeMessagingHosts\org.tabwire.host`;

const toWindows = (path) => `Z:${path.replaceAll('/', '\\')}`;
const toLinux = (path) => path.slice('Z:'.length).replaceAll('\\', '/');
const registered = () => spawnSync('wine', ['reg', 'query', KEY], { encoding: 'utf8' }).stdout.match(/Z:.*json/)?.[0];

function writeStarter(path, exe) {
  fs.writeFileSync(path, `#!/bin/sh\nLC_ALL=C.UTF-8 exec wine '${exe}' "$@"\n`, { mode: 0o755 });
  return path;
}

class WineBrowser extends Browser {
  constructor() {
    super({ home: 'my home' });
    const program = writeStarter(join(this.folder, 'tabwire'), TABWIRE_EXE);
    this.cli = new Cli({ TABWIRE_HOME: toWindows(this.home) }, { cwd: this.folder, program });
  }

  /** Finds the host as Chrome does on Windows, through the registry, and tells this Chromium how to start it. */
  launch() {
    const manifest = JSON.parse(fs.readFileSync(toLinux(registered())));
    manifest.path = writeStarter(join(this.folder, 'host'), manifest.path);
    const hosts = join(this.profile, 'NativeMessagingHosts');
    fs.mkdirSync(hosts, { recursive: true });
    fs.writeFileSync(join(hosts, `${manifest.name}.json`), JSON.stringify(manifest));
    return super.launch();
  }

  /** Wine gives a process with a Linux parent no parent's pid. */
  host() {
    return everyday.announcements(this.home)[0];
  }
}

const browser = new WineBrowser();
const { cli, site, home } = browser;
const installed = join(home, 'bin/tabwire.exe');
before(() => browser.start());
after(() => browser.stop());

test('install registers a host that answers on a named pipe', async () => {
  assert.match(browser.host().socket, /^\\\\\.\\pipe\\tabwire-/);
  const { checks } = await cli.data('doctor');
  const passed = checks.filter((check) => check.status === 'ok').map((check) => check.link);
  assert.deepEqual(passed, ['manifest', 'binary', 'extension', 'socket', 'versions', 'round trip']);
});

test("the agent fills in a form with the user's cookie", async () => {
  const own = await browser.user.openTab(site.page('Signed in', { headers: { 'set-cookie': 'login=yes' } }));
  assert.equal((await everyday.fillInForm(cli, site)).headers.cookie, 'login=yes');
  assert.equal((await browser.user.tabs()).find((tab) => tab.active).id, own);
});

test('files go up and come down whole', () => everyday.moveFiles(cli, site));

test('the MCP server works', () => everyday.serveMcp(cli, site));

test("a secret comes from the user's command, through cmd.exe", async (t) => {
  const file = join(browser.folder, 'my secret.txt');
  fs.writeFileSync(file, 'tr0ub4dor\r\nnotes\r\n');
  await new Controls(browser).on('options', async (page) => {
    await page.fill('Name of the secret', 'bank');
    await page.fill('Command that prints it', `type "${toWindows(file)}"`);
    await page.submit('Sites that may get it', 'localhost');
  });
  const session = await browser.open(t, '<form method=post action=/in><input type=password name=word></form>');
  await session.ok('fill', 'input', '--secret', 'bank');
  await session.ok('press', 'Enter');
  assert.equal(String(site.requests.find(({ url }) => url === '/in').body), 'word=tr0ub4dor');
});

test('eight sessions work at once, four times over', async () => {
  for (let burst = 0; burst < 4; burst++) await everyday.eightSessionsAtOnce(cli, site, home);
});

test('a session outlives a killed host', () =>
  everyday.outliveHost(cli, site, home, (pid) => execFileSync('wine', ['taskkill', '/F', '/PID', String(pid)])));

test('an upgrade replaces the program of a running host, and uninstall does not forget either copy', async () => {
  const newer = join(browser.folder, 'newer.exe');
  fs.writeFileSync(newer, Buffer.concat([fs.readFileSync(TABWIRE_EXE), Buffer.from('newer')]));
  const upgrade = new Cli(cli.env, { program: writeStarter(join(browser.folder, 'newer'), newer) });
  const { hostPid } = browser.host();
  await upgrade.ok('install');
  assert.ok(fs.readFileSync(installed).equals(fs.readFileSync(newer)));
  await everyday.fillInForm(cli, site);
  assert.equal(browser.host().hostPid, hostPid);

  const { running } = await cli.data('uninstall');
  assert.deepEqual(running.map(toLinux), [join(home, 'bin/tabwire.0.old')]);
  assert.equal(registered(), undefined);
  await browser.quit();
  await eventually(async () => (await cli.data('uninstall')).running.length === 0, 'the host to exit');
  assert.deepEqual(fs.readdirSync(home), ['audit']);
});
