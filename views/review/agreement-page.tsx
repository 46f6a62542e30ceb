import { LABELS } from '../../server/core/label.js';
import { count, roughly, toWords } from '../../server/core/text.js';
import {
  describeCoefficient,
  type Agreement,
  type Pair,
} from '../../server/features/review/agreement-figures.js';
import type { Cell } from '../../server/features/review/agreement.js';
import type { Performance } from '../../server/features/review/queries/agreement.js';
import { Card, Empty, Field, Heading, Options, Table } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { QuestionPicker } from '../shared/question-picker.js';
import { Tabs } from '../shared/tabs.js';

const MAX_PAIRS = 12;
/** Below this many shared items a coefficient says little. */
const FEW = 30;

const alike = (share: number | null) => (share === null ? '–' : roughly(share));

/** What the figures are about. */
type Within = { question: string; queue?: string };

/** Uses Krippendorff's own limits: 0.8 for reliable labels, 0.667 for tentative conclusions. */
function judge({ alpha, n, with_models }: Agreement): string {
  if (with_models) return '';
  if (alpha === null) return 'They used one label only, so it cannot be told how much of that is chance.';
  if (n < FEW) return 'That is too few to say how reliable the labels are.';
  if (alpha >= 0.8) return 'Allowing for chance, the labels can be relied on.';
  if (alpha >= 0.667) return 'Allowing for chance, that is enough for tentative conclusions only.';
  return 'Allowing for chance, that is too little: read the disagreements, and make the guideline clearer.';
}

