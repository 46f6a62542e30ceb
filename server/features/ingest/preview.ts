import { readDocument, type RecordDefaults } from '../../core/interaction.js';
import type { Located } from '../../importers/json-values.js';
import { ReadingWarnings } from '../../importers/reading-warnings.js';
import type { Upload } from '../../importers/upload.js';
import type { Scope } from '../../platform/database/scope.js';
import { maskerOf, trialMasker } from '../privacy/index.js';
import { selectFamilies, type Family } from '../revisions/index.js';
import { emptySummary } from './imports.js';
import { matchRevisions, type KnownContent } from './known-revisions.js';
import { previewWarnings, type Preview } from './preview-summary.js';
import { readUpload } from './read-upload.js';
import { UnknownStates } from './receipts/unknown-states.js';
import { erasedOrMergedOutcome } from './store-interactions.js';
import type { ReadRecord } from './tasks/read-records.js';

const EXAMPLES = 3;
const BATCH = 50;

const revisionWith = (hash: string): KnownContent => ({
  content_hash: hash,
  sent_hash: hash,
  other_hashes: [],
});

/** Reads files as an import would, and stores nothing. There is no scope if the project does not exist yet. */
export class Previewer {
  readonly preview: Preview = { ...emptySummary(), formats: {}, events: {}, incomplete: 0, examples: [] };
  /** By id, the hashes of each revision, with those that the files so far would add. */
  private readonly histories = new Map<string, KnownContent[]>();
  /** Ids whose last record so far has the content of an earlier revision. */
  private readonly reverts = new Map<string, string>();
  readonly reading = new ReadingWarnings();
  private unknownStates?: UnknownStates;

  constructor(
    private readonly scope?: Scope,
    private readonly defaults: RecordDefaults = {},
  ) {}

  async add(upload: Upload): Promise<void> {
    const { scope, defaults, reading: warnings } = this;
    this.unknownStates ??= await UnknownStates.of(scope);
    const masker = scope ? await maskerOf(scope) : trialMasker();
    let batch: Located<ReadRecord>[] = [];
    for await (const item of readUpload(upload, { masker, defaults, warnings, assembled: true })) {
      if ('error' in item) batch.push(item);
      else if ('prepared' in item.value) batch.push({ line: item.line, value: item.value });
      if (batch.length < BATCH) continue;
      await this.count(upload.name, batch, masker.on);
      batch = [];
    }
    await this.count(upload.name, batch, masker.on);
    for (const [id, hash] of this.reverts) {
      this.histories.get(id)?.push(revisionWith(hash));
      this.preview.unchanged--;
      this.preview.updated++;
    }
    this.reverts.clear();
    this.preview.warnings = [
      ...previewWarnings(this.preview),
      ...this.reading.warnings(),
      ...this.reading.ratings.warnings(),
      ...this.unknownStates.warnings(),
    ];
  }

  private async count(file: string, batch: Located<ReadRecord>[], masks: boolean): Promise<void> {
    const { scope, preview } = this;
    const ids = batch.flatMap((item) => ('value' in item ? item.value.prepared.newRevision.externalId : []));
    const families = scope && (await selectFamilies(scope.db, scope.project.id, ids));

    for (const item of batch) {
      if ('error' in item) {
        preview.rejected.push({ file: item.file ?? file, line: item.line, message: item.error });
        continue;
      }
      const { line, value } = item;
      const { externalId, columns } = value.prepared.newRevision;
      const change = this.changeOf(value, masks, families?.get(externalId));
      if (typeof change !== 'string') {
        preview.rejected.push({ file, line, message: change.message });
        continue;
      }
      const { format = '' } = value;
      preview[change]++;
      preview.formats[format] = (preview.formats[format] ?? 0) + 1;
      for (const type of value.types) preview.events[type] = (preview.events[type] ?? 0) + 1;
      this.unknownStates?.add(value.notable);
      if (!columns.complete) preview.incomplete++;
      if (preview.examples.length < EXAMPLES) preview.examples.push(readDocument(columns.document));
    }
  }

  private changeOf({ prepared, revision }: ReadRecord, masks: boolean, family?: Family) {
    const [id, hash] = [prepared.newRevision.externalId, prepared.newRevision.columns.content_hash];
    const unmasked = prepared.unmasked?.content;
    const history = this.histories.get(id) ?? [...(family?.revisions ?? [])];
    const matches = matchRevisions(history, masks, hash, unmasked);
    this.histories.set(id, history);
    this.reverts.delete(id);
    const known = matches.includes(true);
    const outcome = family && erasedOrMergedOutcome(id, family, known);
    if (outcome) return outcome;
    if (matches.at(-1) || matches[(revision ?? 0) - 1]) return 'unchanged';
    if (!known || revision) return history.push(revisionWith(hash)) === 1 ? 'created' : 'updated';
    this.reverts.set(id, hash);
    return 'unchanged';
  }
}
