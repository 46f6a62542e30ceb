import { differenceRows } from '../../server/features/evaluation/advice.js';
import type { Comparison } from '../../server/features/evaluation/evaluation.js';
import type { Scored } from '../../server/features/evaluation/sample.js';
import { describeDifferences } from '../../server/features/evaluation/wording.js';
import { Card, Table } from '../shared/basics.js';
import { BasisTag } from './figures.js';
import { IntervalBar } from './interval-bar.js';

export function Differences({ comparison, rows }: { comparison: Comparison; rows: Scored[] }) {
  return (
    <Card title="How they differ" aside={<BasisTag basis={comparison.basis} />}>
      <p>{Object.values(describeDifferences(comparison, rows)).join(' ')}</p>
      <div class="differences">
        <Table name="Differences" head={['Figure', 'Value (95% interval)', 'Against no difference']}>
          {differenceRows(comparison).map(({ name, cell, figure, even }) => (
            <tr>
              <th scope="row">{name}</th>
              <td>
                {cell.value} <small class="below">{cell.detail}</small>
              </td>
              <td class="bar">{figure.value !== null && <IntervalBar {...figure} even={even} />}</td>
            </tr>
          ))}
        </Table>
      </div>
      <p class="muted small">
        The versions differ significantly when the interval of a share does not include the mark at 50%. The
        changes in recall and precision say by how much.
      </p>
    </Card>
  );
}
