import type { AccountTables } from '../../features/accounts/queries/tables.js';
import type { ImportTables } from '../../features/ingest/queries/tables.js';
import type { InteractionTables } from '../../features/revisions/queries/tables.js';
import type { LiveTables } from '../../features/alerts/queries/tables.js';
import type { MeasurementTables } from '../../features/detection/queries/tables.js';
import type { MonitorTables } from '../../features/monitoring/queries/tables.js';
import type { ReviewTables } from '../../features/review/queries/tables.js';
import type { SpanTables } from '../../features/ingest/queries/span-tables.js';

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
