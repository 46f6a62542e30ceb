// Two engines on one folder lose data without any error, so a process must get this lock first. Each process
// listens on its own socket in the lock folder and then connects to every other socket there. It gets the
// lock only if none answers. A socket closes with its process, so the lock needs no cleanup after kill -9.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Channel } from './channel.js';

/** A socket's address holds about 100 bytes. */
const MAX_FOLDER_BYTES = 80;

export interface Lock {
  /** Receives each process that finds the lock taken. */
  onGuest?: (guest: Channel) => void;
  release(): void;
}

/** Either the lock, or a channel to the process that holds it. */
export async function takeLock(folder: string): Promise<{ lock: Lock } | { holder: Channel }> {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.chmodSync(folder, 0o700);
  const linkFolder = Buffer.byteLength(folder) > MAX_FOLDER_BYTES && fs.mkdtempSync(join(tmpdir(), 'saydo-'));
  const shortFolder = linkFolder ? join(linkFolder, 'l') : folder;
  if (linkFolder) fs.symlinkSync(folder, shortFolder);
  try {
    for (;;) {
      const outcome = await tryLock(folder, shortFolder);
      if (outcome) return outcome;
      await sleep(20 + Math.random() * 100);
    }
  } finally {
    if (linkFolder) fs.rmSync(linkFolder, { recursive: true });
  }
}

async function tryLock(
  folder: string,
  shortFolder: string,
): Promise<{ lock: Lock } | { holder: Channel } | undefined> {
  const name = `${randomBytes(6).toString('hex')}.sock`;
  const server = createServer((socket) => {
    const guest = new Channel(socket);
    if (!lock.onGuest) return guest.destroy();
    guest.send('welcome');
    lock.onGuest(guest);
  });
  const lock: Lock = {
    release() {
      server.close();
      fs.rmSync(join(folder, name), { force: true });
    },
  };
  await once(server.listen(join(shortFolder, name)), 'listening');

  try {
    const others = fs.readdirSync(folder).filter((other) => other !== name && other.endsWith('.sock'));
    for (const other of others) {
      const peer = await connectToPeer(join(shortFolder, other));
      if (!peer) continue;
      lock.release();
      // A peer that closes the connection is also trying to get the lock, or is releasing it.
      return (await peer.receive()) === 'welcome' ? { holder: peer } : undefined;
    }
    // An earlier lock holder may have deleted our socket as stale, just before it began to listen.
    if (fs.existsSync(join(folder, name))) {
      for (const stale of others) fs.rmSync(join(folder, stale), { force: true });
      return { lock };
    }
    lock.release();
    return undefined;
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** Returns undefined if no process listens at `path`. Any other failure counts as a live peer, or is thrown. */
async function connectToPeer(path: string): Promise<Channel | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ECONNREFUSED' || code === 'ENOENT') return undefined;
    if (code !== 'ECONNRESET' && code !== 'EAGAIN') throw error;
  }
  return new Channel(socket);
}
