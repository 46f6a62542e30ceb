import { duration, heading, median, number, report, seconds } from './support/figures.mjs';
import { labeller } from './support/labeller.mjs';
import { ask, serve } from './support/saydo.mjs';
import { LABELLED, trafficOf } from './support/traffic.mjs';

const PAGES = {
  List: 'interactions',
  'Filter by verdict': 'interactions?verdict=unsupported',
  'Filter by label': 'interactions?label=unsupported',
  'Filter: not labelled': 'interactions?label=none',
  'Filter by tool': 'interactions?tool=issue_refund',
  'Filter by tenant': 'interactions?tenant=tenant+7',
  'Filter by the oldest release': 'interactions?release=release+0',
  'Search for a common word': 'interactions?q=order',
  'Search for one id': 'interactions?q=i10000007',
  Evaluation: 'evaluate',
  Monitor: 'monitor',
  Overview: '',
};

/** These read more as the project grows. Some have a target all the same. */
const GROWING = {
  Comparison: ['compare?b=completion', 3],
  Inbox: ['inbox', 3],
  'Queue progress': ['queues', 3],
  'Exact total of a filter': ['interactions?verdict=unsupported&whole=yes'],
  'Search to the end': ['interactions?q=i10000007&whole=yes'],
  'Corrected rate': ['monitor?corrected=yes'],
  'Monitor, by the hour': ['monitor?period=day'],
  Instrumentation: ['instrumentation'],
};

/** The two visits take turns, so that other work on the machine slows both alike. */
async function compare(name, visits, repeats, atMost, before = () => Promise.resolve()) {
  const times = visits.map(() => []);
  for (let round = 0; round <= repeats; round++) {
    await before();
    for (const [at, visit] of visits.entries()) times[at].push(await seconds(visit));
  }
  const [small, large] = times.map(([_first, ...rest]) => median(rest));
  report(name, `${duration(large)} against ${duration(small)}`, { value: large / small, atMost });
}

export async function measure(options) {
  if (!options.engines.includes('server')) return;
  const size = Math.max(10 * LABELLED, options.scaled(1_000_000));
  heading(`Pages at ${number(size)} interactions against a tenth, both with ${number(2 * LABELLED)} labels`);
  const [small, large] = [await trafficOf(size / 10), await trafficOf(size)];
  const projects = [];
  for (const { env } of [small, large]) projects.push(`${(await serve(env)).url}/projects/default`);
  const visits = (path) => projects.map((project) => () => ask(`${project}/${path}`));

  report(
    'A draw, against one scan of the results',
    `${duration(large.draw.seconds)} against ${duration(large.scan)}`,
    {
      value: large.draw.seconds / large.scan,
      atMost: 5,
    },
  );
  report('Its memory', `${number(large.draw.megabytes)} against ${number(small.draw.megabytes)} MB`);
  report('Testing all of it for alerts', duration(large.alerts));
  report('First evaluation after the draw', duration(await seconds(visits('evaluate')[1])));
  const labellers = projects.map(labeller);
  await compare('Label and next item', labellers, 15, 3);
  for (const [name, path] of Object.entries(PAGES)) await compare(name, visits(path), 7, 3);
  for (const [name, [path, atMost]] of Object.entries(GROWING)) await compare(name, visits(path), 3, atMost);

  heading('Against the list page');
  for (const name of ['Evaluation', 'Overview']) {
    const pair = [visits(PAGES.List)[1], visits(PAGES[name])[1]];
    await compare(name, pair, 7, 8);
    await compare(`${name}, after each new label`, pair, 7, 8, labellers[1]);
  }
}
