// Preloaded into the program: while the file that FULL_DISK names exists, nothing can be written to the files
// whose paths hold its text.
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
