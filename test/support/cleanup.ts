import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const cleanups = [];

/** Runs when the test file ends, in the reverse order of registration. */
export function atEnd(cleanup) {
  cleanups.push(cleanup);
}

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function scratchFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'test-'));
  atEnd(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}
