import type { ReceiptListing } from '../../server/core/receipt.js';
import { count } from '../../server/core/text.js';
import { Card, Empty, Field, Heading, Hidden, Pager, Table, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { UploadForm } from './upload-form.js';

const EXAMPLE = `interaction,action,entity,state,amount
t-1001,refund,order_42,completed,19.99`;

export function ReceiptsPage({ joined, waiting, receipts, page, pages }: ReceiptListing) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title="Receipts" section="imports">
      <Tabs current="receipts" />
      <Heading
        title="Receipts"
        about="What your business system says happened. A receipt overrides a tool result, and may come before or after its conversation."
      />
      <div class={can('manage') ? 'grid split' : 'grid'}>
        {waiting ? (
          <Card
            title={`${count(waiting, 'receipt')} without a conversation`}
            aside={<span class="muted">{joined.toLocaleString('en')} joined</span>}
          >
            <Table
              name="Waiting receipts"
              head={[
                'Waits for',
                'Action',
                'Entity',
                'State',
                'Received',
                ...(can('manage') ? ['Remove'] : []),
              ]}
            >
              {receipts.map(({ id, interaction, event, received_at }) => (
                <tr>
                  <td>
                    <span class="muted">{interaction === null ? 'A result with' : 'Interaction'}</span>{' '}
                    {interaction ?? event.id}
                  </td>
                  <td>{event.action}</td>
                  <td>{event.entity}</td>
                  <td>{event.state}</td>
                  <td class="muted">
                    <Time value={received_at} />
                  </td>
                  {can('manage') && (
                    <td>
                      <Form action={paths.at('receipts', 'delete')}>
                        <Hidden values={{ id }} />
                        <button aria-label={`Delete the receipt for ${event.entity}`}>Delete</button>
                      </Form>
                    </td>
                  )}
                </tr>
              ))}
            </Table>
            <Pager page={page} pages={pages} href={(to) => withQuery(paths.at('receipts'), { page: to })} />
          </Card>
        ) : (
          <Empty title={joined ? 'No receipt is waiting' : 'No receipts yet'}>
            <p>
              {joined
                ? `${count(joined, 'receipt')} joined to conversations so far.`
                : 'Until there are some, claims are checked against tool results alone.'}
            </p>
          </Empty>
        )}
        {can('manage') && (
          <Card title="Add receipts">
            <p class="muted">
              CSV, Excel or JSON. Give each row its <code>interaction</code>, or the <code>id</code> that the
              agent’s tool returned.
            </p>
            <pre class="specimen">{EXAMPLE}</pre>
            <UploadForm kind="receipts" button="Import receipts">
              <Field label="File of receipts">
                <input type="file" name="file" required />
              </Field>
            </UploadForm>
            <p class="muted small">
              Your system can also post them to <code>/api/v1{paths.at('receipts')}</code>.
            </p>
          </Card>
        )}
      </div>
    </Page>
  );
}
