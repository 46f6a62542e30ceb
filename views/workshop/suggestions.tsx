// The edits that the rule's mistakes point to.
import { count } from '../../server/core/text.js';
import type { Suggestion, Suggestions } from '../../server/features/workshop/suggestions/suggest.js';
import { usePaths } from '../shared/layout-context.js';

/** Without `found`, the search starts once the page has loaded. */
export function SuggestionsCard({ found }: { found?: Suggestions }) {
  const action = usePaths().at('rule', 'suggest');
  return (
    <section id="suggestions" class="card">
      <div class="card-head">
        <h2>Suggested edits</h2>
        <button
          id="suggest"
          formaction={`${action}#suggestions`}
          hx-post={action}
          hx-trigger={found ? 'click' : 'load, click'}
          hx-target="#suggestions"
          hx-swap="outerHTML"
          hx-sync="this:replace"
          hx-indicator="#suggestions"
        >
          {found ? 'Look again' : 'Look now'}
        </button>
      </div>
      <p class="muted while-busy">Reading the mistakes…</p>
      {found && <Found {...found} />}
    </section>
  );
}

function Found({ list, conclusion, warnings }: Suggestions) {
  const sample = list.find(({ unlabelled }) => unlabelled.isSample)?.unlabelled;
  return (
    <>
      <p class="muted">{conclusion}</p>
      <ul class="list suggested">
        {list.map((one, index) => (
          <Suggested one={one} index={index} />
        ))}
      </ul>
      {warnings.map((warning) => (
        <p class="notice warn">{warning}</p>
      ))}
      {list.length > 0 && (
        <p class="muted small">
          The held-out half played no part in choosing these, so its counts are the fairer test.
          {sample && ` Unlabelled counts are of the newest ${count(sample.n, 'interaction')}.`} Apply changes
          the rule file here, and saves nothing.
        </p>
      )}
    </>
  );
}

function Suggested({ one, index }: { one: Suggestion; index: number }) {
  const { title, changes, tuning, heldOut, unlabelled } = one;
  const halves = [['Tuning half', tuning] as const, ['Held-out half', heldOut] as const];
  return (
    <li>
      <b id={`suggestion-${index}`}>
        {title.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}
      </b>
      <button
        class={index ? undefined : 'primary'}
        name="changes"
        value={JSON.stringify(changes)}
        formaction={usePaths().at('rule', 'apply')}
        aria-describedby={`suggestion-${index}`}
      >
        Apply
      </button>
      <dl>
        {halves.map(([name, { fixed, broken }]) => (
          <div>
            <dt class="muted small">{name}</dt>
            <dd>
              <span class={fixed ? 'good' : undefined}>Fixes {fixed}</span>,{' '}
              <span class={broken ? 'bad' : undefined}>breaks {broken}</span>
            </dd>
          </div>
        ))}
        {unlabelled.n > 0 && (
          <div>
            <dt class="muted small">Unlabelled</dt>
            <dd>
              Flags {unlabelled.flagged} more, clears {unlabelled.cleared}
            </dd>
          </div>
        )}
      </dl>
    </li>
  );
}
