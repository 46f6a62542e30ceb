// Lets `npm start`, `npm test` and `npm pack` work on a fresh clone: installs and builds when either is out of date.
// Plain JavaScript, because it runs before the compiler is installed. `--build` always compiles.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

function run(command, ...args) {
  const { status } = spawnSync(command, args, {
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** Does `work` unless `stamp` shows that it was done for these same files. */
async function refresh(stamp, files, work) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  await work();
  writeFileSync(stamp, digest);
}

function installed() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = join('node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  });
}

/** Libraries of many files that most commands load. The others stay in node_modules. */
const BUNDLED = ['commander', 'jschardet', 'kysely', 'yaml', 'zod'];

/** jschardet has no way to skip naming a text's language. Saydo never asks for it, and it takes a quarter of `check`. */
const withoutLanguages = {
  name: 'without-languages',
  load: (file) =>
    /jschardet.build.pipeline.language\.js$/.test(file)
      ? 'export const fillLanguages = (_, results) => results;'
      : null,
};

/** Replaces the program with a bundle, because Node takes longer to load many small files than a command runs. */
async function bundle() {
  const { build } = await import('rolldown');
  await build({
    input: { 'server/main': 'dist/server/main.js', 'server/wiring/tasks': 'dist/server/wiring/tasks.js' },
    platform: 'node',
    plugins: [withoutLanguages],
    external: (name) => /^[@a-z]/.test(name) && !isAbsolute(name) && !BUNDLED.includes(name),
    output: {
      dir: 'dist',
      entryFileNames: '[name].js',
      chunkFileNames: 'bundle/[name]-[hash].js',
      comments: false,
    },
  });
  for (const name of BUNDLED) copyFileSync(`node_modules/${name}/LICENSE`, `dist/bundle/${name}.LICENSE`);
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
const settings = ['package-lock.json', 'tsconfig.json', 'server/bootstrap.mjs'];
await refresh('dist/.stamp', [...settings, ...sources], async () => {
  console.error('Building…');
  rmSync('dist', { recursive: true, force: true });
  for (const project of ['.', 'views/browser']) run('node', 'node_modules/typescript/bin/tsc', '-p', project);
  await bundle();
  chmodSync('dist/server/main.js', 0o755);
});
