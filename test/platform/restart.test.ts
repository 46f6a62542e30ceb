import { expect, test } from 'vitest';
import { saydo, serve } from '../support/cli.js';
import { ownCluster } from '../support/cluster.js';
import { POSTGRES_PROGRAMS, SERVER_URL } from '../support/needs.js';
import { jsonLines, range, refund } from '../support/records.js';
import { requestsTo } from '../support/requests.js';

test.skipIf(!POSTGRES_PROGRAMS)(
  'while Postgres is down every way in says so, and after its restart pages and workers go on',
  async () => {
    const cluster = await ownCluster();
    const env = { DATABASE_URL: cluster.url };
    const { url } = await serve(env);
    const { api, label } = requestsTo(url);
    await api('interactions', jsonLines(range(3).map((n) => refund(`t${n}`))));
    await api('queues', '{"name": "q", "strategy": "random"}');

    for (const mode of ['fast', 'immediate']) {
      expect((await label(`before ${mode}`))[0]).toBe(200);
      await cluster.stop(mode);
      expect(await label('lost')).toEqual([503, expect.stringMatching(/Cannot reach the Postgres server/)]);
      expect([(await api('interactions')).status, (await fetch(`${url}/healthz`)).status]).toEqual([
        503, 503,
      ]);
      expect((await saydo(['export'], env)).stderr).toMatch(/Cannot reach the Postgres server/);
      await cluster.start();
    }

    expect((await label('after'))[0]).toBe(200);
    const { json } = await saydo(['labels', 'export', '--json'], env);
    expect(json.map(({ note }) => note)).toEqual(['before fast', 'before immediate', 'after']);
    // Only the worker runs this detector.
    await api('interactions', jsonLines([refund('late', 'failed')]));
    const flagged = async () =>
      (await api('interactions?detector=ignored-result&verdict=unsupported')).json();
    await expect.poll(flagged, { timeout: 90_000 }).toMatchObject({ total: 1 });
  },
);

test.skipIf(!SERVER_URL)('a database that is missing is not taken for a server that is down', async () => {
  const url = Object.assign(new URL(SERVER_URL), { pathname: '/saydo_missing' }).href;
  expect((await saydo(['export'], { DATABASE_URL: url })).stderr).toMatch(
    /DATABASE_URL says: .*saydo_missing/,
  );
});
