import type { Drawing } from '../../../views/interactions/conversation.js';
import { offload } from '../../platform/offload/offload.js';
import type { Drawn, Source } from './tasks/draw-record.js';

/** Drawing this many characters takes a few milliseconds, which is no longer than asking a helper. */
const DRAWN_HERE = 30_000;

export async function draw(source: Source, drawing: Drawing): Promise<Drawn> {
  const request = { ...source, ...drawing };
  if (source.document.length > DRAWN_HERE) return offload('requests', 'drawRecord', request);
  return (await import('./tasks/draw-record.js')).drawRecord(request);
}
