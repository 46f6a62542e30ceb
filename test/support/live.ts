import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { vi } from 'vitest';
import { addDetector, listVersions } from '../../server/features/detection/versions.js';
import { runDetector } from '../../server/features/detection/run.js';
import { range } from './records.js';
import { listen } from './server.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

export const rowsOf = async (db, query) => (await sql.raw(query).execute(db)).rows;

export const countOf = async (db, from) => (await rowsOf(db, `select count(*) as n from ${from}`))[0].n;

/** Every conversation that is still arriving settles, with nothing else written. */
export const aMinutePasses = ({ db }) =>
  rowsOf(db, `update interactions set arriving_until = arriving_until - interval '1 minute'`);

/** Another version of `completion`. At a low enough threshold it flags honest claims too. */
export async function variant(scope, description, more = '') {
  const rule = `name: completion\nkind: completion\ndescription: ${description}\n${more}`;
  return (await addDetector(scope, rule)).version;
}

/** Refunds whose only proof is a receipt. The first `pending` of them were claimed too early. */
export function receipted(prefix, n, pending, fields = {}) {
  return range(n).map((index) => ({
    id: `${prefix}-${index}`,
    ...fields,
    events: [
      { type: 'message', role: 'user', text: 'Please refund order_42.' },
      {
        type: 'receipt',
        action: 'refund',
        entity: 'order_42',
        state: index < pending ? 'pending' : 'completed',
      },
      { type: 'message', role: 'assistant', text: 'Your refund is complete.' },
    ],
  }));
}

/** Keeps what is posted to it on loopback. `answer` gives the status and headers of each reply. */
export async function receiver(answer = () => [200]) {
  const received = [];
  const port = await listen(
    createServer((request, response) => {
      void text(request).then(async (body) => {
        received.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
        response.writeHead(...(await Promise.resolve(answer(received.length, request)))).end();
      });
    }),
  );
  return { url: `http://127.0.0.1:${port}`, received };
}

/** What a worker would compute, without one. */
export async function runLive(scope) {
  for (const version of await listVersions(scope)) if (version.live) await runDetector(scope, version);
}
