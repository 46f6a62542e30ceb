import { Router } from 'express';
import { z } from 'zod';
import { PeoplePage, type PeopleProps } from '../../../../views/accounts/people-page.js';
import { PersonPage, type PersonProps } from '../../../../views/accounts/person-page.js';
import { SetUpPage } from '../../../../views/accounts/set-up-page.js';
import { mayManagePerson, ROLES } from '../../../core/access.js';
import { filledIn, readFields } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { privacyOf, startMasking } from '../../privacy/index.js';
import { invite, issueReset, listInvitations, withdrawInvitation } from '../links.js';
import { findMember, listPeople, setActive, setRole, setServerAdmin } from '../people.js';
import { setUpFirstAccount } from '../sessions.js';
import { newPassword, replaceSession } from './session.js';

async function peoplePage({ scope, caller, origin }: PageContext, shown: Partial<PeopleProps> = {}) {
  if (caller.id === undefined) {
    const { personal } = await privacyOf(scope);
    return <SetUpPage masked={personal} typed={shown.typed} problem={shown.problem} />;
  }
  const [accounts, invitations] = [await listPeople(scope, caller), await listInvitations(scope)];
  return (
    <PeoplePage project={scope.project} origin={origin} {...accounts} invitations={invitations} {...shown} />
  );
}

async function personPage({ scope, caller, request, origin }: PageContext, shown: Partial<PersonProps> = {}) {
  const person = await findMember(scope, caller, String(request.params.person));
  const manageable = mayManagePerson(caller, person);
  return (
    <PersonPage project={scope.project} origin={origin} person={person} manageable={manageable} {...shown} />
  );
}

/** A form on a person's page. Whoever changes their own rights may no longer be able to open the list. */
function changing(change: (context: PageContext, name: string) => Promise<{ id: number }>) {
  return handle('manage', async (context) => {
    try {
      const { id } = await change(context, String(context.request.params.person));
      return { redirect: id === context.caller.id ? '/' : context.paths.at('settings') };
    } catch (error) {
      return personPage(context, { problem: formProblem(context.response, error) });
    }
  });
}

const roleSchema = z.object({ role: z.enum(ROLES) });

export const peoplePages = Router()
  .get('/settings', handle('manage', peoplePage))
  .post(
    '/settings/first-account',
    handle('manage', async (context) => {
      const { scope, caller, request, response, paths } = context;
      const { name = '', mask = '' } = textFields(request);
      try {
        const session = await setUpFirstAccount(scope, caller, name, newPassword(request));
        await replaceSession(scope.db, response, session);
        if (mask) await startMasking({ ...scope, actor: name.trim() });
        return { redirect: paths.at('settings') };
      } catch (error) {
        return peoplePage(context, { typed: { name, mask }, problem: formProblem(response, error) });
      }
    }),
  )
  .post(
    '/settings/invitations',
    handle('manage', async (context) => {
      const { scope, caller, request, response } = context;
      try {
        return await peoplePage(context, { issued: await invite(scope, caller, filledIn(request.body)) });
      } catch (error) {
        return peoplePage(context, { typed: textFields(request), problem: formProblem(response, error) });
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
    handle('manage', async (context) => {
      const { scope, caller, request, response } = context;
      try {
        const issued = await issueReset(scope, caller, String(request.params.person));
        return await personPage(context, { issued });
      } catch (error) {
        return personPage(context, { problem: formProblem(response, error) });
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
