import { heading, number, report, seconds } from './support/figures.mjs';
import { startMlflow } from './support/mlflow.mjs';
import { ask, ENGINE_NAMES, newDatabase, serve } from './support/saydo.mjs';
import { requests, send, TRACES_IN_A_REQUEST } from './support/traces.mjs';

const SENDERS = [1, 4];
const TARGETS = { embedded: 10, server: 20 };
/** MLflow gets the first few of the requests, as all of them would take it many minutes. */
const PEER_REQUESTS = 8;

/** Traces a second, for each number of senders. The first request is not timed. */
async function rates(url, [first, ...bodies]) {
  await send(url, [first], 1);
  const share = Math.floor(bodies.length / SENDERS.length);
  const found = [];
  for (const senders of SENDERS) found.push(await send(url, bodies.splice(0, share), senders));
  return found;
}

export async function measure(options) {
  const bodies = await requests(options, Math.max(1000, options.scaled(10_000)) + TRACES_IN_A_REQUEST);
  const mlflow = options.mlflow && (await startMlflow(options.mlflow));
  const peer = mlflow && (await rates(mlflow.url, bodies.slice(0, 2 * PEER_REQUESTS + 1)));
  await mlflow?.stop();

  for (const engine of options.engines) {
    heading(
      `OTLP traces a second, on ${ENGINE_NAMES[engine]}${mlflow ? `, against MLflow ${mlflow.version}` : ''}`,
    );
    const { url, stop } = await serve(await newDatabase(engine));
    let [committed, total] = [];
    const time = await seconds(async () => {
      committed = await rates(url, bodies);
      // Reading first finishes whatever is pending.
      ({ total } = JSON.parse(await ask(`${url}/api/v1/projects/default/interactions`)));
    });
    await stop();
    SENDERS.forEach((senders, at) => {
      const [name, rate] = [`Committed, from ${senders} at a time`, number(committed[at])];
      if (!peer) return report(name, rate);
      report(name, `${rate} against ${number(peer[at])}`, {
        value: committed[at] / peer[at],
        atLeast: TARGETS[engine],
      });
    });
    report('Also made into interactions and judged', number(total / time));
  }
}
