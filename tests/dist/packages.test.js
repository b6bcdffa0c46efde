// The files that `cargo xtask dist` packs, installed outside the checkout with no network. It runs on every system.

import assert from 'node:assert/strict';
import { exec, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import test, { after, before } from 'node:test';
import { promisify } from 'node:util';
import { chromium, quietFlags } from '../support/browser.js';
import { Cli } from '../support/cli.js';
import * as everyday from '../support/everyday.js';
import { Site } from '../support/site.js';

const isWindows = process.platform === 'win32';
const dist = resolve(process.env.TABWIRE_DIST ?? 'target/dist');
const packed = fs.readdirSync(join(dist, 'npm'));
const [mainFile, version] = packed.map((name) => name.match(/^tabwire-(\d.*)\.tgz$/)).find(Boolean);
const platform = `tabwire-${process.platform}-${process.arch}`;
const files = [mainFile, `${platform}-${version}.tgz`].map((name) => join(dist, 'npm', name));

const folder = fs.mkdtempSync(join(tmpdir(), 'tabwire-'));
const home = join(folder, 'home');
const site = new Site();
const env = {
  TABWIRE_HOME: home,
  npm_config_cache: join(folder, 'cache'),
  npm_config_userconfig: join(folder, 'npmrc'),
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};
const shell = async (line) => (await promisify(exec)(line, { cwd: folder, env: new Cli(env).env })).stdout.trim();
const quoted = (paths) => paths.map((path) => `"${path}"`).join(' ');

/** Resolves to the command that npm links, and the file behind it. */
async function installGlobally(name, flags, packages = files) {
  const prefix = join(folder, name);
  await shell(`npm install --global --offline --prefix "${prefix}" ${flags} ${quoted(packages)}`);
  return {
    command: join(prefix, isWindows ? 'tabwire.cmd' : 'bin/tabwire'),
    file: join(prefix, isWindows ? '' : 'lib', 'node_modules/tabwire/bin/tabwire.exe'),
  };
}

const isScript = (file) => fs.readFileSync(file, 'latin1').startsWith('#!');

let direct;
let cli;

before(async () => {
  await site.start();
  // Whatever npm asks for, it asks this test.
  env.npm_config_registry = site.url('/', '127.0.0.1');
  if (!isWindows) {
    env.TABWIRE_BROWSER = join(folder, 'browser');
    const line = quoted([chromium, ...quietFlags, '--use-mock-keychain']);
    fs.writeFileSync(env.TABWIRE_BROWSER, `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
  }
  direct = await installGlobally('direct', '');
  cli = new Cli(env, { cwd: folder, program: direct.file });
  await cli.ok('launch', '--headless');
});

after(async () => {
  await cli?.run('launch', '--stop');
  await cli?.run('uninstall');
  site.stop();
  await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
});

test('where scripts may run, the command is the binary itself, and does the main job', async () => {
  assert.deepEqual(site.requests, [], 'nothing was downloaded');
  assert.ok(!isScript(direct.file));
  assert.equal(await shell(`"${direct.command}" --version`), `tabwire ${version}`);
  await everyday.fillInForm(cli, site);
});

test('with --ignore-scripts, a launcher passes on arguments, input, the exit status and signals', async () => {
  const { command, file } = await installGlobally('launcher', '--ignore-scripts');
  assert.ok(isScript(file));
  assert.equal(await shell(`"${command}" --version`), `tabwire ${version}`);
  await assert.rejects(shell(`"${command}" clack`), { code: 2 });
  await everyday.serveMcp(cli, site, { command, args: ['mcp'] });
  // Windows has no such signal.
  if (isWindows) return;
  await everyday.fillInForm(new Cli(env, { program: command }), site, `"a" 'b' $c 林檎`);
  const pipe = spawn(command, ['pipe'], { env: cli.env });
  await once(pipe.stdout, 'data');
  pipe.kill('SIGTERM');
  // Its output closes only once the binary has ended too.
  assert.deepEqual(await once(pipe, 'close'), [null, 'SIGTERM']);
});

test("without the platform's package, the command says what is missing", async () => {
  const { command } = await installGlobally('bare', '', [files[0]]);
  await assert.rejects(shell(`"${command}" --version`), { code: 1, stderr: new RegExp(`${platform}.* is missing`) });
});

test("`npx tabwire mcp` takes this platform's package from a registry, and no other", async () => {
  const manifest = JSON.parse(fs.readFileSync(join(direct.file, '../../package.json')));
  const publish = (published, file) => {
    const { name } = published;
    const send = (_, response) => fs.createReadStream(file).pipe(response);
    const versions = { [version]: { ...published, dist: { tarball: site.route(`/${name}.tgz`, send, '127.0.0.1') } } };
    site.route(`/${name}`, (_, response) =>
      response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions })),
    );
  };
  publish(manifest, files[0]);
  for (const name of Object.keys(manifest.optionalDependencies)) {
    const [, os, cpu] = name.split('-');
    publish({ name, version, os: [os], cpu: [cpu] }, files[1]);
  }
  await everyday.serveMcp(cli, site, { command: 'npx', args: ['--yes', 'tabwire', 'mcp'] });
  const fetched = site.requests.map(({ url }) => url).filter((url) => url.endsWith('.tgz'));
  assert.deepEqual([...new Set(fetched)].sort(), [`/${platform}.tgz`, '/tabwire.tgz']);
});

test('files go up and come down whole', () => everyday.moveFiles(cli, site));

test('eight sessions work at once', () => everyday.eightSessionsAtOnce(cli, site, home));

test('a session outlives a killed host', () => everyday.outliveHost(cli, site, home));

test('every archive has its checksum', () => {
  const archives = fs.readdirSync(dist).filter((name) => /\.(zip|tar\.gz)$/.test(name));
  const digest = (name) =>
    createHash('sha256')
      .update(fs.readFileSync(join(dist, name)))
      .digest('hex');
  assert.ok(archives.length >= 2);
  assert.deepEqual(
    fs.readFileSync(join(dist, 'SHA256SUMS'), 'utf8').trim().split('\n').sort(),
    archives.map((name) => `${digest(name)}  ${name}`).sort(),
  );
});
