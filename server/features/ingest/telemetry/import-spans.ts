import { messageOf } from '../../../core/errors.js';
import { count } from '../../../core/text.js';
import { readRequests } from '../../../importers/otlp/file.js';
import type { Received } from '../../../importers/otlp/request.js';
import type { Upload } from '../../../importers/upload.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import { maskerOf } from '../../privacy/index.js';
import { importStopped } from '../import-stopped.js';
import { addSummary, emptySummary, markFailed, type Imported } from '../imports.js';
import { addToImport, endImport, insertImport, insertRejections } from '../queries/imports.js';
import { countChanges, selectLastRevisionId } from '../queries/traces.js';
import { staleLabelWarnings } from '../stale-labels.js';
import { rebuildTraces } from './rebuild-traces.js';
import { prepare } from './receive.js';

/**
 * Imports a file of OTLP requests. As for any other file, the summary counts conversations; its rejections are
 * spans, and the notice adds the spans up.
 */
export async function importSpans(scope: Scope, upload: Upload): Promise<Imported> {
  const { db, project } = scope;
  const masker = await maskerOf(scope);
  // Rebuild the spans that came earlier first, so that their changes are not counted for this file.
  await rebuildTraces(scope);
  const since = await selectLastRevisionId(db);
  const id = await insertImport(db, project.id, 'interactions', masker.text(upload.name));
  const summary = emptySummary();
  const traces = new Set<string>();
  const records = { created: 0, unchanged: 0 };

  try {
    for await (const item of readRequests(upload.bytes)) {
      const received: Received =
        'error' in item ? { spansAndLogs: [], rejected: [{ message: item.error }], ignored: 0 } : item.value;
      const store = prepare(received, masker);
      await atomically(scope, async (inner) => {
        const { created, unchanged, rejected } = await store(inner);
        const part = {
          ...emptySummary(),
          rejected: rejected.map((message) => ({ file: upload.name, line: item.line, message })),
        };
        await addToImport(inner.db, id, part, null);
        await insertRejections(
          inner.db,
          id,
          rejected.map((message) => ({ line: item.line, message: masker.message(message) })),
        );
        addSummary(summary, part);
        records.created += created;
        records.unchanged += unchanged;
      });
      for (const { trace } of received.spansAndLogs) traces.add(trace);
    }
    await rebuildTraces(scope);
    const changes = emptySummary();
    for (const { change, n } of await countChanges(db, project.id, [...traces], since)) changes[change] = n;
    await addToImport(db, id, changes, null);
    addSummary(summary, changes);
  } catch (error) {
    await markFailed(scope, id, masker.message(messageOf(error)));
    throw importStopped(error, { ...records, updated: 0 });
  }

  const [conversations, rejected] = [
    summary.created + summary.updated + summary.unchanged,
    summary.rejected.length,
  ];
  const all = count(
    records.created + records.unchanged + rejected,
    'span or log record',
    'spans or log records',
  );
  const made = conversations ? ` They belong to ${count(conversations, 'conversation')}.` : '';
  const notice = `${all}: ${records.created} new, ${records.unchanged} known or not about an agent, ${rejected} rejected.${made}`;
  if (!conversations) summary.warnings.push('The spans and log records make no conversation.');
  summary.warnings.push(...(await staleLabelWarnings(scope, since)));
  await endImport(db, id, 'done', [notice, ...summary.warnings].join('\n'));
  return { id, summary, notice };
}
