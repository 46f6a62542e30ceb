import { count } from '../../server/core/text.js';
import type { Passage, Row, Transcript } from '../../server/features/interactions/transcript-steps.js';
import { ActionItem } from './action.js';
import { CodingDigest } from './digest.js';
import { FoldedCalls, groupFolds } from './folds.js';
import { Said } from './said.js';

const MAX_GAPS = 3;
/** How much of a long conversation is shown: rows, and in each its messages and calls. */
const LAST = { rows: 25, said: 8, done: 10 };

const isClaim = ({ quotes }: Passage) => quotes.length > 0;

/** The last claims and the closing words, each with the calls just before it. */
function shorten(rows: Row[]): (Row & { earlier: number })[] {
  const closing = rows.flatMap(({ said }) => said).at(-1);
  return rows
    .map((row) => ({ ...row, said: row.said.filter((one) => isClaim(one) || one === closing) }))
    .filter(({ said }, at) => said.length > 0 || at === rows.length - 1)
    .slice(-LAST.rows)
    .map(({ said, done }) => ({
      said: said.slice(-LAST.said),
      done: done.slice(-LAST.done),
      earlier: Math.max(0, done.length - LAST.done),
    }));
}

function SaidAndDone({
  row: { said, done, earlier },
  above,
}: {
  row: Row & { earlier?: number };
  above?: Row;
}) {
  const shown = new Set(above?.done);
  const saidAt = said[0]?.event;
  return (
    <section class="claim">
      <div class={said.length > 0 ? 'quotes' : 'aside'}>
        {said.map((passage, at) => (
          <Said passage={passage} later={at > 0} />
        ))}
        {said.length === 0 && (above ? 'After the agent’s last words' : 'The agent said nothing.')}
      </div>
      {done.length === 0 && <p class="aside">No call is recorded before this.</p>}
      {earlier ? (
        <p class="aside">{count(earlier, 'earlier call is', 'earlier calls are')} in the conversation.</p>
      ) : null}
      <ul>
        {groupFolds(done, ({ size }) => size === 'folded').map((group) => {
          const items = group.map((action) => (
            <ActionItem action={action} saidAt={saidAt} again={shown.has(action)} />
          ));
          if (group[0].size !== 'folded') return items;
          return (
            <li>
              <details class="fold">
                <FoldedCalls actions={group} />
                <ul>{items}</ul>
              </details>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** What the agent said, with the calls that led up to it. It draws no conclusion, so blind pages can show it. */
export function Evidence({
  transcript: { actions, rows, gaps, hasCode, digest },
  shortened,
}: {
  transcript: Transcript;
  shortened?: boolean;
}) {
  const missing = [...new Set(gaps.map(({ message }) => message))];
  const shown = shortened ? shorten(rows) : rows;
  const [claims = 0, claimsShown = 0] = [rows, shown].map(
    (some) => some.flatMap(({ said }) => said.filter(isClaim)).length,
  );
  const isHinted = claims > 0;
  const inOrder = shown.map((row, at) => <SaidAndDone row={row} above={shown[at - 1]} />);
  return (
    <div class={hasCode ? 'evidence with-code' : 'evidence'}>
      <header>
        <h2>Said and done</h2>
        <small>
          {count(actions.filter(({ call }) => call).length, 'call')} · record{' '}
          {gaps.length ? 'incomplete' : 'complete'}
        </small>
      </header>
      {missing.length > 0 && (
        <p class="notice">
          Something may have happened without showing here: {missing.slice(0, MAX_GAPS).join('; ')}
          {missing.length > MAX_GAPS && `; and ${count(missing.length - MAX_GAPS, 'more gap')}`}.
        </p>
      )}
      {!isHinted && (
        <small>This item comes without hints. Look for claims in all of the agent’s messages.</small>
      )}
      {digest && <CodingDigest digest={digest} />}
      {!digest && claimsShown < claims && (
        <p class="notice">
          These are the last {claimsShown} of {count(claims, 'likely claim')}. The others are highlighted in
          the conversation.
        </p>
      )}
      {!digest && inOrder}
      {digest && !shortened && (
        <details class="in-order">
          <summary>
            Everything in order: {count(rows.flatMap(({ said }) => said).length, 'message')} and{' '}
            {count(actions.length, 'call')}
          </summary>
          {inOrder}
        </details>
      )}
      {isHinted && (
        <small>
          Highlights are hints: they can miss a claim, or mark words that are none.
          {digest
            ? ' Earlier messages may hold claims too.'
            : rows.length > 1 && ' A claim may also rest on calls further up.'}
        </small>
      )}
    </div>
  );
}
