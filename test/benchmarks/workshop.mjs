import { KINDS } from '../../dist/server/detectors/index.js';
import { demoCases } from '../../dist/server/features/projects/demo-cases.js';
import { duration, heading, median, report, seconds } from './support/figures.mjs';
import { ask, newDatabase, saydo, serve } from './support/saydo.mjs';

const [LABELLED, UNLABELLED] = [2000, 1000];
const RULE = 'name: completion\nkind: completion\n';
const EDITS = {
  'The threshold': (n) => `threshold: 0.${n + 5}`,
  'A state': (n) => `options: {states: {pending: [${['tray', 'ok', 'cancelled', 'r9', 'posted'][n]}]}}`,
  'A phrase': (n) =>
    `options: {actions: {refund: {phrases: [${['squared', 'has been', 'sorted', 'done', 'refund'][n]}]}}}`,
  'A path, which bears on every call': (n) => `options: {paths: {state: [data.state${n}]}}`,
};

export async function measure({ engines: [engine] }) {
  heading('An edit in the rule workshop, on 2,000 labelled and 1,000 unlabelled conversations of the demo');
  const [env, cases] = [await newDatabase(engine), demoCases()];
  const lines = (length, line) =>
    Array.from({ length }, (_, n) => JSON.stringify(line(cases[n % cases.length], `i${n}`))).join('\n');
  await saydo(
    env,
    ['import', '-'],
    lines(LABELLED + UNLABELLED, ({ interaction }, id) => ({ ...interaction, id })),
  );
  await saydo(
    env,
    ['labels', 'import', '--source', 'model', '-'],
    lines(LABELLED, ({ label, reason }, id) => ({ interaction: id, label, reason })),
  );
  // Computes every live version's results, which the server's worker would otherwise be busy with.
  for (const { kind, needsOptions } of KINDS) if (!needsOptions) await saydo(env, ['run', kind]);

  const { url } = await serve(env);
  const time = (path, fields) =>
    seconds(() =>
      ask(`${url}/projects/default/rule/${path}`, {
        method: 'POST',
        body: new URLSearchParams(fields),
        headers: { 'HX-Request': 'true' },
      }),
    );
  report('The warm-up, as the page opens', duration(await time('prepare', { base: 'completion@1' })));
  for (const [name, edit] of Object.entries(EDITS)) {
    const times = [];
    for (let n = 0; n < 5; n++) times.push(await time('try', { source: RULE + edit(n) }));
    report(name, duration(median(times)));
  }
  report('Suggested edits', duration(await time('suggest', { source: RULE })));
}
