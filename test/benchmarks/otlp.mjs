import { heading, number, report, seconds } from './support/figures.mjs';
import { startMlflow } from './support/mlflow.mjs';
import { ask, caughtUp, ENGINE_NAMES, newDatabase, serve } from './support/saydo.mjs';
import { requests, send, TRACES_IN_A_REQUEST } from './support/traces.mjs';

const SENDERS = 4;
const TARGETS = { embedded: 10, server: 20 };
/** MLflow gets the first few of the requests, as all of them would take it many minutes. */
const PEER_REQUESTS = 16;

/** Traces a second. What MLflow has committed is readable, and it judges nothing. */
async function peerRate(program, [first, ...bodies]) {
  const mlflow = await startMlflow(program);
  await send(mlflow.url, [first], 1);
  const rate = await send(mlflow.url, bodies.slice(0, PEER_REQUESTS), SENDERS);
  await mlflow.stop();
  return { rate, name: `MLflow ${mlflow.version}` };
}

export async function measure(options) {
  const all = await requests(options, Math.max(1000, options.scaled(20_000)) + TRACES_IN_A_REQUEST);
  const peer = options.mlflow && (await peerRate(options.mlflow, all));
  const [first, ...bodies] = all;
  const traces = bodies.length * TRACES_IN_A_REQUEST;

  for (const engine of options.engines) {
    heading(`OTLP traces a second, on ${ENGINE_NAMES[engine]}${peer ? `, against ${peer.name}` : ''}`);
    const { url, stop } = await serve(await newDatabase(engine));
    // Reading first finishes whatever is pending.
    const readable = async () => JSON.parse(await ask(`${url}/api/v1/projects/default/interactions`)).total;
    await send(url, [first], 1);
    await readable();
    let time = 0;
    async function until(name, work, atLeast) {
      const rate = traces / (time += await seconds(work));
      if (!peer) return report(name, number(rate));
      report(name, `${number(rate)} against ${number(peer.rate)}`, { value: rate / peer.rate, atLeast });
    }
    await until('Committed', () => send(url, bodies, SENDERS));
    await until('Readable, and judged by completion', readable, TARGETS[engine]);
    await until('Judged by all 14 built-ins', () => caughtUp(url));
    if ((await readable()) !== traces + TRACES_IN_A_REQUEST) throw new Error('Some traces are missing.');
    await stop();
  }
}
