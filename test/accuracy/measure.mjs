// Measures the default `completion` detector on each NAME.jsonl of a folder that has NAME.labels.csv beside it.
// Usage: node test/accuracy/measure.mjs FOLDER, after a build.
import { completion } from '../../dist/server/detectors/completion/index.js';
import { compileRule } from '../../dist/server/detectors/engine/judge.js';
import { readInteractions } from '../../dist/server/importers/index.js';
import { readLabels } from '../../dist/server/importers/labels.js';
import { ratio } from '../../dist/server/stats/interval.js';
import { measureFolder } from './figures.mjs';

const [folder, ...others] = process.argv.slice(2);
try {
  if (folder === undefined || others.length > 0) throw new Error('Usage: npm run accuracy -- FOLDER');
  const judge = compileRule({ kind: completion, options: {} });
  console.log(await measureFolder(folder, { judge, readInteractions, readLabels, ratio }));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
