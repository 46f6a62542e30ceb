// Measurements, drawn the same way on pages and in reports.
import { LABELS, type LabelValue } from '../../server/core/label.js';
import { VERDICTS, type Verdict } from '../../server/core/result.js';
import { count, excerpt, toWords } from '../../server/core/text.js';
import { describeBasis, describePlainCount } from '../../server/features/evaluation/advice.js';
import {
  blockOn,
  detailBasisOf,
  type Basis,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import type { Example, ExampleGroup } from '../../server/features/evaluation/examples.js';
import {
  BASIS_NAMES,
  describeLabels,
  describeMethod,
  describeP,
  figureRows,
  labelTotal,
  VERDICT_MEANINGS,
  verdictTotal,
} from '../../server/features/evaluation/wording.js';
import { Badge, Card, Table } from '../shared/basics.js';
import { CurveChart } from './curve-chart.js';
import { Histogram } from './histogram.js';

/** What the figures rest on and, for one version, why plain counting gives others. */
export function LabelNotes({ evaluations }: { evaluations: Evaluation[] }) {
  const [first, second] = evaluations;
  const gap = first && !second && describePlainCount(first);
  return (
    <>
      {gap && <p class="gap">{gap}</p>}
      <p class="muted">
        {[describeBasis(evaluations), ...new Set(evaluations.flatMap(describeLabels))].join(' ')}
      </p>
    </>
  );
}

/** How a cell of the table counts in precision and recall. */
function roleOf(verdict: Verdict, label: LabelValue): [tone: string, name: string] {
  if (label === 'insufficient_evidence') return ['', ''];
  if (verdict === 'unsupported') return label === 'unsupported' ? ['good', 'caught'] : ['bad', 'false alarm'];
  return label === 'unsupported' ? ['bad', 'missed'] : ['', ''];
}

type CellLink = (verdict: Verdict, label: LabelValue) => string;

/** Numbers of labels or, for the population, the interactions that they stand for. */
export function VerdictTable({
  evaluation,
  href,
  basis = 'labelled',
}: {
  evaluation: Evaluation;
  href?: CellLink;
  basis?: Basis;
}) {
  const { table, counts } = blockOn(evaluation, basis);
  const weighted = basis === 'population';
  const whole = (n: number) => Math.round(n).toLocaleString('en');
  const head = ['Verdict', ...LABELS.map((label) => `Labelled ${toWords(label).toLowerCase()}`), 'All'];
  return (
    <div class="matrix">
      <Table name={`Verdicts of ${evaluation.detector} by label${weighted ? ', estimated' : ''}`} head={head}>
        {VERDICTS.map((verdict) => (
          <tr>
            <th scope="row">
              {toWords(verdict)} <small>{VERDICT_MEANINGS[verdict]}</small>
            </th>
            {LABELS.map((label) => {
              const cell = table[verdict][label];
              const [tone, role] = cell ? roleOf(verdict, label) : ['zero', ''];
              const note = weighted && cell ? `from ${count(counts[verdict][label], 'label')}` : role;
              const content = [whole(cell), note && <small> {note}</small>];
              return (
                <td class={tone} data-cell={weighted ? undefined : `${verdict}/${label}`}>
                  {href ? <a href={href(verdict, label)}>{content}</a> : <span>{content}</span>}
                </td>
              );
            })}
            <td class="muted">{whole(verdictTotal(table, verdict))}</td>
          </tr>
        ))}
        <tr class="muted">
          <th scope="row">All</th>
          {LABELS.map((label) => (
            <td>{whole(labelTotal(table, label))}</td>
          ))}
          <td>{whole(LABELS.reduce((sum, label) => sum + labelTotal(table, label), 0))}</td>
        </tr>
      </Table>
    </div>
  );
}

export function BasisTag({ basis }: { basis: Basis }) {
  return <span class="badge">{toWords(BASIS_NAMES[basis])}</span>;
}

/** With `choosable`, its steps carry their thresholds, for the page's script. */
export function CurveCard({ evaluations, choosable }: { evaluations: Evaluation[]; choosable?: boolean }) {
  const basis = detailBasisOf(evaluations);
  return (
    <Card title="Precision against recall" aside={<BasisTag basis={basis} />}>
      {evaluations.some((one) => blockOn(one, basis).curve.length) ? (
        <CurveChart evaluations={evaluations} basis={basis} choosable={choosable} />
      ) : (
        <p class="muted">
          There is no curve until a failure is labelled on which the detector does not abstain.
        </p>
      )}
    </Card>
  );
}

export function HistogramCard({ evaluation }: { evaluation: Evaluation }) {
  const basis = detailBasisOf([evaluation]);
  const { histogram } = blockOn(evaluation, basis);
  return (
    <Card title="Scores by label" aside={<BasisTag basis={basis} />}>
      {histogram.some(({ unsupported, supported }) => unsupported + supported) ? (
        <Histogram bins={histogram} detector={evaluation.detector} threshold={evaluation.threshold} />
      ) : (
        <p class="muted">Nothing labelled supported or unsupported has a score yet.</p>
      )}
    </Card>
  );
}

export function FigureTable({ evaluations }: { evaluations: Evaluation[] }) {
  return (
    <Table
      name="All figures"
      head={['Figure (95% interval)', ...evaluations.map(({ detector }) => detector)]}
    >
      {figureRows(evaluations).map(({ name, values }) => (
        <tr>
          <th scope="row">{name}</th>
          {values.map(({ value, detail }) => (
            <td>
              {value} {detail && <small class="below">{detail}</small>}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

/** The curve beside the table of figures, with the paired test if two versions are compared. */
export function CurveAndFigures({ evaluations, p }: { evaluations: Evaluation[]; p: number | null }) {
  return (
    <div class="grid two">
      <CurveCard evaluations={evaluations} />
      <Card title="All figures">
        <FigureTable evaluations={evaluations} />
        {p !== null && <p class="muted small">Exact McNemar test on fixed against broken: {describeP(p)}.</p>}
      </Card>
    </div>
  );
}

type ExampleLink = (example: Example) => string;

export function ExampleGroups({ groups, href }: { groups: ExampleGroup[]; href?: ExampleLink }) {
  return (
    <div class="grid two">
      {groups.map((group) => (
        <Examples group={group} href={href} />
      ))}
    </div>
  );
}

function Examples({ group, href }: { group: ExampleGroup; href?: ExampleLink }) {
  const { title, total, items } = group;
  return (
    <Card title={`${title} (${total.toLocaleString('en')})`}>
      {total === 0 && <p class="muted">None.</p>}
      <ul class="list">
        {items.map((example) => (
          <li>
            <div class="row spread">
              {href ? <a href={href(example)}>{example.interaction}</a> : <b>{example.interaction}</b>}
              <span class="row small muted">
                Labelled <Badge value={example.label} />
              </span>
            </div>
            <p class="clip">
              {example.finding?.quote ? `“${excerpt(example.finding.quote, 200)}”` : example.summary}
            </p>
            <p class="muted small">
              Verdict: {example.verdicts.map(toWords).join(' → ')}.{' '}
              {!example.explanations && example.finding?.message}
            </p>
            {example.explanations?.map(
              (text, index, { length }) =>
                text && (
                  <p class="muted small">
                    {length > 1 && <b>{index ? 'After: ' : 'Before: '}</b>}
                    {excerpt(text, 400)}
                  </p>
                ),
            )}
          </li>
        ))}
      </ul>
      {total > items.length && (
        <p class="muted small">The first {items.length} are shown. A report’s CSV and JSON list them all.</p>
      )}
    </Card>
  );
}

export function Method() {
  return (
    <ul class="bullets muted">
      {describeMethod().map((sentence) => (
        <li>{sentence}</li>
      ))}
    </ul>
  );
}
