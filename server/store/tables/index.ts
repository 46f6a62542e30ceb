import type { AccountTables } from './accounts.js';
import type { ImportTables } from './imports.js';
import type { InteractionTables } from './interactions.js';
import type { LiveTables } from './live.js';
import type { MeasurementTables } from './measurement.js';
import type { MonitorTables } from './monitor.js';
import type { ReviewTables } from './review.js';
import type { SpanTables } from './spans.js';

export interface Tables
  extends
    AccountTables,
    ReviewTables,
    MeasurementTables,
    ImportTables,
    MonitorTables,
    InteractionTables,
    LiveTables,
    SpanTables {}
