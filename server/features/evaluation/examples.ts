import type { Version } from '../../core/detector.js';
import type { LabelValue } from '../../core/label.js';
import { explanationOf, isExplained, type Finding, type Verdict } from '../../core/result.js';
import { excerpt, toWords } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectResults } from '../detection/index.js';
import { findRevision } from '../revisions/index.js';
import { readPassage } from './passage.js';
import type { Scored } from './sample.js';
import { isBroken, isFixed, isMistake, verdictOf } from './scored.js';

/** For two versions, what the second broke and fixed; for one, its misses and false alarms. */
export async function findExamples(
  scope: Scope,
  versions: Version[],
  scored: Scored[],
  limit: number,
  threshold?: number,
) {
  const wrong = (label: string) => (row: Scored) => isMistake(row, 0, threshold) && row.label === label;
  const picks =
    versions.length > 1
      ? { Broken: isBroken, Fixed: isFixed }
      : { 'Missed failures': wrong('unsupported'), 'False alarms': wrong('supported') };
  const groups: ExampleGroup[] = [];
  for (const [title, pick] of Object.entries(picks) as [string, (row: Scored) => boolean][]) {
    const rows = scored.filter(pick);
    groups.push({
      title,
      total: rows.length,
      items: await describe(scope, versions, rows.slice(0, limit), threshold),
    });
  }
  return groups;
}

async function describe(
  scope: Scope,
  versions: Version[],
  rows: Scored[],
  threshold?: number,
): Promise<Example[]> {
  const examples: Example[] = [];
  for (const row of rows) {
    const { interaction, revision, label } = row;
    const verdicts = versions.map((_, index) => verdictOf(row, index, threshold));
    const example = { interaction, revision, label, verdicts };
    const found = await findRevision(scope, interaction, revision);
    if (found.erased) {
      examples.push({ ...example, summary: 'This interaction has been erased.' });
      continue;
    }
    // A result that the row lacks may have been stored since, and must not show in a frozen report.
    const stored = await selectResults(
      scope.db,
      found.id,
      versions.map(({ id }) => id),
    );
    const results = versions.map(({ id }, index) => (row.results[index] ? stored.get(id) : undefined));
    const result = results[Math.max(0, verdicts.indexOf('unsupported'))];
    const { words } = readPassage(found.interaction.events, result ?? { findings: [], claims: [] });
    const said = words ? `“${excerpt(words.quote, 200)}”` : 'The agent says nothing.';
    const summary = row.reason ? `${said} Label’s reason: ${toWords(row.reason).toLowerCase()}.` : said;
    const explanations = results.some(isExplained)
      ? results.map((one) => one && explanationOf(one))
      : undefined;
    examples.push({ ...example, summary, finding: result?.findings[0], explanations });
  }
  return examples;
}

/** A mistake to show. A report holds references only, so its words are looked up when it is read. */
export interface Example {
  interaction: string;
  revision: number;
  /** The agent's words, or that they are erased. */
  summary: string;
  label: LabelValue;
  verdicts: Verdict[];
  finding?: Finding;
  /** Each version's reason, if one of them is a judge. */
  explanations?: (string | undefined)[];
}

export interface ExampleGroup {
  title: string;
  total: number;
  items: Example[];
}
