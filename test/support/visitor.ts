import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { startServer } from '../../server/app.js';
import { findProject } from '../../server/platform/projects.js';
import { atEnd } from './cleanup.js';
import { emptyDatabase, open } from './database.js';

export const PASSWORD = 'correct horse battery';

/** Another server on loopback over the same database. */
export async function serverOn(db, site = {}, port = 0) {
  const server = await startServer(db, { host: '127.0.0.1', port, home: 'default', site });
  atEnd(() => server.stop());
  return server.url;
}

/** The default project of a database that has no accounts yet. */
export async function freshScope() {
  return findProject(await open(await emptyDatabase()), 'default');
}

/** Keeps cookies as a browser does, but follows no redirect and, unlike `fetch`, sends any header. */
export function visitor(url, always = {}) {
  const cookies = new Map();
  async function send(method, path, body?, headers = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const options = { method, path, headers: { ...(cookie && { cookie }), ...always, ...headers } };
    const [response] = await once(request(url, options).end(body), 'response');
    for (const line of response.headers['set-cookie'] ?? []) {
      const [, name, value] = /^(.*?)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const { statusCode: status, headers: received } = response;
    return { status, headers: received, location: received.location, text: await text(response) };
  }
  const post = (path, fields = {}, headers = {}) =>
    send('POST', path, new URLSearchParams(fields).toString(), {
      'content-type': 'application/x-www-form-urlencoded',
      ...headers,
    });
  return {
    cookies,
    send,
    post,
    get: (path, headers = {}) => send('GET', path, undefined, headers),
    signIn: (name, password = PASSWORD) => post('/sign-in', { name, password }),
    isSignedIn: async () => (await send('GET', '/account')).status === 200,
  };
}

/** The link or token that a page shows once. */
export const secretIn = ({ text: html }) => /id="secret">([^<]+)/.exec(html)?.[1];
