import { Router } from 'express';
import { z } from 'zod';
import { FindingsPage } from '../../../../views/monitoring/findings-page.js';
import { InboxPage } from '../../../../views/monitoring/inbox-page.js';
import { withQuery } from '../../../../views/shared/paths.js';
import { numberFromText, ordinalSchema } from '../../../core/fields.js';
import { MAX_NOTE_LENGTH } from '../../../core/label.js';
import { readFields } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { findingGroupSchema, inboxFilterSchema } from '../inbox-filter.js';
import {
  assignFindings,
  helpDeskOf,
  judgeFinding,
  listAssignees,
  readFindings,
  readInbox,
  reopenFindings,
  resolveFindings,
  setHelpDesk,
} from '../inbox.js';

const index = numberFromText(z.int().min(0));
const actionSchema = z.object({
  action: z.enum(['confirm', 'dismiss', 'assign', 'resolve', 'reopen']),
  from: index,
  to: index,
  person: z.string().optional(),
  note: z.string().max(MAX_NOTE_LENGTH).optional(),
});
const seenSchema = z.object({
  id: z.string(),
  revision: ordinalSchema,
  version: z.string(),
  position: index,
  guideline: ordinalSchema,
});

async function inboxPage({ scope, request, can }: PageContext, problem?: string) {
  const filter = readFields(inboxFilterSchema, request.query);
  return (
    <InboxPage
      filter={filter}
      inbox={await readInbox(scope, filter)}
      people={can('manage') ? await listAssignees(scope) : []}
      template={textFields(request).template ?? (await helpDeskOf(scope))}
      problem={problem}
    />
  );
}

export const inboxPages = Router()
  .get('/inbox', handle('read', inboxPage))
  .post(
    '/inbox/help-desk',
    handle('manage', async (visit) => {
      try {
        await setHelpDesk(visit.scope, textFields(visit.request).template ?? '');
        return { redirect: visit.paths.at('inbox') };
      } catch (error) {
        return inboxPage(visit, formProblem(visit.response, error));
      }
    }),
  )
  .get(
    '/inbox/findings',
    handle('read', async ({ scope, request, paths }) => {
      if (!request.query.reason) return { redirect: paths.at('inbox') };
      const group = readFields(findingGroupSchema, request.query);
      const findings = await readFindings(scope, group);
      // The last finding of a page has just been dealt with.
      if (!findings.items.length && group.page > 1) {
        return { redirect: withQuery(paths.at('inbox', 'findings'), { ...group, page: undefined }) };
      }
      return <FindingsPage group={group} {...findings} people={await listAssignees(scope)} />;
    }),
  )
  .post(
    '/inbox/findings',
    handle('manage', async ({ scope, request, reviewer, paths }) => {
      const group = readFields(findingGroupSchema, request.query);
      const { action, person, note, ...range } = readFields(actionSchema, request.body);
      if (action === 'assign') await assignFindings(scope, group, range, person);
      else if (action === 'resolve') await resolveFindings(scope, group, range, reviewer, note);
      else if (action === 'reopen') await reopenFindings(scope, group, range);
      else await judgeFinding(scope, reviewer, readFields(seenSchema, request.body), action === 'confirm');
      return { redirect: withQuery(paths.at('inbox', 'findings'), group) };
    }),
  );
