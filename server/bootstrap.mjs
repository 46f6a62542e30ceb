// Lets `npm start`, `npm test` and `npm pack` work on a fresh clone: installs and builds when either is out of date.
// Plain JavaScript, because it runs before the compiler is installed. `--build` always compiles.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

function run(command, ...args) {
  const { status } = spawnSync(command, args, {
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** Does `work` unless `stamp` shows that it was done for these same files. */
function refresh(stamp, files, work) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  work();
  writeFileSync(stamp, digest);
}

function installed() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = join('node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  });
}

if (!installed()) {
  console.error('Installing dependencies…');
  // Under `npm install --global`, npm would otherwise pass that setting on.
  run(
    'npm',
    'ci',
    '--global=false',
    '--prefix',
    '.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  );
}

const sources = ['server', 'views', 'migrations']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.tsx?$/.test(file))
  .sort();

if (process.argv.includes('--build')) rmSync('dist/.stamp', { force: true });
refresh('dist/.stamp', ['package-lock.json', 'tsconfig.json', ...sources], () => {
  console.error('Building…');
  rmSync('dist', { recursive: true, force: true });
  for (const project of ['.', 'views/browser']) run('node', 'node_modules/typescript/bin/tsc', '-p', project);
  chmodSync('dist/server/main.js', 0o755);
});
