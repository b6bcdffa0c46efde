// `tabwire install` on a terminal, with a browser that does not have the extension yet.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import test, { after, before } from 'node:test';
import { Browser, chromium, quietFlags } from './support/browser.js';
import { binary } from './support/cli.js';
import { eventually } from './support/eventually.js';

class BareBrowser extends Browser {
  host() {
    return true;
  }
}

const browser = new BareBrowser({
  home: '.tabwire',
  flags: ['--load-extension=', '--enable-unsafe-extension-debugging'],
});
const { cli, folder, home, profile } = browser;
const at = (name) => join(folder, name);
const read = (name) => fs.readFileSync(at(name), 'utf8');

function write(name, text, mode) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text, { mode });
}

before(async () => {
  await Promise.all([browser.display.start(), cli.ok('install', '--user-data-dir', profile)]);
  await browser.launch();
  write('browser', `#!/bin/sh\nexec '${chromium}' '${quietFlags.join("' '")}' "$@"\n`, 0o755);
  fs.mkdirSync(at('bin'));
  fs.symlinkSync(binary, at('bin/tabwire'));
});
after(() => browser.stop());

function installOnTerminal(t, flags = '', display = browser.display.name) {
  const env = {
    ...cli.env,
    CI: '',
    PATH: `${at('bin')}:${process.env.PATH}`,
    DISPLAY: display,
    WAYLAND_DISPLAY: '',
    TABWIRE_BROWSER: at('browser'),
  };
  const child = spawn('script', ['-qec', `tabwire install --user-data-dir profile ${flags}`, '/dev/null'], {
    env,
    cwd: folder,
  });
  t.after(() => child.kill());
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const shows = (pattern) =>
    eventually(() => screen.match(pattern)).catch(() => assert.fail(`no ${pattern} in\n${screen}`));
  return {
    shows,
    answer: async (pattern, line) => (await shows(pattern)) && child.stdin.write(`${line}\n`),
    end: async () => {
      assert.deepEqual(await closed, [0, null], screen);
      return screen;
    },
  };
}

test('--no-prompt asks nothing and leaves no link', async (t) => {
  assert.match(await installOnTerminal(t, '--no-prompt').end(), /check with `tabwire status`/);
  assert.ok(!fs.existsSync(at('tabwire-extension')));
});

test('with no display it opens nothing, and Enter ends the wait', async (t) => {
  const terminal = installOnTerminal(t, '', '');
  await terminal.answer(/Press Enter to skip/, '');
  const screen = await terminal.end();
  assert.match(screen, /Once the extension is loaded/);
  assert.doesNotMatch(screen, /browser is opening/);
});

test('it shows the steps and a visible folder, waits, and sets up the agents that the user chooses', async (t) => {
  const gemini = '\uFEFF{\r\n  // mine\r\n  "mcpServers": {\r\n    "other": { "command": "x" }\r\n  }\r\n}\r\n';
  fs.mkdirSync(at('.claude'));
  write('.claude.json', '{ "token": "secret" }', 0o600);
  write('.codex/config.toml', 'model = "mine"\n');
  write('.cursor/mcp.json', '{ "damaged": ');
  write('dotfiles/gemini.json', gemini);
  fs.mkdirSync(at('.gemini'));
  fs.symlinkSync(at('dotfiles/gemini.json'), at('.gemini/settings.json'));

  const terminal = installOnTerminal(t);
  const [, named] = await terminal.shows(/and choose (.*)\r\n.*Waiting for the extension/s);
  const path = named.split('\r')[0];
  assert.equal(path, at('tabwire-extension'));
  const codes = `[...document.querySelectorAll('code')].map((code) => code.textContent).join()`;
  await eventually(async () => (await browser.user.inPage('file://', codes)) === `chrome://extensions,${path}`);
  await browser.user.send('Extensions.loadUnpacked', { path });
  await terminal.shows(/Connected: Chrom/);
  await terminal.answer(/MCP server to .*\.claude\.json\?/, 'y');
  await terminal.answer(/skill .*\.claude\/skills\?/, 'yes');
  await terminal.answer(/MCP server to .*config\.toml\?/, 'Y');
  await terminal.answer(/skill .*\.agents\/skills\?/, '');
  await terminal.answer(/mcp\.json was left as it is.*MCP server to .*settings\.json\?/s, 'y');
  assert.match(await terminal.end(), /Ready/);

  const entry = { command: join(home, 'bin/tabwire'), args: ['mcp'] };
  assert.deepEqual(JSON.parse(read('.claude.json')), { token: 'secret', mcpServers: { tabwire: entry } });
  assert.equal(fs.statSync(at('.claude.json')).mode & 0o777, 0o600);
  assert.match(read('.claude/skills/tabwire/SKILL.md'), /tabwire skills get core/);
  assert.ok(read('.codex/config.toml').includes(`[mcp_servers.tabwire]\ncommand = "${entry.command}"`));
  assert.ok(!fs.existsSync(at('.agents')));
  assert.equal(read('.cursor/mcp.json'), '{ "damaged": ');
  assert.ok(read('dotfiles/gemini.json').includes(entry.command));
  await cli.ok('status');

  await cli.ok('uninstall');
  assert.equal(read('.codex/config.toml'), 'model = "mine"\n');
  assert.equal(read('dotfiles/gemini.json'), gemini);
  assert.ok(!read('.claude.json').includes('tabwire'));
  assert.equal(fs.lstatSync(path, { throwIfNoEntry: false }), undefined);
});
