import { hash as digest } from 'node:crypto';
import type { Interaction } from './interaction.js';
import { stringifyJson } from './json.js';

export function sha256(text: string): string {
  return digest('sha256', text);
}

/**
 * `content` tells whether a record changed at all. `evidence` covers only what a label depends on, so that a
 * corrected release name does not make labels stale. Both are stored: changing either formula needs a
 * migration.
 */
export function hashInteraction(record: Omit<Interaction, 'id'>): { content: string; evidence: string } {
  const { events, tenant, evidence_complete, release, intent, started_at, attributes } = record;
  const hash = (value: unknown) => sha256(stringifyJson(value, { sortKeys: true }));
  const evidence = hash({ events, tenant, incomplete: evidence_complete === false });
  return {
    evidence,
    content: hash({ evidence, evidence_complete, release, intent, started_at, attributes }),
  };
}
