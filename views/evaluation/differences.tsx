import { describeSignificance, differenceRows } from '../../server/features/evaluation/advice.js';
import type { Comparison } from '../../server/features/evaluation/evaluation.js';
import { Table } from '../shared/basics.js';
import { BasisTag } from './figures.js';
import { IntervalBar } from './interval-bar.js';
import { Fold } from './opening.js';

export function Differences({ comparison }: { comparison: Comparison }) {
  return (
    <Fold title="How sure the difference is">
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
        <BasisTag basis={comparison.basis} /> {describeSignificance(comparison)}
      </p>
    </Fold>
  );
}
