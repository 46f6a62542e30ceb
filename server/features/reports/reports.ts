import type { Version } from '../../core/detector.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { RELEASE } from '../../core/package.js';
import type { Scope } from '../../platform/database/scope.js';
import { diffRules, findQuestion, listVersions, pickVersion } from '../detection/index.js';
import {
  DEFAULT_MISS_COST,
  drawTotal,
  findExamples,
  isBroken,
  loadSample,
  type ExampleGroup,
  type MeasureOptions,
} from '../evaluation/index.js';
import { opinionsOn } from '../review/index.js';
import { figuresOf, fingerprintOf, weightsOf, type Inputs } from './figures.js';
import type { Report } from './format-2.js';
import { selectLabelNumbers, selectReport } from './queries/reports.js';
import { openReleaseReport } from './release-reports.js';
import { requireKnownFormat, type OpenReleaseReport, type OpenReport } from './report.js';
import { storeReport } from './store-report.js';

const EXAMPLES = 10;

/** Freezes the evaluation of one version, or the comparison of two, and returns the report's number. */
export async function freezeReport(
  scope: Scope,
  a: Version,
  b?: Version,
  options: MeasureOptions = {},
): Promise<number> {
  if (b && options.threshold !== undefined) {
    throw new InputError(
      'Two versions are compared by their own verdicts. A threshold goes with one version.',
    );
  }
  const inputs = await loadInputs(scope, b ? [a, b] : [a], options);
  const { conclusion, ...figures } = figuresOf(inputs);
  // For whoever opens the file: the conclusion first, and the long lists last.
  const { format, rows, frame, opinions, ...rest } = inputs;
  return storeReport(scope, titleOf(inputs), (head) => ({
    format,
    ...head,
    conclusion,
    ...rest,
    ...figures,
    rows,
    frame,
    opinions,
  }));
}

async function loadInputs(
  scope: Scope,
  versions: [Version, ...Version[]],
  { threshold, minPrecision, missCost, basis }: MeasureOptions,
): Promise<Omit<Inputs, 'number' | 'created_at'>> {
  const sample = await loadSample(scope, versions, undefined, threshold);
  const { id, guideline } = await findQuestion(scope, sample.question);
  const numbers = await selectLabelNumbers(scope.db, id);
  const opinions = await opinionsOn(scope, sample.question);
  return {
    format: 2,
    project: scope.project.name,
    release: RELEASE,
    ...sample,
    versions: versions.map((version, index) => ({
      detector: versionName(version),
      hash: version.hash,
      logic_revision: version.logicRevision,
      source: version.source,
      created_at: sample.versions[index]?.created_at ?? null,
    })),
    guideline: { version: guideline.number, prompt: guideline.prompt, body: guideline.body },
    settings: {
      threshold: threshold ?? null,
      min_precision: minPrecision ?? null,
      miss_cost: missCost ?? DEFAULT_MISS_COST,
      basis: basis ?? null,
    },
    draws: sample.draws.map((draw) => ({
      ...draw,
      detector: draw.detectors[0] ?? null,
      size: drawTotal(draw, 'drawn'),
    })),
    rows: sample.rows.map((row) => ({
      ...row,
      label_ids: row.label_ids.map((key) => numbers.get(key) as number),
    })),
    opinions: opinions.map(({ interaction, reviewer, source, label }) => ({
      interaction,
      reviewer,
      source,
      label,
    })),
  };
}

function titleOf({ versions }: Pick<Report, 'versions'>): string {
  const names = versions.map(({ detector }) => detector);
  return `${names.length > 1 ? 'Comparison' : 'Evaluation'} of ${names.join(' and ')}`;
}

export async function openReport(scope: Scope, number: number): Promise<OpenReport | OpenReleaseReport> {
  const report = await selectReport(scope.db, scope.project.id, number);
  if (!report) throw new NotFoundError(`There is no report ${number} in this project.`);
  requireKnownFormat(report);
  if (report.format === 3) return openReleaseReport(scope, report);
  return {
    report,
    title: titleOf(report),
    fingerprint: fingerprintOf(report),
    weights: weightsOf(report),
    examples: await examplesOf(scope, report),
    diff: diffRules(report.versions[0]?.source, report.versions[1]?.source ?? null),
  };
}

/** A comparison has what B fixed and broke, and then the mistakes that both make. */
async function examplesOf(scope: Scope, { versions, rows, settings }: Report): Promise<ExampleGroup[]> {
  const all = await listVersions(scope);
  const named = versions.map(({ detector }) => pickVersion(all, detector));
  const groups = await findExamples(scope, named, rows, EXAMPLES, settings.threshold ?? undefined);
  if (named.length === 1) return groups;
  const unchanged = rows
    .filter((row) => !isBroken(row))
    .map((row) => ({ ...row, results: row.results.slice(1) }));
  const left = await findExamples(scope, named.slice(1), unchanged, EXAMPLES);
  return [
    ...groups,
    ...left.filter(({ total }) => total).map((group) => ({ ...group, title: `${group.title} of both` })),
  ];
}
