// Preloaded into the program: while the file that FULL_DISK names exists, nothing can be written to the files
// whose paths hold its text. With the text `nearly`, the disk only says that little is free.
const fs = require('node:fs');

const { openSync, writeSync } = fs;
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, String(path));
  return descriptor;
};

fs.writeSync = (descriptor, ...rest) => {
  const path = paths.get(descriptor);
  const flag = process.env.FULL_DISK;
  if (path && fs.existsSync(flag) && path.includes(fs.readFileSync(flag, 'utf8')))
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  return writeSync(descriptor, ...rest);
};

const { statfsSync } = fs;
fs.statfsSync = (path) => {
  const flag = process.env.FULL_DISK;
  const isNearlyFull = fs.existsSync(flag) && fs.readFileSync(flag, 'utf8') === 'nearly';
  return Object.assign(statfsSync(path), isNearlyFull && { bavail: 100 });
};
require('node:module').syncBuiltinESMExports();
