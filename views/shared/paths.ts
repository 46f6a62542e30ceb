type Query = Record<string, string | number | null | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(
    ([, value]) => value !== undefined && value !== null && value !== '',
  );
  const text = new URLSearchParams(
    given.map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  return text ? `${path}?${text}` : path;
}

/** The sign-in page, which then leads to `next`. */
export function signInPath(next: string): string {
  return withQuery('/sign-in', { next: next === '/' ? undefined : next });
}

/** Every address inside a project. */
export function pathsOf(project: string) {
  const at = (...parts: (string | number)[]) =>
    ['/projects', ...[project, ...parts].map((part) => encodeURIComponent(part))].join('/');
  return {
    at,
    interactions: (query?: Query) => withQuery(at('interactions'), query),
    // Browsers resolve the path segments `.` and `..`, so such an id goes in the query.
    interaction: (id: string, query?: Query) =>
      /^\.\.?$/.test(id)
        ? withQuery(at('interactions', '-'), { id, ...query })
        : withQuery(at('interactions', id), query),
    review: (queue: string, position?: number, query?: Query) =>
      withQuery(position ? at('queues', queue, 'review', position) : at('queues', queue, 'review'), query),
    dispute: (question: string, query?: Query) => withQuery(at('disputes', question), query),
    edit: (version: string) => withQuery(at('rule'), { from: version }),
    calls: (version: string) => at('detectors', version, 'calls'),
    versions: (question: string) => withQuery(at('versions'), { question }),
    /** Without a detector, it is the one that answers the question. */
    evaluate: (detector?: string | null, question?: string | null) =>
      withQuery(at('evaluate'), detector ? { detector } : { question }),
    releases: (a: string, b: string) => withQuery(at('releases'), { a, b }),
    compare: (a: string, b: string) => withQuery(at('compare'), { a, b }),
  };
}

export type Paths = ReturnType<typeof pathsOf>;
