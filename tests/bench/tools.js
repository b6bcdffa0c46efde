// The two command lines under test, behind one interface.

import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, quietFlags } from '../support/browser.js';
import { Cli } from '../support/cli.js';

// On Node 20 a plain install picks a much older release, so the package is fetched by its version.
const PEER = 'agent-browser@0.41.2';

/** `run` times one whole command, from spawn to exit, and throws where it fails. */
export function wrap(name, cli) {
  const run = async (...args) => {
    const started = performance.now();
    const text = await cli.ok(...args);
    return { ms: performance.now() - started, text, bytes: Buffer.byteLength(text) };
  };
  return { name, cli, run };
}

export async function startPeer(home) {
  const folder = fileURLToPath(new URL(`../../target/${PEER}`, import.meta.url));
  const program = join(folder, `package/bin/agent-browser-${process.platform}-${process.arch}`);
  if (!existsSync(program)) {
    mkdirSync(folder, { recursive: true });
    const archive = execFileSync('npm', ['pack', '--silent', PEER], { cwd: folder, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', archive], { cwd: folder });
    chmodSync(program, 0o755);
  }
  const env = {
    HOME: home,
    AGENT_BROWSER_EXECUTABLE_PATH: execFileSync('which', [chromium], { encoding: 'utf8' }).trim(),
    AGENT_BROWSER_ARGS: quietFlags.join('\n'),
  };
  const peer = wrap('agent-browser', new Cli(env, { cwd: home, program }));
  await peer.run('open', 'about:blank');
  return peer;
}
