import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { listProgress } from '../../../server/features/review/queues.js';
import { findProject } from '../../../server/platform/projects.js';
import { serve } from '../../support/cli.js';
import { emptyDatabase, open } from '../../support/database.js';
import { ENGINE, SERVER_URL } from '../../support/needs.js';
import { range } from '../../support/records.js';
import { reviewerAt, teamAt } from '../../support/team.js';

// It needs a server whichever engine the other tests use, so the run on the embedded one does a tenth of it.
const ITEMS = ENGINE === 'server' ? 1000 : 100;

describe.skipIf(!SERVER_URL)('two server processes over one Postgres', () => {
  test(
    `20 reviewers give ${ITEMS} items two labels each, although some walk away`,
    { timeout: 900_000 },
    async () => {
      const settings = await emptyDatabase('server');
      const db = await open(settings);
      const { scope, labels } = await teamAt({ project: () => findProject(db, 'default') }, ITEMS, {
        reviewers: 2,
      });
      const servers = await Promise.all([serve(settings.env), serve(settings.env)]);
      const people = [];
      for (const n of range(20)) people.push(await reviewerAt(servers[n % 2].url, scope, `r${n}`));

      const acknowledged = [];
      async function work(n, leavesAfter = Infinity) {
        let page = await people[n].start();
        for (let done = 0; page.item && done < leavesAfter; done++) {
          const { item } = page;
          // Now and then the same answer is sent twice at once.
          const replies = await Promise.all(
            range(item % 50 ? 1 : 2).map(() => people[n].label(item, 'unsupported')),
          );
          expect(replies.map(({ status }) => status)).toEqual(replies.map(() => 200));
          acknowledged.push(`t${item - 1} r${n}`);
          [page] = replies;
        }
        // However slow the machine, an abandoned lease runs out only when the test says so.
        await sql`update leases set expires_at = now() + interval '1 day' where reviewer_id = ${people[n].id}`.execute(
          db,
        );
        return page;
      }
      const lastPages = await Promise.all(range(20).map((n) => work(n, n < 4 ? n : Infinity)));
      expect(lastPages.filter(({ item }) => item)).toHaveLength(4);
      expect(lastPages.some(({ text }) => text.includes('queue is finished'))).toBe(false);
      expect(await labels()).toHaveLength(2 * ITEMS - 4);

      await sql`update leases set expires_at = now()`.execute(db);
      await Promise.all(range(16).map((n) => work(n + 4)));
      const stored = (await labels()).map(({ interaction, reviewer }) => `${interaction} ${reviewer}`);
      expect([stored.length, new Set(stored).size]).toEqual([2 * ITEMS, 2 * ITEMS]);
      expect([new Set(stored), acknowledged.length]).toEqual([new Set(acknowledged), 2 * ITEMS]);
      expect(await listProgress(scope, 'r5')).toMatchObject([{ done: ITEMS, size: ITEMS }]);
    },
  );
});
