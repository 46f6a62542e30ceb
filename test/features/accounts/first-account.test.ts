import { expect, test } from 'vitest';
import { startServer } from '../../../server/app.js';
import { siteSettings } from '../../../server/config.js';
import { selectPeople } from '../../../server/features/accounts/queries/people.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { privacyOf } from '../../../server/features/privacy/settings.js';
import { isKnownHost, siteAt } from '../../../server/platform/http/site.js';
import { findProject } from '../../../server/platform/projects.js';
import { saydo, serve } from '../../support/cli.js';
import { emptyDatabase } from '../../support/database.js';
import { addLabels, addRecords, chat, collect } from '../../support/records.js';
import { freshScope, PASSWORD, secretIn, serverOn, visitor } from '../../support/visitor.js';

const HOME = '/projects/default';

test('one person on loopback needs no login, and their labels and tokens carry over to the first account', async () => {
  const scope = await freshScope();
  const url = await serverOn(scope.db);
  const [ada, rival] = [visitor(url), visitor(url)];
  const authors = async () =>
    (await collect(await exportLabels(scope, 'completion'))).map(({ reviewer }) => reviewer);
  await addRecords(scope, [chat('a'), chat('b')]);
  await addLabels(scope, 'interaction,label,reviewer\na,supported,local\nb,supported,imported');
  const token = secretIn(await ada.post(`${HOME}/tokens`, { name: 'early', scope: 'read' }));
  const setUp = (client, name) =>
    client.post(`${HOME}/settings/first-account`, { name, password: PASSWORD, repeated: PASSWORD });

  expect((await setUp(ada, 'imported')).text).toContain('one account cannot be two reviewers');
  await Promise.all([setUp(ada, 'Ada'), setUp(rival, 'Rival')]);
  const [first, ...others] = await selectPeople(scope.db);
  expect([first.server_admin, others]).toEqual([true, []]);
  expect([await ada.isSignedIn(), await rival.isSignedIn()]).toEqual([
    first.name === 'Ada',
    first.name === 'Rival',
  ]);
  expect(await authors()).toEqual([first.name, 'imported']);

  const labels = `/api/v1${HOME}/labels`;
  expect(await visitor(url).get(labels)).toMatchObject({
    status: 401,
    headers: { 'www-authenticate': 'Bearer' },
  });
  expect((await visitor(url).get(labels, { authorization: `Bearer ${token}` })).status).toBe(200);
});

test('the forms for the first account and for a new project turn masking on if asked', async () => {
  const { db } = await freshScope();
  const ada = visitor(await serverOn(db));
  await ada.post(`${HOME}/settings/first-account`, { name: 'ada', password: PASSWORD, mask: 'on' });
  await ada.post('/projects', { name: 'masked', mask: 'on' });
  await ada.post('/projects', { name: 'plain' });
  const masks = async (name) => (await privacyOf(await findProject(db, name))).personal;
  expect([await masks('default'), await masks('masked'), await masks('plain')]).toEqual([true, true, false]);
});

test('without an account, no other address is served, and the refusal names the command that mends it', async () => {
  const { db } = await freshScope();
  for (const options of [
    { host: 'saydo.invalid' },
    { site: { origin: 'https://saydo.invalid' } },
    { site: { hosts: ['saydo.invalid'] } },
  ]) {
    const starting = startServer(db, { host: '127.0.0.1', port: 0, home: 'default', ...options });
    await expect(starting).rejects.toThrow('saydo users add NAME');
  }
  const client = visitor(await serverOn(db));
  for (const path of [HOME, `/api/v1${HOME}/labels`]) {
    const { status, text } = await client.get(path, { 'x-forwarded-for': '127.0.0.1, 192.0.2.7' });
    expect([status, text]).toEqual([403, expect.stringContaining('saydo users add NAME')]);
    expect((await client.get(path, { 'x-forwarded-for': '::ffff:127.0.0.1' })).status).toBe(200);
  }
});

test('a server beyond loopback answers to numeric addresses and its own names only', () => {
  const settings = siteSettings({ SAYDO_URL: 'https://Saydo.invalid/', SAYDO_HOSTS: 'Inner' });
  const answered = (host) =>
    ['saydo.invalid', 'INNER', '192.0.2.7', '[2001:db8::7]', 'other.invalid', ''].filter((name) =>
      isKnownHost(siteAt(settings, host, 3000), name),
    );
  expect(answered('0.0.0.0')).toEqual(['saydo.invalid', 'INNER', '192.0.2.7', '[2001:db8::7]']);
  expect(answered('127.0.0.1')).toEqual(['saydo.invalid', 'INNER']);
});

test.each([
  [{ SAYDO_URL: 'saydo.invalid' }, 'starts with https://'],
  [{ SAYDO_URL: 'https://saydo.invalid/tools' }, 'no path'],
  [{ SAYDO_HOSTS: 'one, two:3000' }, '"two:3000"'],
  [{ SAYDO_SSO_ONLY: 'yes' }, 'true or false'],
  [{ SAYDO_SSO_ONLY: 'true' }, 'needs both'],
  [{ SAYDO_OIDC_ISSUER: 'http://id.invalid', SAYDO_OIDC_CLIENT_ID: 'saydo' }, 'must start with https://'],
])('the settings %j are refused', (env, message) => {
  expect(() => siteSettings(env)).toThrow(message);
});

test('the commands manage people and tokens while the server runs', async () => {
  const env = { ...(await emptyDatabase()).env, SAYDO_URL: 'https://saydo.invalid' };
  const run = (line, input?) => saydo([...line.split(' '), '--json'], env, '.', input);
  expect(await run('serve --port 0')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('saydo users add NAME'),
  });
  expect((await run('users add ada --password-stdin', `${PASSWORD}\n`)).json).toEqual({
    name: 'ada',
    active: true,
    server_admin: true,
    roles: { default: 'admin' },
  });
  const { url } = await serve(env);
  expect((await visitor(url).signIn('ada')).status).toBe(303);

  for (const line of ['users add bo --role viewer', 'users invite cy', 'users reset bo']) {
    const { origin, pathname } = new URL((await run(line)).json.link);
    expect([origin, (await visitor(url).post(pathname, { password: PASSWORD })).status]).toEqual([
      env.SAYDO_URL,
      303,
    ]);
  }
  await run('users role bo none');
  await run('users deactivate cy');
  expect(await run('users add ADA')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect((await run('users list')).json.slice(1)).toEqual([
    { name: 'bo', active: true, server_admin: false, roles: {} },
    { name: 'cy', active: false, server_admin: false, roles: { default: 'reviewer' } },
  ]);

  const { token } = (await run('tokens create agent --scope ingest')).json;
  const agent = visitor(url, { authorization: `Bearer ${token}` });
  const send = async () =>
    (await agent.send('POST', `/api/v1${HOME}/interactions`, JSON.stringify(chat('a')))).status;
  expect(await send()).toBe(200);
  await run('tokens revoke agent');
  expect(await send()).toBe(401);
  const time = expect.stringMatching(/^\d{4}-/);
  expect((await run('tokens list')).json).toEqual([
    { name: 'agent', scope: 'ingest', created_by: null, created_at: time, used_at: time, revoked_at: time },
  ]);
});
