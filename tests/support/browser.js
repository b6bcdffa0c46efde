// A real, headed Chromium with the installed extension, on a fresh profile.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { Cli } from './cli.js';
import { Controls } from './controls.js';
import { Display } from './display.js';
import { eventually } from './eventually.js';
import { Site } from './site.js';
import { User } from './user.js';

export const chromium = process.env.TABWIRE_BROWSER ?? 'chromium';

export const quietFlags = [
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-gpu',
  '--no-proxy-server',
  '--password-store=basic',
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export class Browser {
  site = new Site();
  display = new Display();

  /** `flags` are Chromium's; `extensions` are more folders to load; `home` is a TABWIRE_HOME, or a name for a new one.
   * With `allowsLocal`, the user has given local servers the level Act and scripts. */
  constructor({ flags = [], extensions = [], home = 'home', allowsLocal = true } = {}) {
    this.allowsLocal = allowsLocal;
    this.folder = mkdtempSync(join(tmpdir(), 'tabwire-'));
    this.home = home.startsWith('/') ? home : join(this.folder, home);
    this.profile = join(this.folder, 'profile');
    this.flags = flags;
    this.extensions = extensions;
    this.cli = new Cli({ TABWIRE_HOME: this.home, HOME: this.folder, XDG_CONFIG_HOME: '' }, { cwd: this.folder });
  }

  async start() {
    await Promise.all([
      this.site.start(),
      this.display.start(),
      this.cli.ok('install', '--user-data-dir', this.profile),
    ]);
    await this.launch();
    if (this.allowsLocal) await new Controls(this).allow('localhost');
  }

  async launch() {
    const extensions = [join(this.home, 'extension'), ...this.extensions];
    const flags = [
      ...quietFlags,
      `--user-data-dir=${this.profile}`,
      `--load-extension=${extensions}`,
      '--remote-debugging-pipe',
      '--window-size=1280,900',
      '--window-position=0,0',
      ...this.flags,
    ];
    const env = { ...this.display.env, HOME: this.folder };
    this.process = spawn(chromium, [...flags, 'about:blank'], {
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    });
    this.exited = once(this.process, 'exit');
    this.user = new User(this.process);
    await eventually(() => this.host(), 'the extension to connect', 40_000);
  }

  /** What this browser's host announced: `hostPid`, `socket`, `profileName` and more. */
  host() {
    const run = join(this.home, 'run');
    return readdirSync(run)
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(readFileSync(join(run, name), 'utf8')))
      .find(({ browserPid }) => browserPid === this.process.pid);
  }

  /** Ends the browser in order, so that it saves its profile. */
  async quit() {
    this.user.send('Browser.close').catch(() => {});
    const timer = setTimeout(() => this.process.kill('SIGKILL'), 10_000);
    await this.exited;
    clearTimeout(timer);
  }

  async stop() {
    this.process?.kill('SIGKILL');
    await this.exited;
    this.display.stop();
    this.site.stop();
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // Chromium's helpers may still be writing; the system clears its temporary folder.
    }
  }

  /** A command line in a new session that closes with test `t`, so that no test leaves anything to the next. */
  sessionFor(t) {
    this.sessions = (this.sessions ?? 0) + 1;
    const cli = this.cli.session(`test-${this.sessions}`);
    t.after(() => cli.run('close', '--timeout', 10_000));
    return cli;
  }

  /** Such a session, on a new page with this HTML. */
  async open(t, html, options) {
    const cli = this.sessionFor(t);
    await cli.ok('open', this.site.page(html, options));
    return cli;
  }
}

/** One browser for all tests of a file. */
export function sharedBrowser(options) {
  const browser = new Browser(options);
  before(() => browser.start());
  after(() => browser.stop());
  // A run that is cut short must leave no browser behind.
  process.once('exit', () => {
    browser.process?.kill('SIGKILL');
    browser.display.stop();
  });
  process.once('SIGTERM', () => process.exit(1));
  return browser;
}
