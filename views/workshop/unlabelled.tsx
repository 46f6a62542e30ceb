// What an edit would newly flag and clear where there is no label.
import { count, excerpt } from '../../server/core/text.js';
import type { Queued, UnlabelledEffect } from '../../server/features/workshop/trial-outcome.js';
import { Card } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Action } from './rule-action.js';

export function UnlabelledCard(props: { effect: UnlabelledEffect; base: string; queued?: Queued }) {
  const [paths, can, { effect, base, queued }] = [usePaths(), useCan(), props];
  const { n, isSample, flagsBefore, flagged, cleared, examples } = effect;
  const changed = flagged.length + cleared.length;
  const among = `${isSample ? 'a sample: the newest ' : ''}${count(n, 'unlabelled interaction')}`;
  const button = can('manage') && changed > 0 && !queued && (
    <Action to="queue" query={{}} id="queue">
      {changed === 1 ? 'Label this one' : `Label these ${changed.toLocaleString('en')}`}
    </Action>
  );
  return (
    <Card title="Where there is no label" aside={button}>
      <p data-unlabelled>
        {changed ? (
          <>
            This edit would <b>newly flag {flagged.length}</b> and <b>clear {cleared.length}</b> of {among}.
            Their flags go from {flagsBefore} to {flagsBefore + flagged.length - cleared.length}.
          </>
        ) : (
          `This edit changes no flag on ${among}.`
        )}
      </p>
      {queued && (
        <div class="notice good row spread">
          <p role="status">
            {queued.queue} holds {count(queued.size, 'interaction')}. They are picked, so they stay out of
            estimates for all traffic. {queued.notice}
          </p>
          {/* Opens in a new tab, so that the edit is not lost. */}
          <a class="button primary" id="queue" href={paths.review(queued.queue)} target="_blank">
            Start labelling
          </a>
        </div>
      )}
      <ul class="list unlabelled">
        {examples.map(({ interaction, isFlagged, quote, message }) => (
          <li>
            <p>
              <span class={isFlagged ? 'badge bad' : 'badge'}>{isFlagged ? 'Newly flagged' : 'Cleared'}</span>{' '}
              <a href={paths.interaction(interaction, { detector: base })} target="_blank">
                {interaction}
              </a>{' '}
              {quote && `“${excerpt(quote, 200)}”`}
            </p>
            {message && <small>{`${isFlagged ? '' : 'Old finding: '}${excerpt(message, 300)}`}</small>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
