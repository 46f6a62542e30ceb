import { LABELS } from '../../../core/label.js';
import { VERDICTS } from '../../../core/result.js';
import { excerpt, toWords } from '../../../core/text.js';
import { describeTime } from '../../../core/time.js';
import {
  BASIS_NAMES,
  blockOn,
  cellText,
  describeCaveats,
  describeSignificance,
  describeStrategy,
  detailBasisOf,
  diffBlock,
  differenceRows,
  DIMENSIONS,
  document,
  fenced,
  figureCell,
  figureTable,
  headlineBlocks,
  isKnown,
  labelsCounted,
  list,
  namedStrata,
  NOT_KNOWN,
  plain,
  table,
  type Basis,
  type Comparison,
  type Evaluation,
  type ExampleGroup,
} from '../../evaluation/index.js';
import type { Report } from '../format-2.js';
import type { OpenReport } from '../report.js';
import {
  ALL_EXAMPLES,
  comparisonOf,
  describeAgreement,
  describeGuideline,
  describeLimits,
  describeNextStep,
  describeOrigin,
  describeReport,
  describeSetting,
  describeThresholds,
  exclusionsOf,
  HOW_TO_VERIFY,
  largestGroups,
  NO_EXCLUSIONS,
  PAIR_COLUMNS,
  pairRows,
  splitExamples,
  subjectOf,
} from '../wording.js';

const PAGE_BREAK = '<div style="break-after: page"></div>';

function differences(comparison: Comparison) {
  const { basis } = comparison;
  return [
    `## How sure the difference is (${BASIS_NAMES[basis]})`,
    table(
      ['Figure', 'Value (95% interval)'],
      differenceRows(comparison).map(({ name, cell }) => [name, cellText(cell)]),
    ),
    plain(describeSignificance(comparison)),
  ];
}

function verdictTable(evaluation: Evaluation, basis: Basis) {
  const cells = blockOn(evaluation, basis).table;
  return [
    `### ${plain(evaluation.detector)}, ${basis === 'population' ? 'estimated for ' : ''}${BASIS_NAMES[basis]}`,
    table(
      ['Verdict', ...LABELS.map((label) => `Labelled ${toWords(label).toLowerCase()}`)],
      VERDICTS.map((verdict) => [
        toWords(verdict),
        ...LABELS.map((label) => Math.round(cells[verdict][label])),
      ]),
    ),
  ];
}

function breakdowns(report: Report) {
  const { evaluation, note } = largestGroups(report);
  const tables = DIMENSIONS.filter((name) => evaluation.breakdowns[name].length).map((name) =>
    table(
      [toWords(name), 'Labels', 'Caught', 'Missed', 'False alarms', 'Precision', 'Recall'],
      evaluation.breakdowns[name].map(({ group, n, caught, missed, false_alarms, precision, recall }) => [
        group ?? 'None',
        n,
        caught,
        missed,
        false_alarms,
        ...[precision, recall].map((figure) => (isKnown(figure) ? cellText(figureCell(figure)) : NOT_KNOWN)),
      ]),
    ),
  );
  const title = `## Where ${plain(evaluation.detector)} does well and badly (${BASIS_NAMES[detailBasisOf([evaluation])]})`;
  return tables.length ? [title, ...tables, note] : [];
}

function examples({ title, total, items }: ExampleGroup) {
  const rows = items.map(({ interaction, label, verdicts, finding, summary, explanations }) => [
    interaction,
    toWords(label),
    verdicts.map(toWords).join(' → '),
    [
      finding?.quote ? `“${excerpt(finding.quote, 200)}”` : summary,
      explanations ? explanations.map((text) => excerpt(text || '–', 400)).join(' → ') : finding?.message,
    ]
      .filter(Boolean)
      .join(' '),
  ]);
  return [
    `### ${title} (${total.toLocaleString('en')})`,
    table(['Interaction', 'Label', 'Verdict', 'What happened'], rows),
  ];
}

function sampling({ draws }: Report) {
  if (!draws.length) return ['No sample was drawn, so every label counts as hand-picked.'];
  return draws.flatMap(({ queue, strategy, detectors, seed, created_at, strata }) => [
    plain(
      `${describeStrategy(strategy, detectors)}: the queue “${queue}”, seed ${seed}, drawn ${describeTime(created_at)}.`,
    ),
    table(
      ['Stratum', 'Interactions', 'Drawn', 'Labels counted'],
      namedStrata(strata).map((one) => [one.name, one.size, one.drawn, labelsCounted(one)]),
    ),
  ]);
}

export function reportMarkdown({ report, title, fingerprint, diff, examples: groups }: OpenReport): string {
  const { evaluations, versions, agreement } = report;
  const [subject, comparison, exclusions] = [subjectOf(report), comparisonOf(report), exclusionsOf(report)];
  const bases: Basis[] =
    detailBasisOf(evaluations) === 'population' ? ['labelled', 'population'] : ['labelled'];
  const { first, others } = splitExamples(groups);
  return document([
    `# ${plain(title)}`,
    `${plain(describeReport(report))}.`,
    `**${plain(report.conclusion)}**`,
    ...headlineBlocks(evaluations),
    `**Next step:** ${plain(describeNextStep(report))}`,
    plain(describeSetting(report)),
    first.length > 0 && '## Examples',
    ...first.flatMap(examples),
    PAGE_BREAK,
    ...(others.length ? ['## More examples', ...others.flatMap(examples), ALL_EXAMPLES] : []),
    ...(comparison ? differences(comparison) : []),
    '## All figures',
    figureTable(evaluations),
    list(describeThresholds(subject)),
    '## Verdicts by label',
    ...evaluations.flatMap((evaluation) => bases.flatMap((basis) => verdictTable(evaluation, basis))),
    ...breakdowns(report),
    '## Versions',
    ...versions.flatMap((version) => [
      `${plain(version.detector)}: ${describeOrigin(version)}, SHA-256 \`${version.hash}\``,
      version.source && !diff && fenced('yaml', version.source),
    ]),
    diff && diffBlock(diff),
    '## Labels',
    list([...describeCaveats(evaluations), ...describeGuideline(report)]),
    '## Sampling design',
    ...sampling(report),
    '## Exclusions',
    exclusions.length ? table(['Left out', 'Interactions'], exclusions) : NO_EXCLUSIONS,
    '## Reviewer agreement',
    plain(describeAgreement(agreement)),
    Boolean(agreement?.pairs.length) && table(PAIR_COLUMNS, pairRows(agreement)),
    '## Method and limits',
    list(describeLimits(report)),
    `${HOW_TO_VERIFY} \`${fingerprint}\``,
  ]);
}
