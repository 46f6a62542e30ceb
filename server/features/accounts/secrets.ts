import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { sha256 } from '../../core/hash.js';
import { validate } from '../../core/validate.js';
import { passwordSchema } from './account.js';

/** Only the hash is stored. 256 random bits cannot be guessed, so a fast hash is enough. */
export function newSecret(prefix = ''): { secret: string; hash: string } {
  const secret = prefix + randomBytes(32).toString('base64url');
  return { secret, hash: sha256(secret) };
}

/** scrypt's N, r and p. A hash takes 32 MiB, and records its own cost so that this can rise. */
const COST = [2 ** 15, 8, 3];

function derive(password: string, salt: string, [N, r, p]: number[]): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose an accented letter.
    scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

/** Refuses a password that is too short. It is slow, so call it before opening a transaction. */
export async function hashPassword(password: string): Promise<string> {
  validate(z.object({ password: passwordSchema }), { password });
  const salt = randomBytes(16).toString('base64url');
  return ['scrypt', salt, (await derive(password, salt, COST)).toString('base64url'), ...COST].join('$');
}

/** Takes as long without a hash as with one, so that timing does not tell which names have accounts. */
export async function passwordMatches(password: string, hash?: string): Promise<boolean> {
  const [, salt = '', key, ...cost] = hash?.split('$') ?? [];
  const derived = await derive(password, salt, key ? cost.map(Number) : COST);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
