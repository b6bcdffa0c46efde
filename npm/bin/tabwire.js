#!/usr/bin/env node
// Starts the binary, where skip-node.js has not put it in this file's place.
// It is packed as tabwire.exe on every system, since Windows runs the binary only under such a name.

const { spawn } = require('node:child_process');
const { findBinary } = require('../binary.js');

/** @param {unknown} error */
function fail(error) {
  console.error(`setup_failed: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}

try {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' }).on('error', fail);
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // A Windows console tells the child itself, and `kill` there would leave it no time to close its session.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  child.on('exit', (status, signal) => {
    process.exitCode = status ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
} catch (error) {
  fail(error);
}
