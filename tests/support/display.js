// A virtual screen with a window manager, so that focus is real.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { eventually } from './eventually.js';

export class Display {
  async start() {
    const stdio = ['ignore', 'pipe', 'ignore'];
    // Without -noreset the server restarts when the first probe leaves, and can take the window manager with it.
    this.server = spawn('Xvfb', ['-noreset', '-displayfd', '1', '-screen', '0', '1600x1200x24', '-nolisten', 'tcp'], {
      stdio,
    });
    this.name = `:${String(await once(this.server.stdout, 'data')).trim()}`;
    this.env = { ...process.env, DISPLAY: this.name };
    this.manager = spawn('openbox', [], { env: this.env, stdio: 'ignore' });
    await eventually(() => this.xdotool('get_num_desktops'), 'the window manager');
  }

  /** The user's own keyboard and mouse. */
  async xdotool(...args) {
    return (await promisify(execFile)('xdotool', args.map(String), { env: this.env, timeout: 30_000 })).stdout.trim();
  }

  stop() {
    this.manager?.kill('SIGKILL');
    this.server?.kill();
  }
}
