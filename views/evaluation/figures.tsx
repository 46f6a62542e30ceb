// Measurements, drawn the same way on pages and in reports.
import { LABELS, type LabelValue } from '../../server/core/label.js';
import { VERDICTS, type Verdict } from '../../server/core/result.js';
import { count, toWords } from '../../server/core/text.js';
import { describeBasis } from '../../server/features/evaluation/advice.js';
import {
  blockOn,
  detailBasisOf,
  type Basis,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import { figureRows } from '../../server/features/evaluation/figure-rows.js';
import {
  BASIS_NAMES,
  describeWarnings,
  labelTotal,
  tagsOf,
  VERDICT_MEANINGS,
  verdictTotal,
} from '../../server/features/evaluation/wording.js';
import { Card, Table } from '../shared/basics.js';
import { CurveChart } from './curve-chart.js';
import { Histogram } from './histogram.js';

/** What the figures rest on, and whatever makes them wrong or partial. */
export function LabelNotes({ evaluations }: { evaluations: Evaluation[] }) {
  const warnings = [...new Set(evaluations.flatMap(describeWarnings))];
  return (
    <>
      <p class="row muted small">
        {tagsOf(evaluations).map((tag) => (
          <span class="badge warn">{tag}</span>
        ))}
        <span>{describeBasis(evaluations)}</span>
      </p>
      {warnings.length > 0 && <p class="notice warn">{warnings.join(' ')}</p>}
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

export function HistogramCard({ evaluation, named }: { evaluation: Evaluation; named?: boolean }) {
  const basis = detailBasisOf([evaluation]);
  const { histogram } = blockOn(evaluation, basis);
  return (
    <Card
      title={named ? `Scores of ${evaluation.detector} by label` : 'Scores by label'}
      aside={<BasisTag basis={basis} />}
    >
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

export function Bullets({ sentences }: { sentences: string[] }) {
  return (
    <ul class="bullets">
      {sentences.map((sentence) => (
        <li>{sentence}</li>
      ))}
    </ul>
  );
}
