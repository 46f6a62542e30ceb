import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PURE = ['model', 'stats', 'importers', 'detectors', 'engine', 'demo', 'reports'];
const ENTRY = ['workflows', 'reports', 'model'];

/** What each folder may import from our own code. Files at the top of `server` wire everything together. */
const MAY_IMPORT = {
  model: [],
  stats: [],
  migrations: [],
  importers: ['model'],
  detectors: ['model'],
  demo: ['model'],
  views: ['model'],
  store: ['model', 'migrations'],
  engine: ['detectors', 'model'],
  reports: ['views', 'stats', 'model'],
  workflows: ['store', 'engine', 'detectors', 'importers', 'stats', 'demo', 'model'],
  http: ['workflows', 'model'],
  web: ['http', 'views', ...ENTRY],
  api: ['http', ...ENTRY],
  cli: ENTRY,
};

const ONLY_IN = { kysely: ['store', 'migrations'], pg: ['store'], express: ['web', 'api', 'http', 'app.ts'] };

const folderOf = (path) => path.replace(/^server\//, '').split('/')[0];
const sources = ['server', 'views', 'migrations']
  .flatMap((top) => readdirSync(top, { recursive: true }).map((file) => join(top, file)))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, folder: folderOf(path), text: readFileSync(path, 'utf8') }));

test('imports follow the direction of the layout', () => {
  const faults = sources.flatMap(({ path, folder, text }) =>
    [...text.matchAll(/^(?:import|export) (type )?[^;']*?from '([^']+)'|import\('([^']+)'\)/gm)].flatMap(
      ([, typeOnly, fixed, dynamic]) => {
        const target = fixed ?? dynamic;
        if (!target.startsWith('.'))
          return (ONLY_IN[target] ?? [folder]).includes(folder) ? [] : `${path}: ${target}`;
        const other = folderOf(join(dirname(path), target));
        const free = folder.endsWith('.ts') || other === folder || (folder === 'views' && typeOnly);
        return free || MAY_IMPORT[folder].includes(other) ? [] : `${path}: ${target}`;
      },
    ),
  );
  expect(faults).toEqual([]);
});

test('pure folders read no clock, chance, file or network', () => {
  const impure = /Date\.now|new Date\(\)|Math\.random|process\.env|node:(fs|net|http)|\bfetch\(/;
  expect(
    sources.filter(({ folder, text }) => PURE.includes(folder) && impure.test(text)).map(({ path }) => path),
  ).toEqual([]);
});
