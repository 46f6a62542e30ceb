import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finishesWithin } from '../../../server/features/detection/time-limit.js';
import { addDetector } from '../../../server/features/detection/versions.js';
import { scratchFolder } from '../../support/cleanup.js';
import { saydoProcess } from '../../support/cli.js';
import { longConversation } from '../../support/long-records.mjs';
import { addRecords, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();

/** It would take hours on 500 calls. */
const RUNAWAY = `name: runaway
kind: expression
options:
  flag: calls.exists(a, calls.exists(b, calls.exists(c, calls.exists(d, a.name != d.name))))
`;
const STOPPED = {
  verdict: 'error',
  findings: [{ message: 'The detector failed: this record needs more than 5 seconds' }],
};

test('a runaway rule gives an error on that record alone, when it is stored, sent to the gate or checked', async () => {
  const [scope, long] = [await bench.project(), longConversation('long', 500)];
  await addDetector(scope, RUNAWAY);
  await addRecords(scope, [refund('before'), long, refund('after')]);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'rule.yaml'), RUNAWAY);
  writeFileSync(join(folder, 'long.json'), JSON.stringify(long));
  const api = async (path, body?) =>
    (
      await fetch(
        `${bench.url}/api/v1/projects/${scope.project.name}/${path}`,
        body && { method: 'POST', body },
      )
    ).json();

  const [stored, gate, command] = await Promise.all([
    api('detectors/runaway/results'),
    api('check?detector=runaway', JSON.stringify(long)),
    saydoProcess(['check', 'long.json', '--detector', 'rule.yaml', '--json'], {}, folder),
  ]);
  expect(stored).toMatchObject([{ verdict: 'supported' }, STOPPED, { verdict: 'supported' }]);
  expect(gate).toMatchObject(STOPPED);
  expect(command.json).toMatchObject([STOPPED]);
});

test('time in which the work had no processor does not count', () => {
  let starts = 0;
  const sleep = () => (starts++, Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300));
  expect(finishesWithin(0.2, sleep)).toBe(true);
  expect(starts).toBeGreaterThan(1);
});
