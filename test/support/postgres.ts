import { hash } from 'node:crypto';
import { tmpdir } from 'node:os';
import pg from 'pg';
import { SERVER_URL } from './needs.js';

/** Starts the name of every database that this run makes on the server. */
export const databasePrefix = () => `saydo_test_${hash('sha256', tmpdir()).slice(0, 8)}_`;

export async function onServer(sql, url = SERVER_URL) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}
