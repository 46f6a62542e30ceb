import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { MIN_RECEIPT_ID, type Receipt } from '../core/receipt.js';
import { excerpt } from '../core/text.js';
import { validate } from '../core/validate.js';
import type { Bytes } from './bytes.js';
import { plainText, shortText, time, withoutPlaceholders } from './cells.js';
import { mapLocated, type Located } from './json-values.js';
import { NUMERAL, numeralReadings } from './numbers.js';
import { readTable, type Cells } from './table.js';

const WANTED = {
  needed: [['interaction', 'id'], ['entity'], ['action'], ['state']],
  aliases: {
    interaction: ['conversation_id', 'session_id', 'trace_id', 'conversation'],
    id: ['receipt_id', 'receipt'],
    entity: ['entity_id'],
    state: ['status'],
    tenant: ['tenant_id'],
    at: ['timestamp', 'time'],
  },
  times: ['at'],
  numbers: ['amount'],
};

/** A spreadsheet writes a long number as 9.0072E+15, and its digits are then lost. */
const exact = shortText.refine(
  (text) => !/^\d(?:[.,]\d+)?E\+\d+$/i.test(text),
  'a spreadsheet has rounded this number; format the column as text and export it again',
);

/** Around the digits may stand a sign, brackets and a currency. */
const AMOUNT = new RegExp(`^([^\\d#/:!?%]{0,6}?)(${NUMERAL.source})([^\\d#:!?%]{0,10})$`);

/** It stays text where a number would lose its currency or a digit. */
const amount = shortText.transform((cell, context) => {
  if (/^-?\d(?:\.\d+)?e[+-]?\d\d?$/i.test(cell)) return Number(cell);
  const [, before = '', numeral = '', after = ''] = AMOUNT.exec(plainText(cell)) ?? [];
  const [withPoint, withComma] = numeralReadings(numeral);
  const digits = withPoint ?? withComma;
  if (!digits) context.addIssue(`expected an amount, found "${excerpt(cell, 60)}"`);
  // Money seldom has three decimals, so 1,250 is 1250 where its column shows nothing else.
  if (withPoint?.includes('.') && withComma) {
    context.addIssue(
      `the point could mark decimals or thousands, and the column does not settle it; remove a thousands mark, or add a fourth decimal, found "${excerpt(cell, 60)}"`,
    );
  }
  const text = `${before}${digits}${after}`;
  return /^-?[\d.]{1,15}$/.test(text) ? Number(text) : text;
});

const rowSchema = z.object({
  interaction: exact.refine((id) => !/\p{Cc}/u.test(id), 'must not hold control characters').optional(),
  action: shortText,
  entity: exact,
  state: shortText,
  tenant: shortText.optional(),
  amount: amount.optional(),
  id: exact.optional(),
  at: time.optional(),
});

/** A tenant or an id may really be NA or none. */
function mayBeEmpty(name: string, text: string): boolean {
  if (name === 'tenant' || name === 'id') return !['NA', 'na', 'none'].includes(text.trim());
  return name === 'amount' || name === 'at';
}

function readRow(written: Cells): Receipt {
  const cells = withoutPlaceholders(written, mayBeEmpty);
  const { interaction, ...fields } = validate(rowSchema, cells);
  if (interaction === undefined && (fields.id?.length ?? 0) < MIN_RECEIPT_ID) {
    throw new InputError(
      `a receipt needs an "interaction", or an "id" of ${MIN_RECEIPT_ID} characters or more that a tool returned`,
    );
  }
  return { interaction, event: { type: 'receipt', ...fields } };
}

/** Adds to `unread` the columns that hold something and mean nothing here. */
export async function* readReceipts(
  source: Bytes,
  unread = new Set<string>(),
): AsyncGenerator<Located<Receipt>> {
  for await (const item of readTable(source, WANTED)) {
    for (const name of Object.keys('value' in item ? item.value : {})) {
      if (name !== 'type' && !Object.hasOwn(rowSchema.shape, name)) unread.add(name);
    }
    yield mapLocated(item, readRow);
  }
}
