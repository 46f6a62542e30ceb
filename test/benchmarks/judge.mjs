import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startStandIn } from '../support/stand-in.mjs';
import { duration, heading, report } from './support/figures.mjs';
import { records } from './support/records.mjs';
import { atEnd, ENGINE_NAMES, newDatabase, saydo, scratchFolder } from './support/saydo.mjs';

const [LATENCY_MS, CONCURRENCY] = [200, 16];

export async function measure(options) {
  const [size, all, folder] = [options.scaled(1000), records(options), scratchFolder()];
  const [input, rule] = [join(folder, 'records.jsonl'), join(folder, 'judge.yaml')];
  // The model sees the tenant, so no two requests are the same.
  const lines = Array.from({ length: size }, (_, n) => ({
    ...all[n % all.length],
    id: `i${n}`,
    tenant: `t${n}`,
  }));
  writeFileSync(input, lines.map((line) => JSON.stringify(line)).join('\n'));
  writeFileSync(rule, `name: judge\nkind: llm\noptions: {model: stand-in, concurrency: ${CONCURRENCY}}\n`);

  for (const engine of options.engines) {
    heading(`A judge that answers in ${LATENCY_MS} ms, on ${ENGINE_NAMES[engine]}`);
    const model = await startStandIn(() =>
      pause(LATENCY_MS, { content: { verdict: 'supported', score: 0.1 } }),
    );
    atEnd(model.stop);
    const env = { ...(await newDatabase(engine)), SAYDO_LLM_URL: model.url, SAYDO_LLM_KEY: '' };
    await saydo(env, ['import', input]);
    await saydo(env, ['detectors', 'add', rule]);
    const { seconds } = await saydo(env, ['run', 'judge']);
    if (model.calls.length !== size)
      throw new Error(`${size} interactions took ${model.calls.length} calls.`);
    const ideal = (size * LATENCY_MS) / CONCURRENCY / 1000;
    report(
      `run, ${size} calls, ${model.mostAtOnce} at once`,
      `${duration(seconds)}, ideal ${duration(ideal)}`,
      {
        value: seconds / ideal,
        atMost: 1.3,
      },
    );
  }
}
