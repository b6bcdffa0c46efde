import assert from 'node:assert/strict';

/**
 * The reply of a command that waits out its time at an obstacle. A short timeout keeps the test quick; where a busy
 * machine does not even reach the obstacle in that time, the command runs again with a longer one.
 */
export async function stoppedBy(cli, code, ...args) {
  for (const timeout of [300, 1500]) {
    const reply = JSON.parse((await cli.run('--json', '--timeout', timeout, ...args)).stdout);
    assert.equal(reply.success, false, args.join(' '));
    if (reply.code === code) return reply;
  }
  return cli.fails(code, '--timeout', 10_000, ...args);
}
