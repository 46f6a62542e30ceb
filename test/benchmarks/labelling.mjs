import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { openBrowser, timeOnScreen } from './support/browser.mjs';
import { duration, heading, median, quantile, report } from './support/figures.mjs';
import { labelInMlflow, startMlflow } from './support/mlflow.mjs';
import { recordsFile } from './support/records.mjs';
import { ENGINE_NAMES, launch, newDatabase, saydo, serve } from './support/saydo.mjs';
import { requests, send } from './support/traces.mjs';

const LABELS = 25;
/** A quick reader's time on an item. */
const READING_MS = 400;

async function label(page, count) {
  const times = [];
  while (times.length < count) {
    await page.evaluate(`void (window.earlier = document.getElementById('review'))`);
    const replaced = `!earlier.isConnected && document.querySelector('#saved .good')`;
    times.push(await timeOnScreen(page, () => page.keyboard.press('1'), replaced));
    await pause(READING_MS);
  }
  return times;
}

/** Labels while a command is at work, from its first sign of progress. */
async function labelDuring(page, env, args) {
  const { child, ended, stop } = launch(env, args);
  await Promise.race([once(child.stderr, 'data'), ended]);
  child.stderr.resume();
  const times = await label(page, LABELS);
  if (child.exitCode !== null) throw new Error(`saydo ${args[0]} ended before the labelling did.`);
  await stop();
  return times;
}

async function peerSeconds(options, newPage) {
  const mlflow = await startMlflow(options.mlflow);
  await send(mlflow.url, await requests(options, 50), 1);
  const page = await newPage();
  const times = await labelInMlflow(page, mlflow.url, 12);
  await Promise.all([page.close(), mlflow.stop()]);
  return median(times);
}

export async function measure(options) {
  const newPage = await openBrowser();
  if (!newPage) return heading('Labelling is skipped: there is no chromium on PATH, and no CHROMIUM_PATH.');
  const peer = options.mlflow && (await peerSeconds(options, newPage));
  const [few, many] = [await recordsFile(options, 500), await recordsFile(options, 100_000, 'more')];
  const spread = (times) => `${duration(median(times))}, 9 in 10 within ${duration(quantile(times, 0.9))}`;

  for (const engine of options.engines) {
    heading(`From a label's key to the next item, on ${ENGINE_NAMES[engine]}`);
    const env = await newDatabase(engine);
    await saydo(env, ['import', few]);
    await saydo(env, ['queues', 'create', 'sample', '--strategy', 'random', '--size', '200']);
    const { url, stop } = await serve(env);
    const page = await newPage();
    await page.goto(`${url}/projects/default/queues/sample/review`);
    await page.waitForSelector('[data-key="1"]');
    // Meanwhile the server's worker finishes what the import left to it.
    await label(page, LABELS);

    const quiet = await label(page, LABELS);
    report('With nothing else going on', spread(quiet));
    if (peer)
      report("Against MLflow's save and next", duration(peer), { value: median(quiet) / peer, atMost: 0.1 });
    const busy = (name, times) =>
      report(name, spread(times), { value: median(times) / median(quiet), atMost: 2 });
    busy('During an import', await labelDuring(page, env, ['import', many]));
    await saydo(env, ['detectors', 'add', '-'], 'name: again\nkind: completion');
    await saydo(env, ['import', await recordsFile(options, 50_000, 'most')]);
    busy('During a run', await labelDuring(page, env, ['run', 'again']));
    await Promise.all([page.close(), stop()]);
  }
}
