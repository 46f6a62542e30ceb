import { Router } from 'express';
import { z } from 'zod';
import { AccountPage } from '../../../views/pages/accounts/own.js';
import { readFields } from '../../http/fields.js';
import { issueConnect } from '../../workflows/accounts/links.js';
import { findPerson } from '../../workflows/accounts/people.js';
import { allowPasswords, changePassword } from '../../workflows/accounts/sessions.js';
import { projectsOf } from '../../workflows/projects.js';
import { handleOutside, refusal, typedFields, type OutsideVisit } from '../page.js';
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
