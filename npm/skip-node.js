// Puts the binary in the launcher's place, so that no command waits for Node to start.
// It runs before npm links the command, because on Windows npm writes shims from the file's first line.

const { copyFileSync, constants, renameSync } = require('node:fs');
const { join } = require('node:path');
const { findBinary } = require('./binary.js');

// Other package managers may hand the file to Node whatever it holds.
if (process.env.npm_config_user_agent?.startsWith('npm/')) {
  const launcher = join(__dirname, 'bin', 'tabwire.exe');
  try {
    copyFileSync(findBinary(), `${launcher}.new`, constants.COPYFILE_FICLONE);
    renameSync(`${launcher}.new`, launcher);
  } catch {
    // The launcher stays, and says what is wrong if anything is.
  }
}
