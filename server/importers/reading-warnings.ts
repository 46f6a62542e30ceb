import type { Interaction } from '../core/interaction.js';
import { count, excerpt } from '../core/text.js';
import type { Reading } from './format.js';
import { FoundValues } from './ratings/found-values.js';

/** A file can name any number of unknown things, so those past this many are counted together. */
const MAX_KINDS = 10;

/** Counts what the readers of a file dropped or did not understand. */
export class ReadingWarnings {
  /** Only an import warns of these. */
  readonly ratings = new FoundValues();
  private readonly gaps = new Map<string, number>();
  private readonly leftOut = new Map<string, number>();

  add({
    interaction,
    leftOut = [],
    ratings,
  }: Partial<Reading> & { interaction?: Pick<Interaction, 'events'> }): void {
    this.ratings.add(ratings);
    const causes = interaction?.events.flatMap((event) => (event.type === 'gap' ? event.cause : []));
    for (const cause of new Set(causes)) tally(this.gaps, cause, 'another cause');
    for (const thing of leftOut) tally(this.leftOut, thing, 'something else');
  }

  warnings(): string[] {
    const things = [...this.leftOut].map(([thing, n]) => (n > 1 ? `${thing} (${count(n, 'time')})` : thing));
    return [
      ...[...this.gaps].map(
        ([cause, n]) => `${count(n, 'interaction has', 'interactions have')} a gap: ${cause}.`,
      ),
      ...(things.length ? [`Left out: ${things.join('; ')}.`] : []),
    ];
  }
}

function tally(counts: Map<string, number>, text: string, other: string): void {
  const short = excerpt(text, 200);
  const key = counts.has(short) || counts.size < MAX_KINDS ? short : other;
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
