import { percent, toWords } from '../../server/core/text.js';
import {
  detailBasisOf,
  DIMENSIONS,
  type Dimension,
  type Evaluation,
  type Figure,
} from '../../server/features/evaluation/evaluation.js';
import { describeInterval, isKnown, NOT_KNOWN } from '../../server/features/evaluation/wording.js';
import { Table } from '../shared/basics.js';
import { BasisTag } from './figures.js';
import { IntervalBar } from './interval-bar.js';
import { Fold } from './opening.js';

const TITLES: Record<Dimension, string> = {
  release: 'By release',
  tool: 'By tool called',
  tenant: 'By tenant',
  reason: 'By the reviewer’s reason',
  finding: 'By the detector’s reason',
};

function Share({ figure }: { figure: Figure }) {
  if (figure.value === null || !isKnown(figure)) return <td class="bar muted">{NOT_KNOWN}</td>;
  return (
    <td class="bar">
      {percent(figure.value)} <small class="nowrap">{describeInterval(figure)}</small>
      <IntervalBar {...figure} />
    </td>
  );
}

/** A fold with a table for each dimension. `note` goes below them. */
export function Breakdowns({ evaluation, note }: { evaluation: Evaluation; note?: string }) {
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
    <Fold title={`Where ${evaluation.detector} does well and badly`}>
      {dimensions.map((dimension) => (
        <div class="breakdown">
          <h2>{TITLES[dimension]}</h2>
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
        </div>
      ))}
      <p class="muted small">
        <BasisTag basis={basis} /> Among many small groups, some stand out by chance. {note}
      </p>
    </Fold>
  );
}
