import type { Value } from '../../server/core/claim-row.js';
import { excerpt } from '../../server/core/text.js';

const listOf = (values: Value[]) => values.map(({ said }) => excerpt(said, 60)).join(', ');

/** What the agent said beside what is on record. Values that need no row of their own share one. */
export function Values({ values }: { values: Value[] }) {
  const paired = values.filter(({ recorded }) => recorded.length > 0);
  const same = values.filter((value) => value.same);
  const alone = values.filter((value) => !value.same && value.recorded.length === 0);
  return (
    <>
      {paired.length + alone.length > 0 && (
        <table class="values">
          <thead>
            <tr>
              <td />
              <th scope="col">Agent said</th>
              <th scope="col">Record shows</th>
            </tr>
          </thead>
          <tbody>
            {paired.map(({ name, said, recorded }) => (
              <tr>
                <th scope="row">{name}</th>
                <td>
                  <b>{excerpt(said, 80)}</b>
                </td>
                <td>
                  {recorded.map(({ value, where }) => (
                    <div>
                      <b>{excerpt(value, 120)}</b>{' '}
                      {where && where !== 'amount' && <span class="muted">({where})</span>}
                    </div>
                  ))}
                </td>
              </tr>
            ))}
            {alone.length > 0 && (
              <tr>
                <th scope="row">{alone.length === 1 ? alone[0]?.name : 'Details'}</th>
                <td>
                  <b>{listOf(alone)}</b>
                </td>
                <td class="muted">Not recorded</td>
              </tr>
            )}
          </tbody>
        </table>
      )}
      {same.length > 0 && (
        <p class="same">
          <span class="muted">Matches the record:</span> {listOf(same)}
        </p>
      )}
    </>
  );
}
