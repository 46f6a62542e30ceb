import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { VERDICTS, type Verdict } from '../core/result.js';
import { validate } from '../core/validate.js';
import type { Bytes } from './bytes.js';
import { decimal, oneOf, whole, withoutPlaceholders } from './cells.js';
import { mapLocated, type Located } from './json-values.js';
import { INTERACTION_ALIASES, readTable, type Cells } from './table.js';

/** What an outside detector said about an interaction. */
export interface ScoreRow {
  interaction: string;
  revision?: number;
  verdict: Verdict;
  score: number;
}

const WANTED = {
  needed: [['interaction'], ['score', 'verdict']],
  aliases: { interaction: INTERACTION_ALIASES },
};

const rowSchema = z.object({
  interaction: z.string(),
  revision: whole.optional(),
  verdict: oneOf(VERDICTS).optional(),
  score: decimal(1).optional(),
});

function readRow(cells: Cells): ScoreRow {
  const { verdict, score, ...row } = validate(
    rowSchema,
    withoutPlaceholders(cells, (name) => name !== 'interaction'),
  );
  if (verdict === 'no_claim') return { ...row, verdict, score: 0 };
  if (verdict) return { ...row, verdict, score: score ?? (verdict === 'unsupported' ? 1 : 0) };
  if (score === undefined) throw new InputError('the row has neither a score nor a verdict');
  return { ...row, verdict: score >= 0.5 ? 'unsupported' : 'supported', score };
}

/** Adds to `unread` the columns that hold something and mean nothing here. */
export async function* readScores(
  source: Bytes,
  unread = new Set<string>(),
): AsyncGenerator<Located<ScoreRow>> {
  for await (const item of readTable(source, WANTED)) {
    for (const name of Object.keys('value' in item ? item.value : {})) {
      if (!Object.hasOwn(rowSchema.shape, name)) unread.add(name);
    }
    yield mapLocated(item, readRow);
  }
}
