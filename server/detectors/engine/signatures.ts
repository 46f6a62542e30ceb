import { createHmac, timingSafeEqual } from 'node:crypto';
import { canonicalJson } from '../shared/fingerprint.js';
import type { EventOf, Interaction } from '../../core/interaction.js';

type Handle = EventOf<'handle'>;

export function signatureOf(handle: Omit<Handle, 'type' | 'consumed'>, key: string): string {
  const { delegation_id, call_id, fingerprint = null, signed_at = null } = handle;
  const signed = canonicalJson({ delegation_id, call_id, fingerprint, signed_at });
  return `hmac-sha256:${createHmac('sha256', key).update(signed).digest('hex')}`;
}

function isSigned(handle: Handle, key: string): boolean {
  const [given, right] = [Buffer.from(handle.signature ?? ''), Buffer.from(signatureOf(handle, key))];
  return given.length === right.length && timingSafeEqual(given, right);
}

function mapHandles(interaction: Interaction, change: (handle: Handle) => Handle): Interaction {
  if (!interaction.events.some(({ type }) => type === 'handle')) return interaction;
  return {
    ...interaction,
    events: interaction.events.map((event) => (event.type === 'handle' ? change(event) : event)),
  };
}

/**
 * Sets each handle's `verified` to whether it is signed with the key, replacing any value that was sent. This
 * is stored in the revision, so that a result never depends on which key a process has.
 */
export function checkSignatures(interaction: Interaction, key?: string): Interaction {
  return key
    ? mapHandles(interaction, (handle) => ({ ...handle, verified: isSigned(handle, key) }))
    : interaction;
}

/** Signs the verified handles again after masking, which changes their fingerprints. */
export function renewSignatures(checked: Interaction, key?: string): Interaction {
  if (!key) return checked;
  return mapHandles(checked, (handle) =>
    handle.verified ? { ...handle, signature: signatureOf(handle, key) } : handle,
  );
}
