import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../server/core/access.js';
import { invite, setPassword } from '../../server/features/accounts/links.js';
import { createProject } from '../../server/features/projects/new-project.js';
import { member } from '../support/people.js';
import { addRecords, chat } from '../support/records.js';
import { useServer } from '../support/server.js';
import { PASSWORD, secretIn, visitor } from '../support/visitor.js';
import { furnish, snapshot } from './furnish.js';
import { crawl } from './routes.js';

const bench = useServer();

// Stops the demo from loading, which is slow.
beforeAll(async () => {
  await addRecords(await createProject(bench.db, 'demo'), [chat('own')]);
});

const unescaped = (text = '') =>
  text.replaceAll('&quot;', '"').replaceAll('&lt;', '<').replaceAll('&amp;', '&');
const attribute = (tag, name) => new RegExp(` ${name}="([^"]*)`).exec(tag)?.[1];

/** What a browser would send for each form of a page, and which of the fields are text boxes. */
function formsIn(html) {
  const forms = html.match(/<form method="post"[^]*?<\/form>/g) ?? [];
  return forms
    .filter((form) => !form.includes('multipart/form-data'))
    .map((form) => {
      const [fields, boxes] = [{}, []];
      const controls = /<textarea[^>]*>([^]*?)<\/textarea>|<select[^]*?<\/select>|<(?:input|button)[^>]*>/g;
      for (const [control, text] of form.matchAll(controls)) {
        const [name, type] = ['name', 'type'].map((key) => attribute(control.split('>')[0], key));
        const unticked = ['checkbox', 'radio'].includes(type) && !/ checked[ />]/.test(control);
        if (!name || unticked || (control.startsWith('<button') && name in fields)) continue;
        const options = control.match(/<option[^>]*>/g) ?? [control];
        const chosen = options.find((option) => / selected[ >]/.test(option)) ?? options[0];
        fields[name] = unescaped(text ?? attribute(chosen, 'value'));
        if (/^<(textarea|input)/.test(control) && [undefined, 'text', 'url'].includes(type)) boxes.push(name);
      }
      const action = unescaped(attribute(form, 'action')).split('#')[0];
      return { action, fields, boxes, inPlace: /^[^>]*hx-post/.test(form) };
    });
}

/** One of each form that an admin can reach, each read just before it is used. What removes things comes last. */
async function* formsOf(client, name) {
  const kindOf = ({ action, fields }) => [action, ...Object.keys(fields)].join(' ');
  const replies = await crawl(client, `/projects/${name}`);
  for (const page of ['/projects', '/account']) replies.set(page, await client.get(page));
  const pages = new Map();
  for (const [page, { text }] of replies)
    for (const form of formsIn(text)) if (form.action !== '/sign-out') pages.set(kindOf(form), page);
  const turn = ([kind]) => Number(/closed|deactivate|erase|\/off/.test(kind));
  for (const [kind, page] of [...pages].toSorted((a, b) => turn(a) - turn(b))) {
    const form = formsIn((await client.get(page)).text).find((one) => kindOf(one) === kind);
    if (form) yield form;
  }
}

async function adminOf(name) {
  const { scope } = await furnish(bench.db, name);
  await member(scope, 'owner');
  await setPassword(scope, 'owner', PASSWORD);
  const client = visitor(bench.url);
  await client.signIn('owner');
  return client;
}

const NEW_PASSWORD = { current_password: PASSWORD, password: `new ${PASSWORD}`, repeated: `new ${PASSWORD}` };

test('every form that changes something is the shared one', () => {
  const views = readdirSync('views', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.tsx'),
  );
  const own = views.filter((file) => /method(="|: ')post/.test(readFileSync(`views/${file}`, 'utf8')));
  expect(own).toEqual(['shared/form.tsx']);
});

test('every form acts once, and gives a double click and a reload the same answer', async () => {
  const client = await adminOf('twice');
  const worked = [];
  for await (const { action, fields, boxes } of formsOf(client, 'twice')) {
    for (const box of boxes.filter(
      (name) => !fields[name] && /name|prompt|note|body|support|insuff/.test(name),
    ))
      fields[box] = `typed-${worked.length}`;
    if ('password' in fields) Object.assign(fields, NEW_PASSWORD);
    const send = async () => {
      const { status, location, text } = await client.post(action, fields);
      return { status, location, text };
    };
    const [first, second] = await Promise.all([send(), send()]);
    expect(second, action).toEqual(first);
    if (first.status >= 400) continue;
    const before = await snapshot(bench.db);
    expect(await send(), action).toEqual(first);
    expect(await snapshot(bench.db), action).toEqual(before);
    worked.push(action);
  }
  expect(worked.length).toBeGreaterThan(25);
  expect(worked).toEqual(expect.arrayContaining(['/account/password', '/projects/twice/queues']));
  expect(await client.isSignedIn()).toBe(true);
});

test('every form that is refused still holds what was typed', async () => {
  const client = await adminOf('refused');
  const [refusals, lost] = [[], []];
  for await (const { action, fields, boxes, inPlace } of formsOf(client, 'refused')) {
    // The page's script leaves such a form as it is.
    if (inPlace || !boxes.length) continue;
    for (const box of boxes) fields[box] = `typed in ${box} ${'(long '.repeat(4000)}`;
    const { status, text } = await client.post(action, fields);
    if (status < 400) continue;
    refusals.push(action);
    lost.push(...boxes.filter((box) => !text.includes(`typed in ${box} `)).map((box) => `${action}: ${box}`));
  }
  expect(lost).toEqual([]);
  expect(refusals.length).toBeGreaterThan(7);
});

test('joining twice signs in, and a form that failed can be sent again', async () => {
  const scope = await bench.project();
  await member(scope, 'owner');
  const { path } = await invite(scope, COMMAND_LINE, { name: 'guest' });
  const guest = visitor(bench.url);
  const [{ fields }] = formsIn((await guest.get(path)).text);
  const join = (client) => client.post(path, { ...fields, password: PASSWORD, repeated: PASSWORD });
  expect((await guest.post(path, fields)).status).toBe(422);
  // The browser never sees the answer to the first click.
  await join(visitor(bench.url));
  expect((await join(guest)).status).toBe(303);
  expect(await guest.isSignedIn()).toBe(true);
});

test('a new link is shown again only to the session that made it, and a fresh form makes another', async () => {
  const scope = await bench.project();
  const admin = visitor(bench.url, (await member(scope, 'owner')).headers);
  async function open() {
    const { text } = await admin.get(`/projects/${scope.project.name}/settings`);
    const { action, fields } = formsIn(text).find((form) => form.action.endsWith('/invitations'));
    return async (client) => secretIn(await client.post(action, { ...fields, name: 'visitor' }));
  }
  const send = await open();
  const link = await send(admin);
  expect(await send(admin)).toBe(link);
  expect(await send(visitor(bench.url))).toBeUndefined();
  expect((await admin.get(new URL(link).pathname)).status).toBe(200);
  expect(await (await open())(admin)).not.toBe(link);
});
