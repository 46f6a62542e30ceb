import { setTimeout as pause } from 'node:timers/promises';
import { longConversation } from '../support/long-records.mjs';
import { duration, heading, median, number, report, seconds } from './support/figures.mjs';
import { labeller } from './support/labeller.mjs';
import { recordsFile } from './support/records.mjs';
import { ask, caughtUp, ENGINE_NAMES, newDatabase, saydo, serve } from './support/saydo.mjs';

function largeResult() {
  const record = longConversation('result', 1);
  const row = (n) =>
    `${n} order ${100_000 + n} was delivered to depot ${n % 97} and signed for by the customer\n`;
  record.events[2].content = Array.from({ length: 270_000 }, (_, n) => row(n)).join('');
  return record;
}

/** The longest that the list page takes while `work` goes on. */
async function longestWait(project, work) {
  let [longest, busy] = [0, true];
  const working = seconds(work).finally(() => (busy = false));
  // oxlint-disable-next-line no-unmodified-loop-condition
  while (busy) {
    longest = Math.max(longest, await seconds(() => ask(`${project}/interactions`)));
    await pause(10);
  }
  return { longest, time: await working };
}

export async function measure(options) {
  const few = await recordsFile(options, 500);
  for (const engine of options.engines) {
    heading(`The longest wait of other requests beside a large record, on ${ENGINE_NAMES[engine]}`);
    const env = await newDatabase(engine);
    await saydo(env, ['import', few]);
    await saydo(env, ['queues', 'create', 'sample', '--strategy', 'random', '--size', '200']);
    const { url, stop } = await serve(env);
    const project = `${url}/projects/default`;
    await caughtUp(url);
    const [label, times] = [labeller(project), []];
    while (times.length < 50) times.push(await seconds(label));
    const idle = median(times);
    report("An idle label's round trip", duration(idle));
    await longestWait(project, () => pause(1000));

    const records = { '5,000 turns': longConversation('turns', 5000), 'A result of 20 MB': largeResult() };
    for (const [name, record] of Object.entries(records)) {
      const body = Buffer.from(JSON.stringify(record));
      let page;
      const steps = {
        imported: () => ask(`${url}/api/v1/projects/default/interactions`, { method: 'POST', body }),
        judged: () => caughtUp(url),
        shown: async () => (page = await ask(`${project}/interactions/${record.id}`)),
      };
      for (const [step, work] of Object.entries(steps)) {
        const { longest, time } = await longestWait(project, work);
        report(`${name}, ${step} in ${duration(time)}`, duration(longest), {
          value: longest / idle,
          atMost: 5,
        });
      }
      const megabytes = Buffer.byteLength(page) / 1e6;
      report(`${name}, its page`, `${number(body.length / 1e6)} MB of JSON`, {
        value: megabytes,
        unit: ' MB',
        atMost: 1,
      });
    }
    await stop();
  }
}
