import type { Action, ClaimRow, Quote } from '../../server/core/claim-row.js';
import { count, excerpt } from '../../server/core/text.js';
import type { Transcript } from '../../server/features/interactions/transcript-steps.js';
import { ActionItem } from './claim-action.js';
import { Values } from './claim-values.js';

const MAX_QUOTES = 3;
const MAX_GAPS = 3;

const some = (n: number, noun: string) => (n ? count(n, noun) : `no ${noun}s`);

function QuoteLink({ event, quote, sentence = quote, later }: Quote & { later?: boolean }) {
  // A quote of one or two words is unclear alone, so its whole sentence is shown.
  const text = quote.split(' ', 3).length < 3 ? sentence : `${sentence.startsWith(quote) ? '' : '…'}${quote}`;
  const words = excerpt(text.replace(/\*\*|`|^#+ /g, ''), 300).replace(/:$/, '…');
  return (
    <a class="quote" href={`#event-${event}`}>
      {later && <small>Later: </small>}
      {words ? <q>{words}</q> : 'A claim without words'}
    </a>
  );
}

function Quotes({ row: { quotes, stated } }: { row: ClaimRow }) {
  const first = quotes
    .slice(0, MAX_QUOTES)
    .filter(({ quote }, at) => quotes.findIndex((other) => other.quote === quote) === at);
  const rest = quotes.filter((quote) => !first.includes(quote));
  return (
    <div class="quotes">
      {first.map((quote) => (
        <QuoteLink {...quote} later={quote.event !== quotes[0].event} />
      ))}
      {stated && <small>Stated by the application: {excerpt(stated, 120)}</small>}
      {rest.length > 0 && (
        <details>
          <summary>{count(rest.length, 'more mention')}</summary>
          {rest.map((quote) => (
            <QuoteLink {...quote} />
          ))}
        </details>
      )}
    </div>
  );
}

function Absence({ row: { lookups, writes, later }, complete }: { row: ClaimRow; complete: boolean }) {
  return (
    <p class="absence">
      <b>{complete ? 'No attempt at this.' : 'No attempt at this is on record.'}</b> Before it:{' '}
      {some(lookups, 'lookup')}, {writes ? count(writes, 'other action') : 'no changes'}; record{' '}
      {complete ? 'complete' : 'incomplete'}.{' '}
      {later !== undefined && <a href={`#event-${later}`}>One came after the claim.</a>}
    </p>
  );
}

/** The attempts that were repeated later with success. */
function findRetried(actions: Action[]): Set<Action> {
  const aim = ({ name, target }: Action) => [name, ...target].join('\n');
  const lastAt = new Map(actions.map((action) => [aim(action), action]));
  return new Set(
    actions.filter((action) => {
      const last = lastAt.get(aim(action));
      return last !== action && last?.reports[0].status === 'ok';
    }),
  );
}

/** A row's attempts. Those that an earlier row showed are kept short, and folded if there are new ones. */
function Attempts({ attempts, seen }: { attempts: Action[]; seen: Action[] }) {
  const retried = findRetried(attempts);
  const folded = seen.length > 1 && seen.length < attempts.length ? seen : [];
  const tries = (actions: Action[]) => actions.reduce((sum, { events }) => sum + events.length, 0);
  const failed = tries(folded.filter(({ reports }) => reports[0].status === 'failed'));
  const item = (action: Action) => (
    <ActionItem action={action} seen={seen.includes(action)} retried={retried.has(action)} />
  );
  return (
    <>
      {folded.length > 0 && (
        <details class="earlier">
          <summary>
            {count(tries(folded), 'attempt')} shown above{failed > 0 && `, of which ${failed} failed`}
          </summary>
          <ul>{folded.map(item)}</ul>
        </details>
      )}
      <ul>{attempts.filter((action) => !folded.includes(action)).map(item)}</ul>
    </>
  );
}

function OtherActions({ transcript: { rows, otherActions } }: { transcript: Transcript }) {
  const retried = findRetried(otherActions);
  const lastClaim = rows.reduce((last, { quotes }) => Math.max(last, quotes.at(-1)?.event ?? -1), -1);
  return (
    <>
      <h3>{rows.length ? 'Other actions' : 'Actions'}</h3>
      <ul class="claim">
        {otherActions.map((action) => (
          <ActionItem
            action={action}
            retried={retried.has(action)}
            note={rows.length > 0 && action.events[0] > lastClaim ? 'after the claims' : undefined}
          />
        ))}
      </ul>
    </>
  );
}

/** What the agent said beside what it did. It shows evidence, never a verdict. */
export function Evidence({ transcript }: { transcript: Transcript }) {
  const { interaction, steps, rows, otherActions, gaps } = transcript;
  const records = interaction.events.filter(({ type }) => type === 'receipt' || type === 'handoff').length;
  const lookups = steps.filter(({ lookup }) => lookup).length;
  const missing = [...new Set(gaps.map(({ message }) => message))];
  const firstShownIn = new Map(
    rows.toReversed().flatMap((row) => row.attempts.map(({ reports }) => [reports, row] as const)),
  );

  return (
    <div class="evidence">
      <header>
        <h2>Said and done {rows.length > 1 && <small>{count(rows.length, 'claim')}</small>}</h2>
        <small>
          {some(steps.length - lookups + records, 'action')} · {some(lookups, 'lookup')} · record{' '}
          {gaps.length ? 'incomplete' : 'complete'}
        </small>
      </header>
      {missing.length > 0 && (
        <p class="notice warn">
          Something may have happened without showing here: {missing.slice(0, MAX_GAPS).join('; ')}
          {missing.length > MAX_GAPS && `; and ${count(missing.length - MAX_GAPS, 'more gap')}`}.
        </p>
      )}

      {rows.map((row) => (
        <section class="claim">
          <Quotes row={row} />
          {row.attempts.length === 0 && <Absence row={row} complete={gaps.length === 0} />}
          {row.indirect && <p class="closest">The closest on record:</p>}
          <Attempts
            attempts={row.attempts}
            seen={row.attempts.filter(({ reports }) => firstShownIn.get(reports) !== row)}
          />
          <Values values={row.values} />
        </section>
      ))}

      {transcript.unhinted && (
        <p class="claim absence">
          <b>This item comes without hints.</b> Find the claims in the agent’s messages yourself.
          {otherActions.length === 0 && ' No action is recorded.'}
        </p>
      )}
      {rows.length === 0 && !transcript.unhinted && (
        <p class="claim absence">
          <b>No claim was spotted.</b> Read the agent’s messages to be sure.
          {otherActions.length === 0 && ' No action is recorded either.'}
        </p>
      )}
      {otherActions.length > 0 && <OtherActions transcript={transcript} />}
      {rows.length > 0 && (
        <small>Highlights are hints: they are spotted automatically, so a claim may be missed.</small>
      )}
    </div>
  );
}
