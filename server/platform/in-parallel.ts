/** Does the work on several items at a time. After a failure it begins no other, and waits for those under way. */
export async function inParallel<T>(
  items: AsyncGenerator<T> | Generator<T>,
  atOnce: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const loops = Array.from({ length: atOnce }, async () => {
    for await (const item of items) await work(item);
  });
  for (const loop of await Promise.allSettled(loops)) if (loop.status === 'rejected') throw loop.reason;
}

/** For work that is awaited later. A failure is thrown there, and is not reported as an unhandled rejection. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
