import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'node:test';
import { Browser, chromium, quietFlags } from './support/browser.js';
import { Cli } from './support/cli.js';
import { eventually } from './support/eventually.js';
import { Site } from './support/site.js';

const MANIFEST = 'NativeMessagingHosts/org.tabwire.host.json';

/** A user with no display, an awkward home, and a Chromium that stays on loopback. */
function newUser(t) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'tabwire-'));
  const home = join(folder, `Zoë's 林檎 ${'long '.repeat(20)}home`);
  const program = join(folder, 'browser');
  const script = `#!/bin/sh\nexec '${chromium}' ${quietFlags.map((flag) => `'${flag}'`).join(' ')} "$@"\n`;
  fs.writeFileSync(program, script, { mode: 0o755 });
  const env = {
    TABWIRE_HOME: home,
    TABWIRE_BROWSER: program,
    HOME: folder,
    XDG_CONFIG_HOME: '',
    CHROME_CONFIG_HOME: '',
  };
  const cli = new Cli({ ...env, DISPLAY: '', WAYLAND_DISPLAY: '' }, { cwd: folder });
  t.after(async () => {
    await cli.run('launch', '--stop');
    await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
  });
  return { folder, home, cli };
}

async function brokenLinks(cli, ...flags) {
  const { status, stdout } = await cli.run('doctor', '--json', ...flags);
  const broken = JSON.parse(stdout).data.checks.filter((check) => check.status === 'broken');
  assert.equal(status, broken.length ? 1 : 0);
  for (const check of broken) assert.ok(check.remedy, check.finding);
  return broken.map((check) => `${check.link}: ${check.finding}`).join('\n');
}

/** The TCP ports on which any of these processes listens. */
function listeningPorts(pids) {
  const inodes = pids.flatMap((pid) =>
    fs.readdirSync(`/proc/${pid}/fd`).map((fd) => fs.statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false })),
  );
  const sockets = new Set(inodes.filter((file) => file?.isSocket()).map((file) => String(file.ino)));
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(fs.existsSync);
  const rows = tables.flatMap((table) => fs.readFileSync(table, 'utf8').split('\n'));
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((row) => row[3] === '0A' && sockets.has(row[9]));
  return listening.map((row) => row[1]);
}

test('install is predicted by its dry run, safe to repeat, and undone by uninstall', async (t) => {
  const { folder, home, cli } = newUser(t);
  const profile = join(folder, 'profile');
  await cli.fails('setup_failed', 'extension', 'path');
  assert.match((await cli.fails('bad_usage', 'install', '--browser', 'netscape')).hint, /chromium/);
  const install = ['install', '--user-data-dir', 'profile', '--browser', 'edge'];
  const predicted = await cli.data(...install, '--dry-run');
  assert.deepEqual(fs.readdirSync(folder), ['browser']);

  assert.deepEqual((await cli.data(...install)).changes, predicted.changes);
  assert.deepEqual((await cli.data(...install)).changes, []);
  assert.equal(await cli.ok('extension', 'path'), join(home, 'extension'));
  assert.equal(fs.statSync(home).mode & 0o777, 0o700);
  for (const dataDir of [profile, join(folder, '.config/microsoft-edge')]) {
    assert.equal(JSON.parse(fs.readFileSync(join(dataDir, MANIFEST))).path, join(home, 'bin/tabwire'));
  }
  assert.match(await brokenLinks(cli), /^extension: no browser has loaded the extension$/);

  fs.writeFileSync(join(profile, 'Bookmarks'), 'mine');
  await cli.ok('uninstall');
  assert.deepEqual(fs.readdirSync(folder, { recursive: true }).sort(), ['browser', 'profile', 'profile/Bookmarks']);
  assert.equal(await cli.ok('uninstall'), 'nothing is installed');
});

test('while connected, doctor checks every place, --fix mends it, and an upgrade disturbs nothing', async (t) => {
  const browser = new Browser();
  t.after(() => browser.stop());
  await browser.start();
  const { cli, home, profile } = browser;
  const binary = join(home, 'bin/tabwire');
  await cli.ok('open', browser.site.page('<title>Kept</title>'));
  const links = (await cli.data('doctor')).checks.filter((check) => check.status === 'ok').map((check) => check.link);
  for (const link of ['manifest', 'binary', 'extension', 'socket', 'versions', 'round trip']) {
    assert.ok(links.includes(link), link);
  }
  assert.deepEqual((await cli.data('session', 'list')).sessions.length, 1, 'doctor leaves no session behind');

  fs.rmSync(join(profile, MANIFEST));
  fs.chmodSync(binary, 0o644);
  fs.rmSync(join(home, 'extension/background.js'));
  assert.match(
    await brokenLinks(cli),
    /^manifest: .* is missing\nbinary: .* not executable\nextension: background.js .*$/,
  );
  const { hostPid } = browser.host();
  assert.equal(await brokenLinks(cli, '--fix'), '');

  fs.rmSync(binary);
  fs.writeFileSync(binary, 'an older release', { mode: 0o755 });
  const upgrade = await cli.data('install', '--user-data-dir', profile);
  assert.deepEqual(upgrade.changes, [{ action: 'update', place: binary }]);
  assert.equal(await cli.ok('get', 'title'), 'Kept');
  assert.equal(browser.host().hostPid, hostPid);

  fs.rmSync(binary);
  process.kill(hostPid, 'SIGKILL');
  await eventually(async () => /socket: .* runs, but its host does not/.test(await brokenLinks(cli, '--timeout', 1)));
  assert.equal(await brokenLinks(cli, '--fix', '--timeout', 60_000), '');
  assert.equal(await cli.ok('get', 'title'), 'Kept');
});

