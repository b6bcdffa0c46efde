// Finds the binary, which the package manager brought in this platform's package.

const { optionalDependencies, version } = require('./package.json');

/** Throws an error that says what to do. */
exports.findBinary = () => {
  const isWindows = process.platform === 'win32';
  // Windows on Arm runs x64 programs.
  const platform = isWindows ? 'win32-x64' : `${process.platform}-${process.arch}`;
  const name = `tabwire-${platform}`;
  if (!(name in optionalDependencies)) {
    throw new Error(`There is no tabwire binary for ${platform}. Build it from source with cargo.`);
  }
  const remedy = 'Install tabwire again, with its optional dependencies (--include=optional).';
  let found;
  try {
    found = require(`${name}/package.json`).version;
  } catch {
    throw new Error(`The package ${name}, which holds the binary, is missing. ${remedy}`);
  }
  if (found !== version) throw new Error(`The package ${name} is version ${found}, not ${version}. ${remedy}`);
  return require.resolve(`${name}/tabwire${isWindows ? '.exe' : ''}`);
};
