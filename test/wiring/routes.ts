import { createApp } from '../../server/app.js';

function routesIn(router, prefix) {
  return router.stack.flatMap(({ route, handle, rawPath }) => {
    if (!route) return handle.stack ? routesIn(handle, `${prefix}/${rawPath}`) : [];
    return [route.path].flat().flatMap((own) => {
      const path = `${prefix}/${own}`.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
      return Object.keys(route.methods).map((method) => ({
        name: `${method.toUpperCase()} ${path}`,
        method: method.toUpperCase(),
        path,
        need: route.stack.findLast((layer) => layer.method === method)?.handle.need,
      }));
    });
  });
}

const turnOf = ({ method, path }) => (method === 'GET' ? 0 : path.includes('erase') ? 2 : 1);

/** Every route of the app, read from its routers, with reads first, and erasure last so that it leaves the rest their data. */
export const ROUTES = routesIn(createApp(undefined, 'default').router, '').toSorted(
  (a, b) => turnOf(a) - turnOf(b),
);

/** The names of the folders whose `:parameters` a path has: `queues` and `review` in `/queues/:q/review/:n`. */
export const foldersOf = (path) =>
  [...path.replace(/[{}]/g, '').matchAll(/([\w-]+)\/:/g)].map(([, name]) => name);

/** The route's address with and without its optional parts. A parameter of an unknown kind is 1. */
export function addressesOf(path, ids) {
  const fill = (pattern) => {
    let folder;
    return pattern.replace(/[^/]+/g, (part) => {
      if (!part.startsWith(':')) return (folder = part);
      return encodeURIComponent(part === ':format' ? 'html' : (ids[folder] ?? 1));
    });
  };
  return [...new Set([fill(path.replace(/\{.*?\}/g, '')), fill(path.replace(/[{}]/g, ''))])];
}

export const forPrograms = ({ path }) => /^\/(api\/|v1\/|metrics$)/.test(path);

/** Sends `fields` as a page's form, or else in the query. `project` is for addresses that name none. */
export function call(client, { method, path }, address, fields = {}, project = 'default') {
  const form = new URLSearchParams(path === '/metrics' ? { project } : fields).toString();
  if (method === 'GET') return client.get(form ? `${address}?${form}` : address);
  if (forPrograms({ path })) {
    return client.send(method, `${address}?${form}`, '{}', {
      'content-type': 'application/json',
      'x-saydo-project': project,
    });
  }
  return client.send(method, address, form, { 'content-type': 'application/x-www-form-urlencoded' });
}

const PATTERNS = ROUTES.filter(({ method }) => method === 'GET').map(
  ({ path }) => new RegExp(`^${path.replace(/:(?!format)\w+/g, '[^/]+').replace(/\{(.*?)\}/g, '($1)?')}$`),
);

/** The same for addresses that differ only in their ids and values. */
function shapeOf(address) {
  const [path, query = ''] = address.split('?');
  return `${PATTERNS.find((pattern) => pattern.test(path)) ?? path} ${query.replace(/=[^&]*/g, '')}`;
}

/** Follows links and redirects from `start`, one of each shape, and returns every reply by its address. */
export async function crawl(client, start) {
  const [replies, shapes, waiting] = [new Map(), new Set(), [start]];
  for (const address of waiting) {
    const shape = shapeOf(address);
    if (shapes.has(shape)) continue;
    shapes.add(shape);
    const reply = await client.get(address);
    replies.set(address, reply);
    const links = [...reply.text.matchAll(/ (?:href|hx-get)="(\/[^"#]*)/g)].map(([, link]) =>
      link.replaceAll('&amp;', '&'),
    );
    waiting.push(...[reply.location ?? [], links].flat().filter((link) => link.startsWith(start)));
  }
  return replies;
}

/** Whether a reply turns its caller away, as opposed to faulting what they sent. */
export function refused({ status, location, text }) {
  if (status === 401 || location?.startsWith('/sign-in')) return true;
  return (
    status >= 403 && /does not allow|Only a server admin may|no project of this name|token is for/.test(text)
  );
}
