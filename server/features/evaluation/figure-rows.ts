// Figures as rows with a column for each evaluation: the few that come first, and all of them.
import { VERDICTS } from '../../core/result.js';
import { percent, roughly } from '../../core/text.js';
import {
  blockOn,
  detailBasisOf,
  estimateOf,
  type Basis,
  type Block,
  type Evaluation,
  type Figure,
} from './evaluation.js';
import {
  BASIS_NAMES,
  fewMisses,
  figureCell,
  FIGURES,
  isKnown,
  isWeighted,
  labelTotal,
  leadBasisOf,
  NOT_KNOWN,
  type Cell,
} from './wording.js';

const HEADLINES = [
  { key: 'recall', name: 'Failures caught', term: 'recall' },
  { key: 'precision', name: 'Flags that are right', term: 'precision' },
  { key: 'failure_rate', name: 'Failures among the claims it finds', term: 'failure rate' },
] as const;

type Key = (typeof HEADLINES)[number]['key'];

/** What a figure is a share of. */
function wholeOf(table: Block['table'], key: Key): number {
  if (key === 'recall') return labelTotal(table, 'unsupported');
  return VERDICTS.filter((verdict) =>
    key === 'precision' ? verdict === 'unsupported' : verdict !== 'no_claim',
  ).reduce((sum, verdict) => sum + table[verdict].unsupported + table[verdict].supported, 0);
}

/** "21 of 30". The part is taken from the share, because an estimate may have been moved away from its table. */
function countsOf({ table }: Block, key: Key, share: number): string {
  const whole = wholeOf(table, key);
  return [share * whole, whole].map((n) => Math.round(n).toLocaleString('en')).join(' of ');
}

export interface HeadlineCell extends Cell {
  /** Absent if the labels say too little to draw it. */
  share?: Record<'value' | 'low' | 'high', number>;
}

function headlineCell(evaluation: Evaluation, basis: Basis, key: Key): HeadlineCell {
  const block = blockOn(evaluation, basis);
  const figure = block[key];
  if (figure.value === null) return { value: 'Not known yet', detail: figure.reason };
  const counts = countsOf(block, key, figure.value);
  const weighted = basis === 'population' && isWeighted(evaluation);
  if (!isKnown(figure)) {
    return weighted
      ? { value: 'Not known yet', detail: 'too few drawn labels' }
      : { value: counts, detail: 'too few to give a share' };
  }
  const few = weighted && key === 'recall' && fewMisses(block);
  if (few) {
    return {
      value: `${roughly(figure.low).replace('%', '')}–${roughly(figure.high)}`,
      detail: `${few}, so the estimate of ${roughly(figure.value)} may be too high`,
      share: figure,
    };
  }
  return {
    value: weighted ? `About ${counts}` : counts,
    detail: `${weighted ? 'estimated ' : ''}${roughly(figure.value)}, likely ${roughly(figure.low)} to ${roughly(figure.high)}`,
    share: figure,
  };
}

/** Counts before shares. The failure rate needs all traffic, and a table that still tells claims from the rest. */
export function headlineRows(evaluations: Evaluation[]) {
  const basis = leadBasisOf(evaluations);
  const rated = basis === 'population' && evaluations.length === 1 && evaluations[0]?.threshold !== 0;
  return HEADLINES.filter(({ key }) => rated || key !== 'failure_rate').map((row) => ({
    ...row,
    values: evaluations.map((evaluation) => headlineCell(evaluation, basis, row.key)),
  }));
}

/** Every figure, with its interval however wide. */
export function figureRows(evaluations: Evaluation[]): { name: string; values: Cell[] }[] {
  const row = (name: string, cell: (evaluation: Evaluation) => Cell) => ({
    name,
    values: evaluations.map(cell),
  });
  const rowsIf = (test: (evaluation: Evaluation) => unknown, rows: () => ReturnType<typeof row>[]) =>
    evaluations.some(test) ? rows() : [];
  const decimal = (value: number | null) => ({ value: value?.toFixed(3) ?? NOT_KNOWN });
  const figure = (given?: Figure) => (given ? figureCell(given) : { value: '–' });
  const estimated = evaluations.some(({ population }) => estimateOf({ population }));
  const on = (name: string, basis: Basis) => (estimated ? `${name}, ${BASIS_NAMES[basis]}` : name);
  const basis = detailBasisOf(evaluations);
  const detail = (name: string, cell: (block: Block) => Cell) =>
    row(on(name, basis), (one) => cell(blockOn(one, basis)));
  const main = [FIGURES[0], FIGURES[1]];
  const onBasis = (one: Basis) =>
    FIGURES.map(({ key, name }) => row(on(name, one), (evaluation) => figure(evaluation[one]?.[key])));
  const failureRate = row(on('Failure rate among claims', 'population'), ({ population }) =>
    figure(population?.failure_rate),
  );
  const [plain, estimates] = [onBasis('labelled'), estimated ? [...onBasis('population'), failureRate] : []];

  return [
    ...(evaluations.some(estimateOf) ? [...estimates, ...plain] : [...plain, ...estimates]),
    ...rowsIf(
      ({ since }) => since?.population,
      () =>
        main.map(({ key, name }) =>
          row(`${name}, samples drawn since the version`, ({ since }) => figure(since?.population?.[key])),
        ),
    ),
    ...rowsIf(
      ({ since }) => since?.labelled.n,
      () =>
        main.map(({ key, name }) =>
          row(`${name}, labels made since the version`, ({ since }) => figure(since?.labelled[key])),
        ),
    ),
    ...rowsIf(
      ({ labelled }) => labelTotal(labelled.table, 'insufficient_evidence'),
      () =>
        main.map(({ key, name }) =>
          detail(`${name} if undecided labels went either way`, ({ ranges: { [key]: range } }) => ({
            value: range ? [...new Set(range.map(percent))].join(' to ') : NOT_KNOWN,
          })),
        ),
    ),
    ...rowsIf(
      (one) => (blockOn(one, basis).evidence_coverage ?? 1) < 1,
      () => [
        detail('Claims that it decides', ({ evidence_coverage: share }) => ({
          value: share === null ? NOT_KNOWN : percent(share),
        })),
        detail('Recall where it decides', ({ recall_decided }) => figure(recall_decided)),
      ],
    ),
    ...rowsIf(
      ({ claim_extraction }) => claim_extraction.recall.value !== null,
      () =>
        main.map(({ key }) =>
          row(`Finding claims: ${key}`, ({ claim_extraction }) => figure(claim_extraction[key])),
        ),
    ),
    detail('Average precision', ({ average_precision }) => decimal(average_precision)),
    detail('ROC AUC', ({ roc_auc }) => decimal(roc_auc)),
  ];
}
