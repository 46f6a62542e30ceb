import { count } from '../../server/core/text.js';
import type { ReferralOrExclusion } from '../../server/features/review/queries/skip-exclude-refer.js';
import {
  ITEM_STATES,
  type Item,
  type ItemState,
  type QueueInProgress,
} from '../../server/features/review/queue.js';
import { Card, Heading, Hidden, Pager, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { describeOrigin, QueueAction, QueueProgress } from './queues.js';

const STATES: Record<ItemState, [name: string, tone: string]> = {
  done: ['Labelled', 'good'],
  excluded: ['Excluded', ''],
  with_engineer: ['With an engineer', 'warn'],
  in_review: ['In review', 'warn'],
  open: ['To do', ''],
};

interface QueueProps {
  queue: QueueInProgress;
  items: Item[];
  exclusions: ReferralOrExclusion[];
  page: number;
  pages: number;
}

function Exclusions({ queue, exclusions }: Pick<QueueProps, 'queue' | 'exclusions'>) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Card title="Excluded">
      <ul class="list">
        {exclusions.map(({ position, summary, reviewer, note }) => (
          <li class="queue two">
            <div>
              <p class="text">{note}</p>
              <p class="muted small clip">
                {[reviewer, `item ${position}`, summary].filter(Boolean).join(' · ')}
              </p>
            </div>
            {can('manage') && (
              <Form action={paths.at('queues', queue.name, 'review', position, 'include')}>
                <button aria-label={`Include item ${position} again`}>Include again</button>
              </Form>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function QueuePage({ queue, items, exclusions, page, pages }: QueueProps) {
  const [paths, can] = [usePaths(), useCan()];
  const nameOf = (state: ItemState) => (queue.closed && state === 'open' ? 'Not reviewed' : STATES[state][0]);
  const seed = queue.seed === null ? '' : `, drawn with the seed ${queue.seed}`;
  return (
    <Page title={queue.name} section="queues">
      <Tabs current="queues" />
      <Heading title={queue.name} about={`${describeOrigin(queue)}: ${count(queue.size, 'item')}${seed}.`}>
        <QueueProgress queue={queue} />
        <a class="button" href={withQuery(paths.at('agreement'), { queue: queue.name })}>
          Agreement
        </a>
        {can('manage') && (
          <Form action={paths.at('queues', queue.name, 'closed')}>
            <Hidden values={{ closed: String(!queue.closed) }} />
            <button>{queue.closed ? 'Open again' : 'Close'}</button>
          </Form>
        )}
        <QueueAction queue={queue} />
      </Heading>
      <dl class="card counts">
        {ITEM_STATES.map((state) => (
          <div>
            <dt class="muted">{nameOf(state)}</dt>
            <dd class="number">{queue[state].toLocaleString('en')}</dd>
          </div>
        ))}
      </dl>
      {exclusions.length > 0 && <Exclusions queue={queue} exclusions={exclusions} />}
      <div class="card flush queue-items">
        <Table name="Items" head={['Item', 'Interaction', 'Labels', 'State']}>
          {items.map(({ position, interaction, revision, summary, state, labels, needed, skipped }) => (
            <tr>
              <td class="muted">{position}</td>
              <td class="wide">
                <a
                  class="clip"
                  href={
                    can('review')
                      ? paths.review(queue.name, position)
                      : paths.interaction(interaction, { revision, question: queue.question })
                  }
                >
                  {summary || interaction}
                </a>
              </td>
              <td class="muted nowrap">{labels > needed ? labels : `${labels} of ${needed}`}</td>
              <td>
                <span class={`badge ${STATES[state][1]}`}>
                  {skipped && state === 'open' ? 'Skipped by you' : nameOf(state)}
                </span>
              </td>
            </tr>
          ))}
        </Table>
      </div>
      <Pager
        page={page}
        pages={pages}
        href={(to) => withQuery(paths.at('queues', queue.name), { page: to })}
      />
    </Page>
  );
}
