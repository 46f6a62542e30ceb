import { PAGE_SIZE } from '../../server/core/fields.js';
import { count } from '../../server/core/text.js';
import type { AuditEntry } from '../../server/platform/database/audit.js';
import { Empty, Field, Heading, Pager, Time } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';

interface AuditProps {
  entries: AuditEntry[];
  total: number;
  page: number;
  search?: string;
}

export function AuditPage({ entries, total, page, search }: AuditProps) {
  const path = usePaths().at('audit');
  return (
    <Page title="Audit log" section="settings">
      <Tabs current="audit" />
      <Heading
        title="Audit log"
        about={`${count(total, search ? 'matching change' : 'change')} to people, tokens, detectors, guidelines and privacy. Nobody can edit or remove an entry.`}
      >
        <form class="filters" action={path}>
          <Field label="Search">
            <input type="search" name="search" value={search} placeholder="A name or a word" />
          </Field>
          <button>Search</button>
        </form>
      </Heading>
      {total ? (
        <ul class="card list audit">
          {entries.map(({ at, actor, action, subject }) => (
            <li>
              <span class="text">
                <b>{actor}</b> {action} <b>{subject}</b>
              </span>
              <small>
                <Time value={at} />
              </small>
            </li>
          ))}
        </ul>
      ) : (
        <Empty title={search ? 'No change matches' : 'Nothing has been changed yet'} />
      )}
      <Pager
        page={page}
        pages={Math.ceil(total / PAGE_SIZE)}
        href={(to) => withQuery(path, { search, page: to })}
      />
    </Page>
  );
}
