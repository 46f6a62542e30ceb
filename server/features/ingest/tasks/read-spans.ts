import type { Encoding, Signal } from '../../../core/telemetry.js';
import { readBody } from '../../../importers/otlp/request.js';
import { maskerFrom, type Masking } from '../../privacy/index.js';
import { prepareSpans, type PreparedSpans } from '../prepare.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    readSpans: typeof readSpans;
  }
}

export function readSpans(request: {
  body: Uint8Array;
  encoding: Encoding;
  signal: Signal;
  masking: Masking;
}): PreparedSpans {
  return prepareSpans(readBody(request.body, request.encoding, request.signal), maskerFrom(request.masking));
}
