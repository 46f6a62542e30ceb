// Every long-running part of Saydo stops in the same way: it takes no new work, and finishes what it has begun.
// Work that outlasts its grace period is cut off.

export interface Service {
  /** Resolves when all its work has ended. */
  stop(): Promise<void>;
}

/** What `npm start` and `npx saydo` run, which npm may quote. */
const OWN_SCRIPT = /^(node dist\/server\/main\.js serve|["']?saydo["']?)$/;
const PARENT = process.ppid;

/** Waits for `finishing`. If that takes longer than the grace period, `cutOff` has to end it. */
export async function finishWithin(
  graceMs: number,
  finishing: Promise<unknown>,
  cutOff: () => void,
): Promise<void> {
  const timer = setTimeout(cutOff, graceMs);
  await finishing.finally(() => clearTimeout(timer));
}

/**
 * Under npm, Ctrl-C arrives twice. The handlers stay installed, so that the second does not interrupt the
 * shutdown.
 */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
    if (!OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? '')) return;
    // npm passes a signal only to the shell that started this process. The shell exits, so the parent process
    // id changes.
    setInterval(() => process.ppid !== PARENT && resolve('orphaned'), 200).unref();
  });
}
