// Runs the real binary.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const binary = process.env.TABWIRE_BIN ?? fileURLToPath(new URL('../../target/debug/tabwire', import.meta.url));

/** The environment without anything that would choose a session, a profile or a home. */
const neutralEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(TABWIRE_|CLAUDE_|CODEX_)/.test(name)),
);

export class Cli {
  constructor(env, { cwd, input, program = binary } = {}) {
    this.program = program;
    this.env = { ...neutralEnv, ...env };
    this.cwd = cwd;
    this.input = input;
  }

  /** The same, with more variables, another folder, or text on stdin. */
  with({ env, cwd = this.cwd, input }) {
    return new Cli({ ...this.env, ...env }, { cwd, input, program: this.program });
  }

  session(name) {
    return this.with({ env: { TABWIRE_SESSION: name } });
  }

  spawn(...args) {
    return spawn(this.program, args.map(String), { env: this.env, cwd: this.cwd });
  }

  /** Resolves to `{status, stdout, stderr}`, however the command ends. */
  run(...args) {
    const child = this.spawn(...args);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(this.input);
    return new Promise((resolve, reject) =>
      child.on('error', reject).on('close', (status) => resolve({ status, ...output })),
    );
  }

  /** What a command that must succeed printed. */
  async ok(...args) {
    const { status, stdout, stderr } = await this.run(...args);
    assert.equal(status, 0, `tabwire ${args.join(' ').slice(0, 200)}\n${stderr}${stdout}`);
    return stdout.trimEnd();
  }

  /** The `data` of a command that must succeed. */
  async data(...args) {
    return JSON.parse(await this.ok('--json', ...args)).data;
  }

  /** The JSON reply, with its exit `status`, of a command that must fail with `code`. */
  async fails(code, ...args) {
    const { status, stdout } = await this.run('--json', ...args);
    const reply = JSON.parse(stdout);
    assert.equal(reply.code, code, `tabwire ${args.join(' ').slice(0, 200)}\n${stdout}`);
    assert.notEqual(status, 0);
    return { ...reply, status };
  }

  async eval(js) {
    return (await this.data('eval', '--', js)).result;
  }

  /** Takes a snapshot, and returns a function from a control's name (and role) to its ref. */
  async refs() {
    const { refs, snapshot } = await this.data('snapshot', '--full');
    return (name, role) => {
      const found = Object.entries(refs).find(([, ref]) => ref.name === name && (!role || ref.role === role));
      assert.ok(found, `no ref is named ${name} in\n${snapshot}`);
      return found[0];
    };
  }
}
