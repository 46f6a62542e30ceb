/** Splits the items, in order, into parts that weigh at most `most`. A heavier item is a part by itself. */
export function* byWeight<T>(items: T[], weightOf: (item: T) => number, most: number): Generator<T[]> {
  let [part, weight] = [[] as T[], 0];
  for (const item of items) {
    if (part.length && weight + weightOf(item) > most) {
      yield part;
      [part, weight] = [[], 0];
    }
    part.push(item);
    weight += weightOf(item);
  }
  if (part.length) yield part;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
