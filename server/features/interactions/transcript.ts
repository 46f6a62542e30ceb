import { pairCalls } from '../../core/calls.js';
import type { Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import { readOutcome } from '../../detectors/completion/evidence/outcome.js';
import { isLookup } from '../../detectors/completion/evidence/tools.js';
import { compileOptions, optionsSchema } from '../../detectors/completion/options.js';
import { buildRows } from '../../detectors/completion/rows/index.js';
import type { Step, Transcript } from './transcript-steps.js';

/** Prepares an interaction for reading, with the `options` of a completion rule. It holds no verdict. */
export function toTranscript(interaction: Interaction, options?: unknown): Transcript {
  const settings = compileOptions(optionsSchema.parse(options ?? {}));
  const { calls } = pairCalls(interaction.events);
  const signatures = calls.map(({ call }) => stringifyJson([call.name, call.arguments], { sortKeys: true }));
  const lastTry = new Map(signatures.map((signature, position) => [signature, position]));

  const steps = calls.map((call, position): Step => {
    const last = call.results.at(-1);
    const { status, detail } = last
      ? readOutcome(last.result, settings)
      : { status: 'missing' as const, detail: '' };
    const retried = status === 'failed' && lastTry.get(signatures[position] ?? '') !== position;
    return { ...call, lookup: isLookup(call.call, settings), retried, status, detail };
  });

  const { rows, otherActions, gaps } = buildRows(interaction, settings);
  const claims = rows
    .flatMap(({ quotes }) => quotes.map(({ event, quote }) => ({ event, quote })))
    .sort((a, b) => a.event - b.event);
  return { interaction, steps, gaps, claims, rows, otherActions };
}

/** A transcript with no claims highlighted, so that the reviewer has to find them. Every action is still listed. */
export function withoutHints(interaction: Interaction): Transcript {
  const events = interaction.events.map((event) =>
    event.type === 'message' ? { ...event, claims: [] } : event,
  );
  return { ...toTranscript({ ...interaction, events }), interaction, unhinted: true };
}
