import { beforeAll, describe, expect, test } from 'vitest';
import { loadDemo } from '../../server/features/projects/demo.js';
import { findVersion } from '../../server/features/detection/versions.js';
import { listImports } from '../../server/features/ingest/imports.js';
import { listInteractions } from '../../server/features/interactions/listing.js';
import { freezeReport } from '../../server/features/reports/reports.js';
import { accessibilityFaults, useBrowser } from '../support/browser.js';
import { CHROMIUM } from '../support/needs.js';
import { addRecords } from '../support/records.js';
import { useServer } from '../support/server.js';

const SECTIONS = [
  '',
  '/interactions',
  '/queues',
  '/disputes',
  '/agreement',
  '/second-look',
  '/questions',
  '/detectors',
  '/versions',
  '/evaluate',
  '/compare',
  '/monitor',
  '/inbox',
  '/instrumentation',
  '/standing',
  '/reports',
  '/imports',
  '/alerts',
  '/connect',
];

const LOOKS = [
  { name: 'light and wide', colorScheme: 'light', width: 1360 },
  { name: 'dark and narrow', colorScheme: 'dark', width: 380 },
];

describe.skipIf(!CHROMIUM)('every page in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();
  let paths;

  beforeAll(async () => {
    const demo = await loadDemo(bench.db);
    await addRecords(demo, 'a line to reject');
    await freezeReport(
      demo,
      await findVersion(demo, 'completion@1'),
      await findVersion(demo, 'completion@2'),
    );
    const { interactions } = await listInteractions(demo, {
      verdict: 'unsupported',
      label: 'unsupported',
      page: 1,
    });
    const details = [
      `/interactions/${interactions[0].id}`,
      `/imports/${(await listImports(demo))[0].id}`,
      '/queues/Spot check',
      '/queues/Weekly review/review',
      '/new-queue?verdict=unsupported',
      '/disputes/completion',
      '/agreement/items?a=demo-model&b=demo-model-2&by_a=supported&by_b=supported',
      '/questions/completion',
      '/questions/completion/edit',
      '/new-question',
      '/practice',
      '/detectors/completion',
      '/detectors/completion@1/live',
      '/rule?from=completion',
      '/reports/1',
      '/nothing',
    ];
    paths = [
      '',
      ...SECTIONS.map((path) => `/default${path}`),
      ...[...SECTIONS, ...details].map((path) => `/demo${path}`),
    ];
  });

  test('has no axe violation and fits the window, light and wide as well as dark and narrow', async () => {
    const page = await visit(bench.url);
    const faults = [];
    async function inspect(where) {
      for (const { name, colorScheme, width } of LOOKS) {
        await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ width, height: 800 })]);
        const found = await accessibilityFaults(page);
        if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
          found.push('too wide');
        faults.push(...found.map((fault) => `${where}, ${name}: ${fault}`));
      }
    }
    for (const path of paths) {
      await page.goto(`${bench.url}/projects${path}`);
      await inspect(path);
    }
    await page.goto(`${bench.url}/projects/demo/queues/Spot check/review`);
    for (const key of ['x', 'g']) {
      await page.keyboard.press(key);
      await inspect(`review after ${key}`);
    }
    expect(faults).toEqual([]);
  });

  test.each([380, 900, 1100])(
    'keeps the compared figures on one line and in view, at %i px',
    async (width) => {
      const page = await visit(`${bench.url}/projects/demo/compare`, { viewport: { width, height: 800 } });
      await page.getByText('How sure the difference is').click();
      const boxes = await page.$$eval('.figure .number, .differences .scroll', (all) =>
        all.map((box) => ({ height: box.clientHeight, hidden: box.scrollWidth - box.clientWidth })),
      );
      expect(await page.locator('[data-figure=recall] .series-b .number').innerText()).toMatch(/\d–\d/);
      expect(boxes.map(({ hidden }) => hidden)).toEqual(Array(5).fill(0));
      expect(new Set(boxes.slice(0, 4).map(({ height }) => height)).size).toBe(1);
    },
  );
});
