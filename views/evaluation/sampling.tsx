import { count } from '../../server/core/text.js';
import { describeStrategy, namedStrata } from '../../server/features/evaluation/advice.js';
import type { Evaluation } from '../../server/features/evaluation/evaluation.js';
import { drawTotal, labelsCounted, type DrawDesign } from '../../server/features/evaluation/sample.js';
import { Table, Time } from '../shared/basics.js';

function Draw({ draw }: { draw: DrawDesign }) {
  const [held, excluded, erased] = [
    drawTotal(draw, 'held_back'),
    drawTotal(draw, 'excluded'),
    drawTotal(draw, 'erased'),
  ];
  const strata = namedStrata(draw.strata).map((one) => ({ ...one, counted: labelsCounted(one) }));
  return (
    <div>
      <p>
        <b>{draw.queue}</b>{' '}
        <span class="muted">
          {describeStrategy(draw.strategy, draw.detectors)}, seed {draw.seed}, drawn{' '}
          <Time value={draw.created_at} />
        </span>
      </p>
      <Table
        name={`Strata of ${draw.queue}`}
        head={['Stratum', 'Interactions', 'Drawn', 'Labels counted', 'Each stands for']}
      >
        {strata.map(({ name, size, drawn, counted }) => (
          <tr>
            <th scope="row">{name}</th>
            {[size, drawn, counted].map((n) => (
              <td>{n.toLocaleString('en')}</td>
            ))}
            <td>{counted ? (size / counted).toLocaleString('en', { maximumFractionDigits: 1 }) : '–'}</td>
          </tr>
        ))}
      </Table>
      <p class="muted small">
        {held > 0 &&
          `${count(held, 'label waits', 'labels wait')} for an earlier item of the same stratum to be labelled. `}
        {excluded + erased > 0 &&
          `Passed over: ${excluded.toLocaleString('en')} excluded, ${erased.toLocaleString('en')} erased.`}
      </p>
    </div>
  );
}

/** The draws behind an estimate, stratum by stratum. */
export function SamplingDesign({
  evaluation: { sampling, population, labelled },
}: {
  evaluation: Evaluation;
}) {
  if (!sampling.draws.length)
    return <p class="muted">No sample has been drawn, so every label counts as hand-picked.</p>;
  const others = labelled.n - (population?.n ?? 0);
  return (
    <div class="stack">
      {sampling.draws.map((draw) => (
        <Draw draw={draw} />
      ))}
      <p class="muted small">
        {sampling.draws.length > 1 &&
          'An interaction that several draws could pick counts once, with a smaller weight. '}
        {others > 0 && `${count(others, 'other label is', 'other labels are')} in the labelled set only.`}
      </p>
    </div>
  );
}
