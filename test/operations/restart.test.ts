import { expect, test } from 'vitest';
import { saydo, serve } from '../support/cli.js';
import { ownCluster } from '../support/cluster.js';
import { POSTGRES_PROGRAMS } from '../support/needs.js';
import { jsonLines, range, refund } from '../support/records.js';

test.skipIf(!POSTGRES_PROGRAMS)(
  'while Postgres is down every way in says so, and after its restart pages and workers go on',
  async () => {
    const cluster = await ownCluster();
    const env = { DATABASE_URL: cluster.url };
    const { url } = await serve(env);
    const api = (path, body?) =>
      fetch(`${url}/api/v1/projects/default/${path}`, body && { method: 'POST', body });
    await api('interactions', jsonLines(range(3).map((n) => refund(`t${n}`))));
    await api('queues', '{"name": "q", "strategy": "random"}');
    async function label(note) {
      const body = new URLSearchParams({ label: 'supported', guideline: '1', note });
      const reply = await fetch(`${url}/projects/default/queues/q/review/1`, { method: 'POST', body });
      return [reply.status, await reply.text()];
    }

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
