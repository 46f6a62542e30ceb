import { expect, test } from 'vitest';
import { member } from '../support/people.js';
import { useServer } from '../support/server.js';
import { visitor } from '../support/visitor.js';
import { furnish } from './furnish.js';
import { crawl, refused } from './routes.js';

const bench = useServer();

/** Where a page can post to: its forms that have a button, and what htmx sends. */
function postsIn(html) {
  const forms = (html.match(/<form[^]*?<\/form>/g) ?? []).filter((form) =>
    /^[^>]*method="post"[^]*<button(?! type="button")/.test(form),
  );
  const targets = [
    ...forms.join('').matchAll(/ (?:form)?action="([^"#]+)/g),
    ...html.matchAll(/ hx-post="([^"#]+)/g),
  ];
  return targets
    .map(([, address]) => address.replaceAll('&amp;', '&'))
    .filter((address) => address !== '/sign-out');
}

test.each(['admin', 'viewer', 'reviewer'])(
  'the role %s is offered only links and forms that it may use',
  async (role) => {
    const { scope, opinion } = await furnish(bench.db, `links-${role}`);
    const client = visitor(bench.url, (await member(scope, role, role)).headers);
    const replies = [...(await crawl(client, `/projects/links-${role}`))];
    expect(replies.length).toBeGreaterThan(3);
    expect(replies.filter(([, { status }]) => status >= 400).map(([address]) => address)).toEqual([]);
    expect(replies.some(([, { text }]) => text.includes(opinion))).toBe(role !== 'reviewer');

    // An admin may send every form of a project.
    const posts =
      role === 'admin' ? [] : replies.flatMap(([page, { text }]) => postsIn(text).map((to) => [to, page]));
    const faults = [];
    for (const [to, page] of new Map<string, string>(posts))
      if (refused(await client.post(to))) faults.push(`${page} offers ${to}`);
    expect(faults).toEqual([]);
  },
);
