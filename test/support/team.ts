import { exportLabels } from '../../server/features/labels/labels.js';
import { createQueue } from '../../server/features/review/new-queue.js';
import { skipPractice } from '../../server/features/review/practice.js';
import { member } from './people.js';
import { addRecords, collect, range, refund } from './records.js';

/** Somebody who works in the queue `q` through its pages, as a browser without scripts does. */
export async function reviewerAt(url, scope, name, role = 'reviewer') {
  const { headers, browser, id } = await member(scope, name, role);
  await skipPractice(scope, name);
  const base = `${url}/projects/${scope.project.name}`;
  async function send(path, fields?) {
    const init = fields ? { method: 'POST', body: new URLSearchParams(fields) } : {};
    const response = await fetch(path.startsWith('http') ? path : base + path, { ...init, headers });
    const html = await response.text();
    const [, item] = /data-item="(\d+)"/.exec(html) ?? [];
    const text = html.replace(/<div class="panel".*/s, '').replace(/<[^>]+>/g, ' ');
    return { status: response.status, html, text, item: item && Number(item) };
  }
  const on = (item, action = '') => `/queues/q/review/${item}${action}`;
  return {
    id,
    base,
    browser,
    get: (path) => send(path),
    post: (path, fields = {}) => send(path, fields),
    start: () => send('/queues/q/start', {}),
    label: (item, label, fields = {}) => send(on(item), { label, guideline: 1, ...fields }),
    act: (item, action, fields = {}) => send(on(item, action), fields),
  };
}

/** A project with `size` pending refunds, all in the queue `q` in the order t0, t1, … */
export async function teamAt(bench, size, options = {}) {
  const scope = await bench.project();
  const records = range(size).map((id) => refund(`t${id}`, 'pending'));
  await addRecords(scope, records);
  await createQueue(scope, { name: 'q', interactions: records.map(({ id }) => id), ...options });
  return {
    scope,
    join: (name, role?) => reviewerAt(bench.url, scope, name, role),
    labels: async () => collect(await exportLabels(scope, 'completion')),
  };
}
