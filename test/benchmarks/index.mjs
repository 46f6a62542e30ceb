// npm run bench -- [PART…] [--scale 0.1] [--engine embedded|server] [--mlflow PROGRAM]
// docs/reference/speed.md has the method, and the other options.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { cleanUp } from './support/saydo.mjs';

const PARTS = ['check', 'bulk', 'otlp', 'labelling', 'large', 'pages', 'workshop', 'judge'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: '1' },
    engine: { type: 'string' },
    records: { type: 'string' },
    requests: { type: 'string' },
    mlflow: { type: 'string' },
  },
});
const available = ['embedded', ...(process.env.DATABASE_URL ? ['server'] : [])];
const engines = available.filter((engine) => engine === (values.engine ?? engine));
const unknown = positionals.find((part) => !PARTS.includes(part));
const fault =
  (unknown && `There is no part "${unknown}". The parts are: ${PARTS.join(', ')}.`) ||
  (!engines.length && '--engine takes "embedded", or "server" with DATABASE_URL.') ||
  (!(Number(values.scale) >= 0.01) && '--scale takes a number from 0.01 up.');
if (fault) {
  console.error(fault);
  process.exit(2);
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, load ${loadavg()[0]}, Node ${process.version}`,
);
if (!process.env.DATABASE_URL) console.log('Without DATABASE_URL, what needs a Postgres server is skipped.');
process.once('SIGINT', () => void cleanUp().finally(() => process.exit(130)));

for (const part of positionals.length ? positionals : PARTS) {
  const { measure } = await import(`./${part}.mjs`);
  await measure({ ...values, engines, scaled: (size) => Math.round(size * values.scale) }).finally(cleanUp);
}
