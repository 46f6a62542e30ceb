import { Router } from 'express';
import { z } from 'zod';
import { AccountPage } from '../../../../views/accounts/account-page.js';
import { readFields } from '../../../platform/http/fields.js';
import { handleOutside, refusal, typedFields, type OutsideVisit } from '../../../platform/http/page.js';
import { projectsOf } from '../../../platform/projects.js';
import { issueConnect } from '../links.js';
import { findPerson } from '../people.js';
import { allowPasswords, changePassword } from '../sessions.js';
import { newPassword, replaceSession } from './session.js';
import { leaveForProvider, providerOf } from './sso.js';

async function accountPage({ db, caller, request }: OutsideVisit, problem?: string) {
  if (caller.id === undefined) return { redirect: '/' };
  const { saved } = readFields(z.object({ saved: z.string().optional() }), request.query);
  const [person, projects] = [await findPerson(db, caller.id), await projectsOf(db, caller)];
  return <AccountPage person={person} projects={projects} saved={!!saved} problem={problem} />;
}

export const ownAccountPages = Router()
  .get('/account', handleOutside('person', accountPage))
  .post(
    '/account/password',
    handleOutside('person', async (visit) => {
      const { db, request, response, caller } = visit;
      try {
        const { current_password = '' } = typedFields(request);
        const session = await changePassword(db, caller.name, current_password, newPassword(request));
        await replaceSession(db, response, session);
        return { redirect: '/account?saved=1' };
      } catch (error) {
        return accountPage(visit, refusal(response, error));
      }
    }),
  )
  .post(
    '/account/sso',
    handleOutside('person', async (visit) => {
      const { db, request, response, caller } = visit;
      const { sso } = providerOf(request);
      try {
        allowPasswords(sso);
        const link = await issueConnect(db, caller.name, typedFields(request).current_password ?? '');
        return await leaveForProvider(response, { link, next: '/account?saved=1' });
      } catch (error) {
        return accountPage(visit, refusal(response, error));
      }
    }),
  );
