import { percent } from '../../server/core/text.js';
import type { Block } from '../../server/features/evaluation/evaluation.js';
import { describeInterval, FIGURES } from '../../server/features/evaluation/wording.js';

/** Precision, recall and F1 as the cells of a table's row. */
export function FigureCells({ block }: { block: Block }) {
  return (
    <>
      {FIGURES.map(({ key }) => {
        const figure = block[key];
        return figure.value === null ? (
          <td title={`Not known: ${figure.reason}`}>–</td>
        ) : (
          <td class="nowrap" data-figure={key}>
            {percent(figure.value)}
            <small class="below">{describeInterval(figure)}</small>
          </td>
        );
      })}
    </>
  );
}
