import type { Interaction, RecordDefaults } from '../../core/interaction.js';
import { ReadingWarnings } from '../../importers/reading-warnings.js';
import type { Upload } from '../../importers/upload.js';
import type { Scope } from '../../platform/database/scope.js';
import { maskerOf } from '../privacy/index.js';
import { findRevision } from '../revisions/index.js';
import { runImport, type Imported } from './imports.js';
import { judgeAdded } from './judge-added.js';
import { readUpload } from './read-upload.js';
import { UnknownStates } from './receipts/unknown-states.js';
import { incoming, storeInteractions, type Incoming, type Stored } from './store-interactions.js';
import type { Read } from './tasks/read-records.js';
import { SpanImport } from './telemetry/import-spans.js';

const REVERTS_AT_ONCE = 100;
/**
 * How many revisions an import judges itself, so that it shows verdicts at once. Judging costs more than
 * storing, so workers do the rest.
 */
const JUDGED_AT_ONCE = 1000;

const holdsSpans = (read: Read) =>
  'rows' in read && (!read.ratings || read.rows.length || read.rejected.length);

export async function importInteractions(
  scope: Scope,
  upload: Upload,
  defaults: RecordDefaults = {},
  onRead?: (read: Read, line: number) => void,
): Promise<Imported> {
  const masker = await maskerOf(scope);
  const unknownStates = await UnknownStates.of(scope);
  const reading = new ReadingWarnings();
  let added: Stored['added'] = [];
  let judged = 0;
  let spans: SpanImport | undefined;

  // A record that repeats an earlier revision reverts the interaction only if it is the file's last record
  // with that id. This maps each such id to that revision's number.
  const reverts = new Map<string, number>();

  async function store(inner: Scope, records: Incoming[], replays?: typeof reverts) {
    const stored = await storeInteractions(inner, records, replays);
    added = stored.added.slice(0, JUDGED_AT_ONCE - judged);
    judged += added.length;
    return stored.changes;
  }

  async function storeNext(inner: Scope): Promise<number> {
    const records: Interaction[] = [];
    for (const [id, number] of reverts) {
      reverts.delete(id);
      const { interaction, erased } = await findRevision(inner, id, number);
      if (!erased && records.push(interaction) === REVERTS_AT_ONCE) break;
    }
    return (await store(inner, await incoming(inner, records))).filter((change) => change === 'updated')
      .length;
  }

  return runImport(scope, upload, {
    kind: 'interactions',
    async *read(bytes) {
      for await (const item of readUpload({ ...upload, bytes }, { masker, defaults, warnings: reading })) {
        if ('value' in item) {
          if (holdsSpans(item.value)) spans ??= await SpanImport.start(scope, defaults);
          onRead?.(item.value, item.line);
        }
        yield item;
      }
    },
    async store(inner, items) {
      const records = items.filter((item) => 'prepared' in item);
      const parts = items.filter((item) => 'rows' in item);
      for (const { notable } of records) unknownStates.add(notable);
      const changes = await store(inner, records, reverts);
      const errors = parts.length ? await spans?.store(inner, parts) : undefined;
      return items.map((item) => ('prepared' in item ? changes.shift() : errors?.get(item)) ?? []);
    },
    finish: () => spans?.finish(),
    warnings: () => [...reading.warnings(), ...reading.ratings.warnings(), ...unknownStates.warnings()],
    postponed: { any: () => reverts.size > 0, storeNext },
    afterCommit: () => judgeAdded(scope, added),
  });
}
