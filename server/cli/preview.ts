import { stringifyJson } from '../model/json.js';
import { describeEvents, outline, previewWarnings, type Preview } from '../model/preview.js';
import { count, excerpt } from '../model/text.js';
import { describeImport } from '../model/wording.js';
import type { Upload } from '../workflows/imports.js';
import { Previewer } from '../workflows/preview.js';
import { listProjects } from '../workflows/projects.js';
import { DEFAULT_PROJECT } from '../model/names.js';
import { EXIT, type Context } from './context.js';
import { columns, noteRejections, print } from './output.js';

const EVENTS_SHOWN = 12;

function describe(preview: Preview): string {
  const [first] = preview.examples;
  const formats = Object.entries(preview.formats).map(([name, n]) => `${count(n, 'interaction')} as ${name}`);
  const rows = (first?.events ?? []).map(outline).map(({ who, text }) => [`  ${who}`, excerpt(text, 100)]);
  return [
    first ? `Read ${formats.join(', ')}: ${describeEvents(preview.events)}.` : 'Read no interactions.',
    ...previewWarnings(preview),
    ...(first ? ['', `The first, ${first.id}:`, columns(rows.slice(0, EVENTS_SHOWN))] : []),
    ...(rows.length > EVENTS_SHOWN ? [`  …and ${count(rows.length - EVENTS_SHOWN, 'more event')}`] : []),
    '',
    `Nothing was stored. An import would give ${describeImport({ ...preview, rejected: preview.rejected.length })}.`,
  ].join('\n');
}

/** Answers as an import would, and adds what was understood. It makes no project. */
export async function previewFiles(context: Context, files: Upload[]): Promise<void> {
  const name = context.options.project ?? DEFAULT_PROJECT;
  const exists = (await listProjects(await context.database())).some((project) => project.name === name);
  const previewer = new Previewer(exists ? await context.scope() : undefined);
  for (const file of files) await previewer.add(file);
  const { preview } = previewer;
  noteRejections(preview.rejected);
  if (preview.rejected.length) context.fail(EXIT.badInput);
  // The examples may hold numbers that only this serialiser writes whole.
  if (context.options.json) await print(`${stringifyJson(preview, { indent: true })}\n`);
  else await context.answer(preview, describe(preview));
}
