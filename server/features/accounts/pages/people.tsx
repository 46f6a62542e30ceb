import { Router } from 'express';
import { z } from 'zod';
import { PeoplePage, type PeopleProps } from '../../../../views/accounts/people-page.js';
import { PersonPage, type PersonProps } from '../../../../views/accounts/person-page.js';
import { SetUpPage } from '../../../../views/accounts/set-up-page.js';
import { governs, ROLES } from '../../../core/access.js';
import { filledIn, readFields } from '../../../platform/http/fields.js';
import { handle, refusal, typedFields, type Visit } from '../../../platform/http/page.js';
import { privacyOf, startMasking } from '../../privacy/index.js';
import { invite, issueReset, listInvitations, withdrawInvitation } from '../links.js';
import { findMember, listPeople, setActive, setRole, setServerAdmin } from '../people.js';
import { setUpFirstAccount } from '../sessions.js';
import { newPassword, replaceSession } from './session.js';

async function peoplePage({ scope, caller, origin }: Visit, shown: Partial<PeopleProps> = {}) {
  if (caller.id === undefined) {
    const { secrets, personal } = await privacyOf(scope);
    return <SetUpPage masked={secrets || personal} typed={shown.typed} problem={shown.problem} />;
  }
  const [accounts, invitations] = [await listPeople(scope, caller), await listInvitations(scope)];
  return (
    <PeoplePage project={scope.project} origin={origin} {...accounts} invitations={invitations} {...shown} />
  );
}

async function personPage({ scope, caller, request, origin }: Visit, shown: Partial<PersonProps> = {}) {
  const person = await findMember(scope, caller, String(request.params.person));
  const governed = governs(caller, person);
  return (
    <PersonPage project={scope.project} origin={origin} person={person} governed={governed} {...shown} />
  );
}

/** A form on a person's page. Whoever changes their own rights may no longer be able to open the list. */
function changing(change: (visit: Visit, name: string) => Promise<{ id: number }>) {
  return handle('manage', async (visit) => {
    try {
      const { id } = await change(visit, String(visit.request.params.person));
      return { redirect: id === visit.caller.id ? '/' : visit.paths.at('settings') };
    } catch (error) {
      return personPage(visit, { problem: refusal(visit.response, error) });
    }
  });
}

const roleSchema = z.object({ role: z.enum(ROLES) });

export const peoplePages = Router()
  .get('/settings', handle('manage', peoplePage))
  .post(
    '/settings/first-account',
    handle('manage', async (visit) => {
      const { scope, caller, request, response, paths } = visit;
      const { name = '', mask = '' } = typedFields(request);
      try {
        const session = await setUpFirstAccount(scope, caller, name, newPassword(request));
        await replaceSession(scope.db, response, session);
        if (mask) await startMasking({ ...scope, actor: name.trim() });
        return { redirect: paths.at('settings') };
      } catch (error) {
        return peoplePage(visit, { typed: { name, mask }, problem: refusal(response, error) });
      }
    }),
  )
  .post(
    '/settings/invitations',
    handle('manage', async (visit) => {
      const { scope, caller, request, response } = visit;
      try {
        return await peoplePage(visit, { issued: await invite(scope, caller, filledIn(request.body)) });
      } catch (error) {
        return peoplePage(visit, { typed: typedFields(request), problem: refusal(response, error) });
      }
    }),
  )
  .post(
    '/settings/invitations/:invited/withdraw',
    handle('manage', async ({ scope, caller, request, paths }) => {
      await withdrawInvitation(scope, caller, String(request.params.invited));
      return { redirect: paths.at('settings') };
    }),
  )
  .get('/settings/people/:person', handle('manage', personPage))
  .post(
    '/settings/people/:person/reset',
    handle('manage', async (visit) => {
      const { scope, caller, request, response } = visit;
      try {
        const issued = await issueReset(scope, caller, String(request.params.person));
        return await personPage(visit, { issued });
      } catch (error) {
        return personPage(visit, { problem: refusal(response, error) });
      }
    }),
  )
  .post(
    '/settings/people/:person/role',
    changing(({ scope, caller, request }, name) =>
      setRole(scope, caller, name, readFields(roleSchema, request.body).role),
    ),
  )
  .post(
    '/settings/people/:person/remove',
    changing(({ scope, caller }, name) => setRole(scope, caller, name)),
  )
  .post(
    '/settings/people/:person/deactivate',
    changing(({ scope, caller }, name) => setActive(scope, caller, name, false)),
  )
  .post(
    '/settings/people/:person/reactivate',
    changing(({ scope, caller }, name) => setActive(scope, caller, name, true)),
  )
  .post(
    '/settings/people/:person/promote',
    changing(({ scope, caller }, name) => setServerAdmin(scope, caller, name, true)),
  )
  .post(
    '/settings/people/:person/demote',
    changing(({ scope, caller }, name) => setServerAdmin(scope, caller, name, false)),
  );
