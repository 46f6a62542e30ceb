import { pairCalls } from '../../core/calls.js';
import type { Interaction } from '../../core/interaction.js';
import { parseJson, stringifyJson } from '../../core/json.js';
import { DEFAULT_PRIVACY, type Privacy } from '../../core/privacy.js';
import type { ReceiptEvent } from '../../core/receipt.js';
import { shapeOf } from '../../detectors/language/mentions.js';
import { fingerprintOf, fingerprintsOf } from '../../detectors/shared/fingerprint.js';
import { createMasker, type Masker as Plain } from '../../importers/masking/masker.js';
import { storedForms } from '../../importers/masking/search.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectInteractions } from '../revisions/index.js';
import { selectPrivacy } from './queries/settings.js';

/** What a masker is made from, for a helper process to make its own. */
export interface Masking {
  settings: Privacy;
  key: string;
}

/** Two maskers with the same `setting` mask in the same way. */
export type Masker = Plain & { masking: Masking; setting: string; hasFields: boolean };

export async function maskerOf({ db, project }: Scope): Promise<Masker> {
  return maskerFrom(await selectPrivacy(db, project.id));
}

export function maskerFrom({ settings, key }: Masking): Masker {
  return {
    ...createMasker(settings, key, shapeOf),
    masking: { settings, key },
    setting: JSON.stringify(settings),
    hasFields: settings.fields.length > 0,
  };
}

/** Masks what people write about these revisions, including the values that are tokens there. */
export async function noteMasker(scope: Scope, revisionIds: number[]) {
  const masker = await maskerOf(scope);
  const contents = new Map(masker.on ? await selectInteractions(scope.db, revisionIds) : []);
  return (revisionId: number, note: string): string => {
    const interaction = contents.get(revisionId);
    return (interaction ? masker.within([interaction]) : masker).text(note);
  };
}

/** For each term of a search, the forms under which this project may have stored it. */
export async function searchForms({ db, project }: Scope, terms: string[]): Promise<string[][]> {
  if (!terms.length) return [];
  const { settings, key } = await selectPrivacy(db, project.id);
  return storedForms(terms, settings, key, shapeOf);
}

/** Uses a separate key, so that the tokens reveal nothing about the project's tokens. */
export function trialMasker(privacy = DEFAULT_PRIVACY): Masker {
  return maskerFrom({ settings: privacy, key: 'trial' });
}

/** Masks a receipt as it is stored. */
export function maskReceipt(masker: Plain, document: string): string {
  return stringifyJson(masker.receipt(parseJson(document) as unknown as ReceiptEvent));
}

/**
 * Masks an interaction. A handle whose fingerprint matched its call gets the fingerprint of the masked call,
 * so that it still matches. Any other handle keeps its fingerprint, and still does not match.
 */
export function maskInteraction(masker: Plain, raw: Interaction): Interaction {
  const masked = masker.interaction(raw);
  if (masked === raw || !raw.events.some(({ type }) => type === 'handle')) return masked;

  const keyOf = (callId: string, fingerprint: string) => `${fingerprint.toLowerCase()} ${callId}`;
  const renewed = new Map<string, string>();
  const after = pairCalls(masked.events).calls;
  pairCalls(raw.events).calls.forEach(({ call, results }, position) => {
    results.forEach(({ result }, turn) => {
      const [request, response] = [
        after[position]?.call.arguments,
        after[position]?.results[turn]?.result.content,
      ];
      const fitting = fingerprintsOf(request, response);
      const proofs = fingerprintsOf(call.arguments, result.content);
      for (const proof of proofs.filter((one) => !fitting.includes(one))) {
        renewed.set(keyOf(call.id, proof), fingerprintOf(request, response));
      }
    });
  });
  const events = masked.events.map((event) => {
    const fingerprint = event.type === 'handle' && renewed.get(keyOf(event.call_id, event.fingerprint ?? ''));
    return fingerprint ? { ...event, fingerprint } : event;
  });
  return { ...masked, events };
}
