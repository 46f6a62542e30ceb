// What a large project counts once, puts off or reads in slices must come out as if it did none of that.
import { sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { coverageOf } from '../../../server/features/detection/coverage.js';
import { runDetector } from '../../../server/features/detection/run.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { loadSample } from '../../../server/features/evaluation/load-sample.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import {
  browseInteractions,
  listFacets,
  listInteractions,
} from '../../../server/features/interactions/listing.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { selectTotals } from '../../../server/features/revisions/queries/totals.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { addRecords, chat, file, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { judged, resultOf, traffic } from '../../support/traffic.js';

const bench = useServer();
const filter = (fields) => filterSchema.parse(fields);
const idsOf = ({ interactions }) => interactions.map(({ id }) => id);

test('totals follow imports, revisions, merges and erasures', async () => {
  const scope = await bench.project();
  const totals = async () => {
    const { interactions, erased } = await selectTotals(scope.db, scope.project.id);
    return [interactions, erased];
  };
  expect(await totals()).toEqual([0, 0]);
  await addRecords(scope, [chat('a'), chat('b'), chat('c'), chat('d'), chat('a', 'Changed.')]);
  await addRecords(scope, [chat('b', 'Changed.'), chat('e')]);
  expect(await totals()).toEqual([5, 0]);
  await mergeInteraction(scope, 'a', 'b');
  expect(await totals()).toEqual([4, 0]);
  await eraseInteractions(scope, ['a', 'c']);
  await eraseInteractions(scope, ['c']);
  expect(await totals()).toEqual([4, 2]);
});

test('the overview says so while its counts cover only part of the project', async () => {
  const scope = await bench.project();
  const overview = async () => (await fetch(`${bench.url}/projects/${scope.project.name}`)).text();
  await addRecords(
    scope,
    range(1300).map((n) => chat(`c${n}`)),
  );
  expect(await overview()).toMatch(/incomplete: completion@1 has judged [\d,]+ of 1,300 interactions/);
  await runDetector(scope, await findVersion(scope, 'completion'));
  expect(await overview()).not.toContain('incomplete');
});

test('filters follow the current revision, whatever the length of a name', async () => {
  const scope = await bench.project();
  const tool = range(2000)
    .map((n) => ((n * 7919) % 36).toString(36) + n)
    .join('');
  const call = { id: 'long', events: [{ type: 'tool_call', id: 'c', name: tool, arguments: {} }] };
  await addRecords(scope, [refund('a', 'completed', { tenant: 'x', release: 'r1' }), call]);
  await addRecords(scope, [chat('a', 'Hello.', { tenant: 'y' })]);
  const found = async (fields) => idsOf(await listInteractions(scope, filter(fields)));
  for (const gone of [{ tenant: 'x' }, { release: 'r1' }, { tool: 'issue_refund' }])
    expect(await found(gone)).toEqual([]);
  expect(await found({ tenant: 'y' })).toEqual(['a']);
  const facets = await listFacets(scope);
  expect(facets).toMatchObject({ tenant: { values: ['y'] }, release: { values: [] } });
  expect(await found({ tool: facets.tool.values.find((name) => tool.startsWith(name)) })).toEqual(['long']);
});

test('a frame that was counted once gives the sample that a new count gives, after every change', async () => {
  const rows = traffic(120);
  const { scope, judge, draw, label, add } = await judged(await bench.project(), rows.slice(0, 100));
  const { version: partial } = await importScores(scope, file(rows.slice(0, 50).map(resultOf)), {
    name: 'partial',
  });
  const drawn = await draw({ size: 20 });
  const [one, other, third] = rows.map(({ interaction }) => interaction).filter((id) => !drawn.includes(id));
  await loadSample(scope, [judge, partial]);
  for (const change of [
    () => label(drawn),
    () => add(rows.slice(100)),
    () => importScores(scope, file(rows.slice(50, 100).map(resultOf)), { name: 'partial', append: true }),
    () => mergeInteraction(scope, one, other),
    () => eraseInteractions(scope, [third, drawn[0]]),
    () => draw({ name: 'second', size: 10 }),
  ]) {
    await change();
    const kept = await loadSample(scope, [judge, partial]);
    await sql`delete from frame_summaries`.execute(scope.db);
    expect(kept).toEqual(await loadSample(scope, [judge, partial]));
  }
});

describe('5,200 interactions, of which every seven share a time', () => {
  const SIZE = 5200;
  const newestFirst = (keep) =>
    range(SIZE)
      .filter(keep)
      .reverse()
      .map((n) => `t${n}`);
  let scope;
  beforeAll(async () => {
    scope = await bench.project();
    const records = range(SIZE).map((n) =>
      chat(`t${n}`, `${n % 3 ? 'plain' : 'common'} ${n % 1300 === 5 ? 'rare' : ''}`, {
        tenant: `tenant ${n % 2}`,
        started_at: new Date(Date.UTC(2026, 0, 1, 0, Math.floor(n / 7))).toISOString(),
      }),
    );
    await addRecords(scope, records);
  });

  test('the import judges the first thousand, and leaves the rest to the workers', async () => {
    expect(await coverageOf(scope, await findVersion(scope, 'completion'))).toMatchObject({
      judged: 1000,
      total: SIZE,
      running: 'on new interactions',
    });
  });

  test('a search misses and repeats nothing between its slices', async () => {
    const common = newestFirst((n) => n % 6 === 0);
    for (const page of [1, 4, 7, 18]) {
      const listing = await listInteractions(scope, filter({ q: 'common', tenant: 'tenant 0', page }));
      expect([listing.total, idsOf(listing)]).toEqual([
        common.length,
        common.slice((page - 1) * 50, page * 50),
      ]);
    }
    expect((await listInteractions(scope, filter({ q: 'n' }))).total).toBe(SIZE);
  });

  test('the first look has the rows of the whole listing, without its total', async () => {
    for (const fields of [{ q: 'common' }, { tenant: 'tenant 1', page: 2 }]) {
      const first = await browseInteractions(scope, filter(fields));
      expect([first.total, first.more]).toEqual([undefined, true]);
      expect(first.interactions).toEqual((await listInteractions(scope, filter(fields))).interactions);
    }
    expect((await browseInteractions(scope, filter({}))).total).toBe(SIZE);
  });

  describe.skipIf(!CHROMIUM)('in Chromium', () => {
    const visit = useBrowser();
    // Else the list would run the detector on the rest, and reload itself when that is done.
    beforeAll(async () => runDetector(scope, await findVersion(scope, 'completion')));
    const list = (query, options?) =>
      visit(`${bench.url}/projects/${scope.project.name}/interactions?${query}`, options);

    test('the total and the end of a search follow by themselves', async () => {
      const page = await list('tenant=tenant+1');
      await page.getByText('2,600 interactions').waitFor();
      await page.getByLabel('Search').fill('rare');
      await page.getByText(/^4 interactions/).waitFor();
      expect(await page.locator('tbody tr').count()).toBe(4);
      expect(await accessibilityFaults(page)).toEqual([]);
    });

    test('without JavaScript, the total is one link away', async () => {
      const page = await list('tenant=tenant+1', { javaScriptEnabled: false });
      await page.getByRole('link', { name: 'More than 50 interactions' }).click();
      expect(await page.getByRole('status').first().textContent()).toMatch('2,600 interactions');
    });
  });
});
