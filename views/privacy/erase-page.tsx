import type { ErasureTarget } from '../../server/core/privacy.js';
import { count } from '../../server/core/text.js';
import { Card, Field, Heading, Hidden, Problem, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';

interface EraseProps {
  /** One id a line. */
  ids: string;
  targets: ErasureTarget[];
  /** Erasure also clears the database's files. */
  compacts: boolean;
  problem?: string;
}

export function ErasePage({ ids, targets, compacts, problem }: EraseProps) {
  const paths = usePaths();
  const action = paths.at('privacy', 'erase');
  const left = targets.filter(({ erased }) => erased?.expired ?? true).length;
  return (
    <Page title="Erase interactions" section="settings">
      <Tabs current="privacy" />
      <Heading
        title="Erase interactions"
        about="Removes every revision, with its raw spans, receipts, quotes and notes, and its words in the list of imports. An erased conversation’s id takes no new data."
      />
      {targets.length ? (
        <Card title={left ? 'Check before you erase' : 'The content is gone'}>
          <Table name="Interactions" head={['Interaction', 'Opens with', 'Revisions']}>
            {targets.map(({ id, aliases, revisions, summary, erased }) => (
              <tr>
                <td>
                  {revisions ? (
                    <a class="nowrap" href={paths.interaction(id)}>
                      {id}
                    </a>
                  ) : (
                    id
                  )}
                  {aliases.length > 0 && <small class="clip">also {aliases.join(', ')}</small>}
                </td>
                <td class="wide">
                  {erased ? (
                    <span class="badge">{erased.expired ? 'Expired' : 'Erased'}</span>
                  ) : (
                    <span class="clip">{summary}</span>
                  )}
                </td>
                <td>{revisions}</td>
              </tr>
            ))}
          </Table>
          <Form class="row" action={action}>
            <Hidden values={{ ids, confirmed: 'yes' }} />
            {left > 0 && <button class="erase bad">Erase {count(left, 'interaction')} permanently</button>}
            <a class="button" href={paths.interactions()}>
              {left ? 'Cancel' : 'Back to the interactions'}
            </a>
          </Form>
        </Card>
      ) : (
        <Card title="Which ones?">
          <Form class="stack" action={action}>
            <Problem message={problem} />
            <Field label="Interaction ids" hint="one a line">
              <textarea name="ids" rows={6} required spellcheck={false}>
                {ids}
              </textarea>
            </Field>
            <p>
              <button class="primary">Continue</button>
            </p>
          </Form>
        </Card>
      )}
      <Card title="What stays">
        <ul class="what-stays">
          <li>Its ids, times, tenant, release and tool names, and hashes of its content.</li>
          <li>
            Verdicts, scores and labels, with any reason that is one word, so that figures and reports hold.
          </li>
          <li>A receipt that another conversation has too, and what other conversations say.</li>
          <li>
            What admins wrote about the project: guidelines, rules, promotion notes, and the names of queues
            and reports.
          </li>
          <li>Earlier backups and exported files.</li>
          {!compacts && (
            <li>
              Old text in the database’s files, until its space is reused or you run{' '}
              <code>saydo privacy compact</code>.
            </li>
          )}
        </ul>
      </Card>
    </Page>
  );
}
