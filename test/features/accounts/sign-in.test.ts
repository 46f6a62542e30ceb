import { sql } from 'kysely';
import { beforeAll, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../../server/core/access.js';
import { addPerson, setActive } from '../../../server/features/accounts/people.js';
import { hashPassword, passwordMatches } from '../../../server/features/accounts/secrets.js';
import { member } from '../../support/people.js';
import { range } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { PASSWORD, serverOn, visitor } from '../../support/visitor.js';

const bench = useServer();
let scope;
beforeAll(async () => {
  scope = await bench.project();
  await member(scope, 'owner');
});

const add = (name) => addPerson(scope, COMMAND_LINE, { name, password: PASSWORD });

test('a password is salted, and matches however its accents are composed', async () => {
  const [one, two] = [await hashPassword('café au lait, chaud'), await hashPassword('café au lait, chaud')];
  expect(one).not.toBe(two);
  expect(await passwordMatches('cafe\u0301 au lait, chaud', one)).toBe(true);
  expect(await passwordMatches('cafe au lait, chaud', one)).toBe(false);
  expect(await passwordMatches('')).toBe(false);
});

test('signing in leads back to the page that asked for it, and signing out ends the session on the server', async () => {
  await add('Ada');
  const ada = visitor(bench.url);
  const page = `/projects/${scope.project.name}/queues?page=2`;
  expect((await ada.get(page)).location).toBe(`/sign-in?next=${encodeURIComponent(page)}`);
  const reply = await ada.post('/sign-in', { name: ' ADA ', password: PASSWORD, next: page });
  expect(reply.location).toBe(page);
  expect(reply.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Lax$/);

  const copy = visitor(await serverOn(bench.db), {
    cookie: `saydo_session=${ada.cookies.get('saydo_session')}`,
  });
  expect(await copy.isSignedIn()).toBe(true);
  await ada.post('/sign-out');
  expect([ada.cookies.size, await copy.isSignedIn()]).toEqual([0, false]);
});

test.each(['https://example.com', '//example.com', '/\\example.com', '/\t/example.com', 'javascript:1', ''])(
  'signing in never leads on to %j',
  async (next) => {
    const client = visitor(bench.url, (await member(scope, 'owner')).headers);
    expect((await client.get(`/sign-in?${new URLSearchParams({ next })}`)).location).toBe('/');
  },
);

test('a wrong password, an unknown name and a deactivated account get one answer', async () => {
  await add('bo');
  await add('cy');
  await setActive(scope, COMMAND_LINE, 'cy', false);
  for (const [name, password] of [
    ['bo', 'not the password'],
    ['no\0body', PASSWORD],
    ['cy', PASSWORD],
    ['owner', ''],
  ]) {
    const client = visitor(bench.url);
    const { status, text } = await client.signIn(name, password);
    expect([status, client.cookies.size]).toEqual([401, 0]);
    expect(text).toContain('The name or the password is wrong.');
    expect(text).not.toMatch(/not the password|correct horse/);
  }
});

test('guesses are counted across processes and spellings, and stop even the right password for a while', async () => {
  await add('dee');
  await add('eve');
  const urls = [bench.url, await serverOn(bench.db)];
  const guesses = await Promise.all(
    range(14).map((n) => visitor(urls[n % 2]).signIn(n % 3 ? 'dee' : 'DEE', `guess ${n}`)),
  );
  expect(guesses.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
    ...Array(10).fill(401),
    ...Array(4).fill(429),
  ]);
  expect(await visitor(bench.url).signIn('dee')).toMatchObject({
    status: 429,
    text: expect.stringContaining('15 minutes'),
  });
  expect((await visitor(bench.url).signIn('eve')).status).toBe(303);

  await sql`update password_attempts set expires_at = now() - interval '1 second'`.execute(bench.db);
  expect((await visitor(bench.url).signIn('dee')).status).toBe(303);
});

test('changing a password asks for the old one, and signs out every other browser', async () => {
  await add('flo');
  const [here, there] = [visitor(bench.url), visitor(bench.url)];
  for (const client of [here, there]) await client.signIn('flo');
  const change = async (current_password, password, repeated = password) =>
    (await here.post('/account/password', { current_password, password, repeated })).status;
  expect(await change('not the password', 'a new long password')).toBe(401);
  expect(await change(PASSWORD, 'short')).toBe(422);
  expect(await change(PASSWORD, 'a new long password', 'a mistyped password')).toBe(422);
  expect(await there.isSignedIn()).toBe(true);

  expect(await change(PASSWORD, 'a new long password')).toBe(303);
  expect([await here.isSignedIn(), await there.isSignedIn()]).toEqual([true, false]);
  expect((await there.signIn('flo')).status).toBe(401);
  expect((await there.signIn('flo', 'a new long password')).status).toBe(303);
});

test('a form sent after the session expired is kept for sending again, unless it holds a password', async () => {
  const gus = await member(scope, 'gus');
  await sql`update sessions set expires_at = now() - interval '1 second' where account_id = ${gus.id}`.execute(
    bench.db,
  );
  const client = visitor(bench.url, gus.headers);
  const label = await client.post(`/projects/${scope.project.name}/queues/q/review/1`, {
    note: 'A long thought',
  });
  expect(label).toMatchObject({ status: 401, text: expect.stringContaining('A long thought') });
  const password = await client.post('/account/password', {
    current_password: PASSWORD,
    password: PASSWORD,
    repeated: PASSWORD,
  });
  expect(password.status).toBe(401);
  expect(password.text).not.toContain(PASSWORD);
});
