// Through the commands alone: estimates from a stratified queue hold the truth. SAYDO_COVERAGE_SEEDS=100 runs it at full size.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../../server/app.js';
import { atEnd, scratchFolder } from '../../support/cleanup.js';
import { saydo } from '../../support/cli.js';
import { runningDatabase } from '../../support/database.js';
import { chat, jsonLines, range } from '../../support/records.js';
import { holds, mean, resultOf, traffic, truthOf } from '../../support/traffic.js';

const FULL = Number(process.env.SAYDO_COVERAGE_SEEDS ?? 0);
const [INTERACTIONS, LABELS, SEEDS] = FULL ? [20_000, 400, FULL] : [2000, 150, 3];

test(
  `${LABELS} stratified labels of ${INTERACTIONS} interactions give intervals that hold the truth`,
  { timeout: 120_000 * SEEDS },
  async () => {
    const [folder, rows, database] = [scratchFolder(), traffic(INTERACTIONS), await runningDatabase()];
    async function run(line, records = []) {
      fs.writeFileSync(join(folder, 'input'), jsonLines(records));
      const { code, json, stderr } = await saydo(`${line} --json`.split(' '), database.env, folder);
      expect(code, stderr).toBe(0);
      return json;
    }
    await run(
      'import input',
      rows.map(({ interaction }) => chat(interaction)),
    );

    const evaluations = [];
    for (const seed of range(SEEDS)) {
      // Draws and labels belong to a question, so with one each, no seed sees those of another.
      const [question, judge] = [`question-${seed}`, `judge-${seed}`];
      await run('detectors add input', [{ name: question, question, kind: 'completion' }]);
      await run(`detectors import ${judge} input --question ${question}`, rows.map(resultOf));
      const { items } = await run(
        `queues create q${seed} --strategy stratified --detector ${judge} --size ${LABELS} --seed ${seed}`,
      );
      const drawn = new Set(items);
      const labels = rows
        .filter(({ interaction }) => drawn.has(interaction))
        .map(({ interaction, label }) => ({ interaction, label }));
      await run(`labels import input --question ${question} --source model`, labels);
      evaluations.push(await run(`evaluate ${judge} --basis population`));
    }
    expect(evaluations.map(({ population }) => population.n)).toEqual(range(SEEDS).map(() => LABELS));

    const truth = truthOf(rows);
    const summary = (basis, figure) => {
      const figures = evaluations.map((evaluation) => evaluation[basis][figure]);
      return {
        truth: truth[figure],
        estimate: mean(figures.map(({ value }) => value)),
        width: mean(figures.map(({ low, high }) => high - low)),
        held: mean(figures.map((one) => holds(one, truth[figure]))),
      };
    };
    const [precision, recall, plain] = [
      summary('population', 'precision'),
      summary('population', 'recall'),
      summary('labelled', 'recall'),
    ];
    if (FULL) console.table({ precision, recall, 'plain recall': plain });
    expect(Math.min(precision.held, recall.held)).toBeGreaterThanOrEqual(0.95);
    expect(plain.estimate).toBeGreaterThan(truth.recall + 0.1);

    const server = await startServer(database.db, { host: '127.0.0.1', port: 0, home: 'default' });
    atEnd(() => server.stop());
    const page = await (await fetch(`${server.url}/projects/default/evaluate?detector=judge-0`)).text();
    expect(page).toMatch(
      /Plain counting gives a higher recall, [\d.]+%, because flagged interactions are \d+% of the labels but only [\d.]+% of the traffic/,
    );
  },
);
