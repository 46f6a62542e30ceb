import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { bare } from './support/baselines.mjs';
import { duration, heading, number, report, seconds } from './support/figures.mjs';
import { recordsFile } from './support/records.mjs';
import { connected, ENGINE_NAMES, launch, newDatabase, saydo, scratchFolder } from './support/saydo.mjs';

/** The run is of a new version, so that none of its results is there from the import. */
async function commands(engine, file) {
  const env = await newDatabase(engine);
  const imported = await saydo(env, ['import', file]);
  await saydo(env, ['detectors', 'add', '-'], 'name: completion\nkind: completion\ndescription: again');
  return {
    import: imported,
    run: await saydo(env, ['run', 'completion']),
    export: await saydo(env, ['export']),
    backup: await saydo(env, ['backup', join(scratchFolder(), 'backup.gz')]),
  };
}

/** The seconds that so many workers take for all that an import leaves to them. */
async function backlog(file, count) {
  const env = await newDatabase('server');
  await saydo(env, ['import', file]);
  const workers = Array.from({ length: count }, () => launch(env, ['worker'], 'pipe'));
  await Promise.race(workers.map(({ child }) => once(child.stdout, 'data')));
  const time = await connected(env.DATABASE_URL, (db) =>
    seconds(async () => {
      while ((await db.query('select from batches limit 1')).rowCount) await pause(100);
    }),
  );
  await Promise.all(workers.map(({ stop }) => stop()));
  return time;
}

export async function measure(options) {
  const [few, many] = [options.scaled(10_000), options.scaled(100_000)];
  const [small, large] = [await recordsFile(options, few), await recordsFile(options, many)];
  for (const engine of options.engines) {
    heading(
      `${number(many)} records of ${number(statSync(large).size / many)} bytes, on ${ENGINE_NAMES[engine]}`,
    );
    const [before, baseline] = [await commands(engine, small), await bare(engine, large)];
    const after = await commands(engine, large);
    const against = (name, time, base, atMost) =>
      report(name, `${duration(time)} against ${duration(base)}`, { value: time / base, atMost });
    against('import, against COPY', after.import.seconds, baseline.copy, 4);
    against('run completion, against reading and parsing', after.run.seconds, baseline.read, 20);
    for (const [name, { megabytes }] of Object.entries(after)) {
      const embedded = engine === 'embedded';
      report(
        `Memory of ${name}${embedded ? ', with the engine' : ''}`,
        `${number(before[name].megabytes)} MB for ${number(few)}`,
        { value: megabytes, unit: ' MB', atMost: embedded ? undefined : 500 },
      );
    }
    if (engine !== 'server') continue;
    const [one, two] = [await backlog(small, 1), await backlog(small, 2)];
    report(
      'Two workers against one, all built-ins',
      `${number(few / two)} against ${number(few / one)} a second`,
      {
        value: one / two,
        atLeast: 1.5,
      },
    );
  }
}
