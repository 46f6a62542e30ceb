import { createServer } from 'node:http';
import { beforeAll, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../../server/core/access.js';
import { invite, issueReset } from '../../../server/features/accounts/links.js';
import { addPerson, findPerson, setActive } from '../../../server/features/accounts/people.js';
import { member } from '../../support/people.js';
import { startProvider } from '../../support/provider.js';
import { listen } from '../../support/server.js';
import { freshScope, PASSWORD, serverOn, visitor } from '../../support/visitor.js';

let scope, provider, url, strictUrl;
beforeAll(async () => {
  [scope, provider] = [await freshScope(), await startProvider()];
  await member(scope, 'owner');
  url = await serverOn(scope.db, { sso: provider.settings });
  strictUrl = await serverOn(scope.db, { sso: { ...provider.settings, only: true } });
  provider.open(url, strictUrl);
});

/** Goes where `leaving` sends the browser, signs on as `subject`, and returns the path that leads back. */
async function atProvider(leaving, subject, at = provider) {
  at.subject = subject;
  const browser = visitor(at.settings.issuer);
  let address = new URL(leaving.headers.refresh.replace('0; url=', ''));
  while (address.origin === at.settings.issuer) {
    address = new URL((await browser.get(address.pathname + address.search)).location, address);
  }
  return address.pathname + address.search;
}

const signOn = async (client, subject, fields = {}, at = provider) =>
  client.get(await atProvider(await client.post('/sso', fields), subject, at));
const invitation = async (name) => ({ link: (await invite(scope, COMMAND_LINE, { name })).secret });

test('an invitation ties a sign-on to an account, which opens by it until it is deactivated', async () => {
  expect((await signOn(visitor(url), 'id-ada', await invitation('ada'))).location).toBe('/projects/default');
  expect(await findPerson(scope.db, 'ada')).toMatchObject({ has_sso: true, has_password: false });
  const ada = visitor(url);
  expect((await signOn(ada, 'id-ada', { next: '/projects' })).location).toBe('/projects');
  expect((await ada.get('/account')).text).toContain('<h1>ada</h1>');

  expect((await signOn(visitor(url), 'id-ada', await invitation('ada again'))).text).toContain(
    'belongs to the account',
  );
  await setActive(scope, COMMAND_LINE, 'ada', false);
  expect([await ada.isSignedIn(), (await signOn(ada, 'id-ada')).status]).toEqual([false, 403]);
});

test("nobody gets in by the provider's word alone, even under the name of an account", async () => {
  const client = visitor(url);
  expect(await signOn(client, 'owner')).toMatchObject({
    status: 403,
    text: expect.stringContaining('invitation link'),
  });
  expect((await signOn(client, '')).text).toContain('did not succeed: not on the list');
  expect(client.cookies.size).toBe(0);
});

test("the provider's answer works once, and only in the browser that asked for it", async () => {
  await signOn(visitor(url), 'id-bo', await invitation('bo'));
  const [bo, other] = [visitor(url), visitor(url)];
  const answer = await atProvider(await bo.post('/sso'), 'id-bo');
  expect((await other.get(answer)).text).toContain('started in another browser');
  await other.post('/sso');
  expect((await other.get(answer)).status).toBe(422);

  const replay = visitor(url, { cookie: `saydo_sso=${bo.cookies.get('saydo_sso')}` });
  expect([(await bo.get(answer)).status, (await replay.get(answer)).status]).toEqual([303, 422]);
  expect(await other.isSignedIn()).toBe(false);
});

test('someone with a password connects single sign-on by giving it', async () => {
  await addPerson(scope, COMMAND_LINE, { name: 'cy', password: PASSWORD });
  const cy = visitor(url);
  await cy.signIn('cy');
  expect((await cy.post('/account/sso', { current_password: 'not the password' })).status).toBe(401);
  const back = await cy.get(
    await atProvider(await cy.post('/account/sso', { current_password: PASSWORD }), 'id-cy'),
  );
  expect((await cy.get(back.location)).text).toContain('Connected.');
  expect([(await signOn(visitor(url), 'id-cy')).status, (await visitor(url).signIn('cy')).status]).toEqual([
    303, 303,
  ]);
});

test('where only single sign-on is allowed, no password, reset link or earlier session gets round it', async () => {
  await addPerson(scope, COMMAND_LINE, { name: 'dee', password: PASSWORD });
  const { headers } = await member(scope, 'dee', 'viewer');
  const dee = visitor(strictUrl, headers);
  expect([await dee.isSignedIn(), (await dee.get('/api/v1/projects/default/labels')).status]).toEqual([
    false,
    401,
  ]);
  expect((await dee.signIn('dee')).status).toBe(403);
  const reset = await issueReset(scope, COMMAND_LINE, 'dee');
  for (const { path } of [reset, await invite(scope, COMMAND_LINE, { name: 'eve' })]) {
    expect((await dee.get(path)).text).not.toContain('type="password"');
    expect((await dee.post(path, { password: PASSWORD })).status).toBe(403);
  }
  expect(dee.cookies.size).toBe(0);

  const moved = visitor(strictUrl);
  await signOn(moved, 'id-dee', { link: reset.secret });
  expect([await moved.isSignedIn(), (await findPerson(scope.db, 'dee')).has_password]).toEqual([true, false]);
});

test.each([
  ['client_secret_post', ['client_secret_basic', 'client_secret_post']],
  ['client_secret_basic', null],
  ['none', ['none', 'client_secret_post']],
])('the client authenticates by %s where the provider offers %j', async (method, offered) => {
  const other = await startProvider(method, offered);
  const own = await serverOn(scope.db, { sso: other.settings });
  other.open(own);
  const client = visitor(own);
  // The same subject at another provider is someone else.
  expect((await signOn(client, 'id-bo', {}, other)).status).toBe(403);
  await signOn(client, 'id-bo', await invitation(method), other);
  expect((await client.get('/account')).text).toContain(`<h1>${method}</h1>`);
});

test('a wrong client secret and a provider that is down are named as the cause', async () => {
  for (const method of ['client_secret_basic', 'client_secret_post']) {
    const other = await startProvider(method);
    const own = await serverOn(scope.db, { sso: { ...other.settings, clientSecret: 'mistyped' } });
    other.open(own);
    expect((await signOn(visitor(own), 'id-bo', {}, other)).text).toContain(
      'refused the client id or secret',
    );
  }

  const issuer = `http://127.0.0.1:${await listen(createServer((_request, response) => response.writeHead(502).end()))}`;
  const client = visitor(await serverOn(scope.db, { sso: { ...provider.settings, issuer } }));
  expect(await client.post('/sso')).toMatchObject({
    status: 503,
    text: expect.stringContaining('SAYDO_OIDC_ISSUER'),
  });
});
