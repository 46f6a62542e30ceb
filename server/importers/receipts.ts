import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { MIN_RECEIPT_ID, type Receipt } from '../core/receipt.js';
import { excerpt } from '../core/text.js';
import { validate } from '../core/validate.js';
import type { Bytes } from './bytes.js';
import { shortText, time } from './cells.js';
import { mapLocated, type Located } from './json-values.js';
import { readTable, type Cells } from './table.js';

const NEEDED = [['interaction', 'id'], ['entity'], ['action'], ['state']];
const ALIASES = {
  interaction: ['conversation_id', 'session_id', 'trace_id', 'conversation'],
  id: ['receipt_id', 'receipt'],
  entity: ['entity_id'],
  state: ['status'],
  tenant: ['tenant_id'],
  at: ['timestamp', 'time'],
};

/** A spreadsheet writes a long number as 9.0072E+15, and its digits are then lost. */
const exact = shortText.refine(
  (text) => !/^\d(?:[.,]\d+)?E\+\d+$/i.test(text),
  'a spreadsheet has rounded this number; format the column as text and export it again',
);

const AMOUNT = /^(\D{0,6}?)(\d(?:[\d.,'’\s]*\d)?)(\D{0,10})$/;

/** Digits with a decimal point. One comma before three digits groups thousands, and one point does not. */
function plainDigits(written: string): string | undefined {
  const digits = written.replace(/['’\s]/g, '');
  if (/^\d+(?:\.\d+)?$/.test(digits)) return digits;
  if (/^[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?$/.test(digits)) return digits.replaceAll(',', '');
  if (/^(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?$/.test(digits))
    return digits.replaceAll('.', '').replace(',', '.');
  return undefined;
}

/** It stays text where a number would lose its currency or a digit. */
const amount = shortText.transform((cell, context) => {
  if (/^-?\d(?:\.\d+)?e[+-]?\d\d?$/i.test(cell)) return Number(cell);
  const [, before = '', written = '', after = ''] = AMOUNT.exec(cell.normalize('NFKC')) ?? [];
  const digits = plainDigits(written);
  if (!digits) context.addIssue(`expected an amount, found "${excerpt(cell, 60)}"`);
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

function readRow(cells: Cells): Receipt {
  const { interaction, ...fields } = validate(rowSchema, cells);
  if (interaction === undefined && (fields.id?.length ?? 0) < MIN_RECEIPT_ID) {
    throw new InputError(
      `a receipt needs an "interaction", or an "id" of ${MIN_RECEIPT_ID} characters or more that a tool returned`,
    );
  }
  return { interaction, event: { type: 'receipt', ...fields } };
}

/** Adds to `ignored` the columns that hold something and mean nothing here. */
export async function* readReceipts(
  source: Bytes,
  ignored = new Set<string>(),
): AsyncGenerator<Located<Receipt>> {
  for await (const item of readTable(source, NEEDED, ALIASES)) {
    for (const name of Object.keys('value' in item ? item.value : {})) {
      if (name !== 'type' && !Object.hasOwn(rowSchema.shape, name)) ignored.add(name);
    }
    yield mapLocated(item, readRow);
  }
}