function PairCard({ pair, within }: { pair: Pair; within: Within }) {
  const paths = usePaths();
  const { a, b, n, agreement, kappa, kappa_low, kappa_high, table } = pair;
  const interval =
    kappa_low === null || kappa_high === null ? '' : ` (${kappa_low.toFixed(2)} to ${kappa_high.toFixed(2)})`;
  return (
    <Card title={`${a} and ${b}`}>
      <p class="muted">
        {alike(agreement)} of {count(n, 'item')} alike · kappa {describeCoefficient(kappa)}
        {interval}
      </p>
      <div class="pair">
        {' '}
        <Table
          name={`Labels by ${a} against labels by ${b}`}
          head={[`${a} ↓ ${b} →`, ...LABELS.map(toWords)]}
        >
          {LABELS.map((by_a) => (
            <tr>
              <th scope="row">{toWords(by_a)}</th>
              {LABELS.map((by_b) => (
                <td class={table[by_a][by_b] ? `cell ${by_a === by_b ? 'good' : 'bad'}` : 'muted'}>
                  {table[by_a][by_b] ? (
                    <a href={withQuery(paths.at('agreement', 'items'), { ...within, a, b, by_a, by_b })}>
                      {table[by_a][by_b]}
                    </a>
                  ) : (
                    0
                  )}
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}

function Reviewers({ reviewers }: { reviewers: Performance[] }) {
  return (
    <Card title="Reviewers">
      <Table name="Reviewers" head={['Name', 'Labels', 'Median time', 'Right on adjudicated items']}>
        {reviewers.map(({ reviewer, labels, seconds, known, right }) => (
          <tr>
            <th scope="row">{reviewer}</th>
            <td>{labels.toLocaleString('en')}</td>
            <td>{seconds === null ? '–' : `${Math.round(seconds)} s`}</td>
            <td>{known ? `${right} of ${known}` : <span class="muted">None mixed in</span>}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

interface AgreementProps {
  within: Within;
  questions: string[];
  agreement: Agreement;
  byQueue: (Agreement & { queue: string })[];
  reviewers: Performance[];
}

export function AgreementPage({ within, questions, agreement, byQueue, reviewers }: AgreementProps) {
  const paths = usePaths();
  const { n, alpha, pairs } = agreement;
  const shared = within.queue ? [] : byQueue.filter((queue) => queue.n > 0);
  return (
    <Page title="Agreement" section="queues">
      <Tabs current="agreement" />
      <Heading
        title="Agreement"
        about="A detector cannot be shown to be better than the labels that it is measured against."
      >
        <QuestionPicker action={paths.at('agreement')} questions={questions} value={within.question}>
          <Field label="Queue">
            <select name="queue">
              <Options
                choices={[['', 'All labels'], ...byQueue.map(({ queue }) => [queue, queue] as const)]}
                value={within.queue}
              />
            </select>
          </Field>
        </QuestionPicker>
      </Heading>
      {n ? (
        <>
          <p class="lead">
            Reviewers gave the same label on {alike(agreement.agreement)} of the {count(n, 'item')} that
            several of them saw. {judge(agreement)}
          </p>
          {agreement.with_models && (
            <p class="notice">
              No two people have labelled the same item, so models take part here. It does not show how far
              people would agree.
            </p>
          )}
          <dl class="card counts">
            {[
              ['Labelled by several', n.toLocaleString('en')],
              ['Raw agreement', alike(agreement.agreement)],
              ['Krippendorff’s alpha', describeCoefficient(alpha)],
            ].map(([name, value]) => (
              <div>
                <dt class="muted">{name}</dt>
                <dd class="number">{value}</dd>
              </div>
            ))}
          </dl>
        </>
      ) : (
        <Empty title="No item has two labels yet">
          <p>Give a queue two reviewers per item, or one more reviewer on a share of its items.</p>
        </Empty>
      )}
      <div class="grid two start">
        {pairs.slice(0, MAX_PAIRS).map((pair) => (
          <PairCard pair={pair} within={within} />
        ))}
        {reviewers.length > 0 && <Reviewers reviewers={reviewers} />}
        {shared.length > 0 && (
          <Card title="By queue">
            <Table name="Agreement by queue" head={['Queue', 'Items', 'Alike', 'Alpha']}>
              {shared.map((one) => (
                <tr>
                  <th scope="row">
                    <a href={withQuery(paths.at('agreement'), { queue: one.queue })}>{one.queue}</a>
                    {one.with_models && <span class="muted"> with models</span>}
                  </th>
                  <td>{one.n.toLocaleString('en')}</td>
                  <td>{alike(one.agreement)}</td>
                  <td>{describeCoefficient(one.alpha)}</td>
                </tr>
              ))}
            </Table>
          </Card>
        )}
      </div>
      {pairs.length > MAX_PAIRS && (
        <details class="card">
          <summary>{count(pairs.length - MAX_PAIRS, 'more pair')}, with fewer items in common</summary>
          <div class="grid two start">
            {pairs.slice(MAX_PAIRS).map((pair) => (
              <PairCard pair={pair} within={within} />
            ))}
          </div>
        </details>
      )}
      {n > 0 && (
        <details class="card">
          <summary>How this is worked out</summary>
          <p class="muted">
            Each reviewer’s latest independent label counts: one given before the item was adjudicated, and
            without a verdict in view. Only labels on the same evidence and under the same guideline are
            compared. Raw agreement is high whenever one label is common. Cohen’s kappa (for two reviewers,
            with its 95% interval) and Krippendorff’s alpha (for any number) correct for agreement by chance:
            1 is full agreement, and 0 no more than chance.
          </p>
        </details>
      )}
    </Page>
  );
}

interface CellProps {
  within: Within;
  cell: Cell;
  items: { interaction: string; summary?: string }[];
  total: number;
}

export function AgreementCellPage({ within, cell: { a, b, by_a, by_b }, items, total }: CellProps) {
  const paths = usePaths();
  const shown =
    items.length < total ? `The first ${items.length} of ${count(total, 'item')}` : count(total, 'item');
  return (
    <Page title="Agreement" section="queues">
      <Tabs current="agreement" />
      <Heading
        title={`${a} said ${toWords(by_a).toLowerCase()}, ${b} ${toWords(by_b).toLowerCase()}`}
        about={shown}
      >
        <a class="button" href={withQuery(paths.at('agreement'), within)}>
          Back to the table
        </a>
      </Heading>
      <div class="card flush">
        <Table name="Items" head={['Interaction', 'Id']}>
          {items.map(({ interaction, summary }) => (
            <tr>
              <td class="wide">
                <a class="clip" href={paths.interaction(interaction, { question: within.question })}>
                  {summary || interaction}
                </a>
              </td>
              <td class="muted small nowrap">{interaction}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Page>
  );
}
