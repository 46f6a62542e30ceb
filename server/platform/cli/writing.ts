import { accessSync, constants, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileError } from './files.js';

/** Refuses a path before any work is done for it. */
export function requireWritable(path: string): void {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
    accessSync(stats ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError(path, error);
  }
}

/** With the flag `a`, it appends. */
export function writeText(path: string, text: string, flag: 'w' | 'a' = 'w'): Promise<void> {
  return writeFile(path, text, { flag }).catch((error: unknown) => Promise.reject(fileError(path, error)));
}