test('launch connects a profile that keeps its own cookies, allows every site and opens no port', async (t) => {
  const { home, cli } = newUser(t);
  const site = new Site();
  await site.start();
  t.after(() => site.stop());
  const launches = await Promise.all([cli.data('launch', '--headless'), cli.data('launch', '--headless')]);
  assert.deepEqual(launches.map((launch) => launch.state).sort(), ['already_running', 'started']);
  assert.equal(launches[0].profile, 'launched');
  assert.ok(!fs.existsSync(join(home, 'extension/launched.json')), 'the everyday extension is not marked');
  const manifest = fs.readFileSync(join(home, 'profiles/launched/tabwire-launch/extension/manifest.json'));
  assert.match(JSON.parse(manifest).background.service_worker, /^worker-\w{16}\.js$/, 'no older worker is reused');

  const headers = { 'set-cookie': 'visitor=7; Max-Age=3600' };
  await cli.ok('--profile', 'launched', 'open', site.page('<title>Shop</title>', { host: 'shop.test', headers }));
  for (const words of [
    ['pick', 'Which?'],
    ['handoff', 'Sign in'],
    ['tab', 'request', 'Mail'],
  ]) {
    assert.match((await cli.fails('approval_required', ...words)).error, /headless browser has no window/);
  }
  assert.equal(await cli.eval('document.title'), 'Shop');
  assert.match(await cli.ok('cookies'), /visitor/);
  const [announcement] = fs.readdirSync(join(home, 'run')).filter((name) => name.endsWith('.json'));
  const { hostPid, browserPid } = JSON.parse(fs.readFileSync(join(home, 'run', announcement)));
  const keeperPid = fs.readFileSync(`/proc/${browserPid}/status`, 'utf8').match(/PPid:\s*(\d+)/)[1];
  assert.deepEqual(listeningPorts([hostPid, browserPid, keeperPid]), []);
  assert.notDeepEqual(listeningPorts([process.pid]), [], 'the check sees a port where there is one');

  assert.equal((await cli.data('launch', '--stop')).state, 'stopped');
  assert.equal((await cli.data('launch', '--stop')).state, 'not_running');
  await eventually(() => cli.fails('not_connected', 'status'));
  await cli.ok('launch', '--headless');
  await cli.ok('open', site.page('again', { host: 'shop.test', path: '/again' }));
  assert.equal(site.requests.find(({ url }) => url === '/again').headers.cookie, 'visitor=7');
});

test('launch refuses a profile that it did not make, and says why a browser does not start', async (t) => {
  const { folder, cli } = newUser(t);
  const everyday = join(folder, 'everyday');
  fs.mkdirSync(join(everyday, 'Default'), { recursive: true });
  assert.equal((await cli.fails('out_of_scope', 'launch', '--headless', '--profile-dir', everyday)).status, 4);
  assert.deepEqual(fs.readdirSync(everyday), ['Default']);
  assert.match((await cli.fails('setup_failed', 'launch')).hint, /--headless/);

  fs.writeFileSync(join(folder, 'browser'), '#!/bin/sh\necho "libnss3.so is missing" >&2\nexit 1\n');
  assert.match((await cli.fails('setup_failed', 'launch', '--headless')).hint, /libnss3.so is missing/);
  fs.rmSync(join(folder, 'browser'));
  assert.match((await cli.fails('setup_failed', 'launch', '--headless')).error, /Could not start/);
});

test('demo fills in its form without a display, and installs nothing', async (t) => {
  const { home, cli } = newUser(t);
  const shown = await cli.ok('demo');
  assert.match(shown, /\$ tabwire fill e\d+ 林檎\n/);
  assert.match(shown, /\$ tabwire get title\nOrdered 3 crates of 林檎\n/);
  assert.equal(fs.readFileSync(join(home, 'output/demo.png'), 'latin1').slice(1, 4), 'PNG');
  assert.deepEqual(fs.readdirSync(home), ['output']);
});

test('completions, the man page and the reference know every command', async (t) => {
  const { cli } = newUser(t);
  const script = await cli.ok('completions', 'bash');
  const complete = (...words) => {
    const ask = `COMP_WORDS=(tabwire ${words.join(' ')}); COMP_CWORD=${words.length}`;
    const input = `${script}\n${ask}; _tabwire tabwire ${words.at(-1)} ${words.at(-2) ?? 'tabwire'}; echo "\${COMPREPLY[@]}"`;
    return execFileSync('bash', { input, encoding: 'utf8' }).trim();
  };
  assert.equal(complete('unin'), 'uninstall');
  assert.equal(complete('get', 'tit'), 'title');
  assert.equal(complete('tab', 'new', '--sess'), '--session');
  for (const shell of ['zsh', 'fish', 'powershell']) assert.match(await cli.ok('completions', shell), /dry-run/);

  const [help, markdown, man] = await Promise.all([
    cli.ok('--help'),
    cli.ok('manual', 'markdown'),
    cli.ok('manual', 'man'),
  ]);
  const names = [...markdown.matchAll(/^### (.+)$/gm)].map(([, name]) => name);
  assert.ok(names.includes('extension path') && !names.includes('keep-browser'));
  for (const name of names) {
    assert.ok(help.includes(`\n  ${name}`), name);
    assert.ok(man.replaceAll('\\-', '-').includes(`\\fBtabwire ${name}`), name);
  }
});
