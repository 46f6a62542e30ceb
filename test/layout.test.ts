import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

/** A feature may use only those before it. */
const FEATURES = [
  'revisions',
  'detection',
  'privacy',
  'accounts',
  'labels',
  'ingest',
  'interactions',
  'evaluation',
  'review',
  'releases',
  'workshop',
  'reports',
  'alerts',
  'monitoring',
  'backup',
  'projects',
];

/** What each pure folder may import besides itself. */
const PURE = { core: [], stats: [], importers: ['core'], detectors: ['core'] };

/** Routes and commands, which only the wiring loads. */
const ENTRY = /^server\/features\/[^/]+\/(pages|api|commands)[./]/;
const QUERIES = /^(migrations|server\/platform\/database|server\/features\/[^/]+\/queries)\//;

/** A feature's views count as the feature, and the shared ones as the platform. */
function areaOf(path) {
  const [top, second, third] = path.split('/');
  if (top === 'migrations') return top;
  if (top === 'views') return ['shared', 'browser'].includes(second) ? 'platform' : second;
  if (second === 'features') return third;
  return third ? second : 'wiring';
}

function mayImport(path, target) {
  const [from, to] = [areaOf(path), areaOf(target)];
  if (from === 'wiring') return true;
  if (ENTRY.test(target)) return from === to && ENTRY.test(path);
  if (from === to) return true;
  if (from in PURE) return PURE[from].includes(to);
  if (from === 'migrations') return false;
  if (to === 'migrations') return from === 'platform';
  if (to in PURE || to === 'platform') return true;
  const earlier = FEATURES.slice(0, Math.max(0, FEATURES.indexOf(from)));
  return earlier.includes(to) && (target.startsWith('views/') || target === `server/features/${to}/index.js`);
}

const sources = ['server', 'views', 'migrations']
  .flatMap((top) => readdirSync(top, { recursive: true }).map((file) => join(top, file)))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => {
    const text = readFileSync(path, 'utf8');
    const imports = [...text.matchAll(/(?:^(?:import|export)[^;']*?|\bimport\()'([^']+)'(?=[;)])/gm)];
    return { path, text, imports: imports.map(([, name]) => name) };
  });

const pathsOf = (isFaulty) => sources.filter(isFaulty).map(({ path }) => path);

test('every folder is a known one, and the manual lists the features in their order', () => {
  const known = [...Object.keys(PURE), ...FEATURES, 'platform', 'wiring', 'migrations'];
  expect(new Set(sources.map(({ path }) => areaOf(path)))).toEqual(new Set(known));
  const section = readFileSync('docs/architecture.md', 'utf8').split('## Features')[1].split('\n## ')[0];
  expect(section.match(/(?<=^\| `)\w+(?=` \|)/gm)).toEqual(FEATURES);
});

test('a feature uses only earlier ones, through their index, and nothing below it uses a feature', () => {
  const faults = sources.flatMap(({ path, imports }) =>
    imports
      .filter((name) => name.startsWith('.') && !mayImport(path, join(dirname(path), name)))
      .map((name) => `${path}: ${name}`),
  );
  expect(faults).toEqual([]);
});

test.each([
  ['server/features/alerts/check.ts', 'server/features/detection/run.js'],
  ['server/features/detection/run.ts', 'server/features/alerts/index.js'],
  ['server/features/alerts/index.ts', 'server/features/alerts/pages.js'],
  ['server/platform/log.ts', 'server/features/revisions/index.js'],
  ['views/shared/layout.tsx', 'views/alerts/alerts.js'],
  ['server/detectors/loop.ts', 'server/platform/log.js'],
  ['server/features/alerts/check.ts', 'server/wiring/worker.js'],
])('%s may not import %s', (path, target) => expect(mayImport(path, target)).toBe(false));

test('SQL stays in query files', () => {
  const hasSql = ({ text, imports }) =>
    imports.some((name) => ['kysely', 'pg'].includes(name)) ||
    /\.(selectFrom|insertInto|updateTable|deleteFrom)\(/.test(text);
  expect(pathsOf((file) => hasSql(file) && !QUERIES.test(file.path))).toEqual([]);
});

test('pure folders read no clock, chance, file or network', () => {
  const impure = /Date\.now|new Date\(\)|Math\.random|process\.env|node:(fs|net|http)|\bfetch\(/;
  expect(pathsOf(({ path, text }) => areaOf(path) in PURE && impure.test(text))).toEqual([]);
});
