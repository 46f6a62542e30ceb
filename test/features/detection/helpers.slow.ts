import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { launch, saydo } from '../../support/cli.js';
import { emptyDatabase } from '../../support/database.js';
import { jsonLines, range, refund } from '../../support/records.js';

function helpersOf(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([own, parent]) => (parent === pid ? own : []));
}

test('helpers that are killed from outside fail a run, and leave no verdict behind', async () => {
  const { env } = await emptyDatabase();
  await saydo(['import', '-'], env, '.', jsonLines(range(3).map((n) => refund(`t${n}`, 'pending'))));
  const { child } = launch(['run', 'ignored-result'], env, '.');
  const ended = once(child, 'exit');
  while (child.exitCode === null) {
    for (const pid of helpersOf(child.pid))
      try {
        process.kill(pid, 'SIGKILL');
      } catch {}
    await pause(5);
  }
  expect(await ended).toEqual([3, null]);
  const { json } = await saydo(['run', 'ignored-result', '--json'], env);
  expect(json).toMatchObject({ unsupported: 3, error: 0 });
});
