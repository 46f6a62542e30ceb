import { z } from 'zod';
import { ordinalSchema } from '../../../core/fields.js';
import type { Question } from '../../../core/guideline.js';
import type { LabelRecord } from '../../../core/label.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import type { PageContext } from '../../../platform/http/page.js';
import { draw, type Drawn, type Source } from '../../interactions/index.js';

const partSchema = z.object({ part: ordinalSchema.optional() });

/** A record for the page at `address`, with the marks of the label that the answer starts from. */
export function drawItem(
  { request }: PageContext,
  {
    question,
    source,
    address,
    label,
  }: { question: Question; source: Source; address: string; label?: LabelRecord },
): Promise<Drawn> {
  return draw(source, {
    marking: { event: label?.event, missed: label?.missed_claims },
    unfolded: question.name !== DEFAULT_QUESTION,
    address,
    ...readFields(partSchema, request.query),
  });
}
