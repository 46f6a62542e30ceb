import { percent, toWords } from '../../server/core/text.js';
import {
  detailBasisOf,
  DIMENSIONS,
  type Dimension,
  type Evaluation,
  type Figure,
} from '../../server/features/evaluation/evaluation.js';
import { describeInterval } from '../../server/features/evaluation/wording.js';
import { Card, Table } from '../shared/basics.js';
import { BasisTag } from './figures.js';
import { IntervalBar } from './interval-bar.js';

const TITLES: Record<Dimension, string> = {
  release: 'By release',
  tool: 'By tool called',
  tenant: 'By tenant',
  reason: 'By the reviewer’s reason',
  finding: 'By the detector’s reason',
};

function Share({ figure }: { figure: Figure }) {
  if (figure.value === null) {
    return (
      <td class="bar muted" title={toWords(figure.reason)}>
        –
      </td>
    );
  }
  return (
    <td class="bar">
      {percent(figure.value)} <small class="nowrap">{describeInterval(figure)}</small>
      <IntervalBar {...figure} />
    </td>
  );
}

/** Only the first table is unfolded, unless `open`. */
export function Breakdowns({ evaluation, open }: { evaluation: Evaluation; open?: boolean }) {
  const dimensions = DIMENSIONS.filter((dimension) => evaluation.breakdowns[dimension].length);
  if (!dimensions.length) return null;
  const basis = detailBasisOf([evaluation]);
  const head = [
    basis === 'population' ? 'Drawn labels' : 'Labels',
    'Caught',
    'Missed',
    'False alarms',
    'Precision',
    'Recall',
  ];
  return (
    <Card title={`Where ${evaluation.detector} does well and badly`} aside={<BasisTag basis={basis} />}>
      {dimensions.map((dimension, index) => (
        <details class="breakdown" open={open || index === 0}>
          <summary>{TITLES[dimension]}</summary>
          <Table name={`${TITLES[dimension]}, ${evaluation.detector}`} head={[toWords(dimension), ...head]}>
            {evaluation.breakdowns[dimension].map(({ group, precision, recall, ...counts }) => (
              <tr>
                <th scope="row">{group ?? <span class="muted">None</span>}</th>
                {[counts.n, counts.caught, counts.missed, counts.false_alarms].map((n) => (
                  <td>{n.toLocaleString('en')}</td>
                ))}
                <Share figure={precision} />
                <Share figure={recall} />
              </tr>
            ))}
          </Table>
        </details>
      ))}
      <p class="muted small">Among many small groups, some stand out by chance. Check the intervals.</p>
    </Card>
  );
}
