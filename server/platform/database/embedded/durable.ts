import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite, type PGliteOptions } from '@electric-sql/pglite';

interface NodeFs {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

type Listeners = Pick<PGliteOptions, 'onStderr'>;

const EIO = 29; // Emscripten's number for it.

/** Opens the cluster in `path`, creating it if need be, with commits that reach the disk. */
export async function openDurable(path: string, listeners: Listeners = {}): Promise<PGlite> {
  if (!fs.existsSync(path)) await create(path, listeners);
  const db = await PGlite.create(path, {
    ...listeners,
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      // A log file that is kept for reuse would keep erased text.
      ...[
        'fsync=on',
        'wal_sync_method=fsync',
        'wal_recycle=off',
        'work_mem=16MB',
        'random_page_cost=1.1',
      ].flatMap((setting) => ['-c', setting]),
    ],
    parsers: { 20: Number },
  });

  // PGlite's file layer ignores fsync. This reaches into its internals, so its version is pinned.
  const nodeFs = (db.Module as unknown as { NODEFS: NodeFs }).NODEFS;
  nodeFs.stream_ops.fsync = (stream) => {
    try {
      if (stream.nfd === undefined) syncPath(nodeFs.realPath(stream.node));
      else fs.fsyncSync(stream.nfd);
      return 0;
    } catch {
      return EIO;
    }
  };
  return db;
}

/** A partly created cluster cannot be opened, so it is created under a temporary name and renamed when complete. */
async function create(path: string, listeners: Listeners): Promise<void> {
  const partial = `${path}.new`;
  fs.rmSync(partial, { recursive: true, force: true });
  fs.mkdirSync(partial, { mode: 0o700 });
  await (await PGlite.create(partial, listeners)).close();
  for (const entry of ['.', ...fs.readdirSync(partial, { recursive: true, encoding: 'utf8' })]) {
    syncPath(join(partial, entry));
  }
  fs.renameSync(partial, path);
  syncPath(dirname(path));
}

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
