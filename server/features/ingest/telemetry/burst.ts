// An exporter drops spans when its queue is full, so a burst is stored first and rebuilt afterwards.

/** Heavy traffic that lasts longer than this is not a burst, and the rebuild has to keep up with it. */
const LONGEST_BURST_MS = 15_000;

let receivingMs = 0;
let [askedAt, calmAt] = [0, 0];

export async function receiving<T>(work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  return work().finally(() => (receivingMs += performance.now() - start));
}

/** Whether storing requests took most of the time since this was last asked. */
export function isInBurst(): boolean {
  const now = performance.now();
  const heavy = receivingMs > (now - askedAt) / 2;
  [receivingMs, askedAt] = [0, now];
  if (!heavy) calmAt = now;
  return heavy && now - calmAt < LONGEST_BURST_MS;
}
