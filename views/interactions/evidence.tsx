import { count, excerpt } from '../../server/core/text.js';
import type { Passage, Row, Transcript } from '../../server/features/interactions/transcript-steps.js';
import { ActionItem } from './action.js';
import { highlight } from './events.js';
import { FoldedCalls, groupFolds } from './folds.js';

const MAX_GAPS = 3;

/** Without its Markdown. */
const plain = (text: string) => excerpt(text.replace(/(?<![\w)])\*\*|\*\*(?![\w(])|`|(?<!\S)#+ /g, ''), 2000);

function Said({ passage: { event, text, quotes, stated }, later }: { passage: Passage; later: boolean }) {
  const marks = quotes.slice(0, 40).map((quote) => ({ quote: plain(quote) }));
  return (
    <a class="quote" href={`#event-${event}`}>
      {later && <small>Later: </small>}
      {text ? <q>{highlight(plain(text), marks)}</q> : 'A claim without words'}
      {stated.length > 0 && <small> Stated by the application: {excerpt(stated.join('; '), 240)}</small>}
    </a>
  );
}

function SaidAndDone({ row: { said, done }, above }: { row: Row; above?: Row }) {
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
      <ul>
        {groupFolds(done, ({ size }) => size === 'folded').map((group) => {
          const items = group.map((action) => (
            <ActionItem action={action} saidAt={saidAt} again={shown.has(action)} />
          ));
          if (group[0].size !== 'folded') return items;
          return (
            <li>
              <details class="fold">
                <FoldedCalls names={group.map(({ name }) => name)} />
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
export function Evidence({ transcript: { actions, rows, gaps } }: { transcript: Transcript }) {
  const missing = [...new Set(gaps.map(({ message }) => message))];
  const isHinted = rows.some(({ said }) => said.some(({ quotes }) => quotes.length > 0));
  return (
    <div class="evidence">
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
      {rows.map((row, at) => (
        <SaidAndDone row={row} above={rows[at - 1]} />
      ))}
      {isHinted && (
        <small>
          Highlights are hints: they can miss a claim, or mark words that are none.
          {rows.length > 1 && ' A claim may also rest on calls further up.'}
        </small>
      )}
    </div>
  );
}
