import { Router } from 'express';
import { z } from 'zod';
import { AccountPage } from '../../../../views/accounts/account-page.js';
import { readFields } from '../../../platform/http/fields.js';
import {
  formProblem,
  handleGlobal,
  textFields,
  type GlobalPageContext,
} from '../../../platform/http/page.js';
import { projectsOf } from '../../../platform/projects.js';
import { issueConnect } from '../links.js';
import { findPerson } from '../people.js';
import { changePassword, requirePasswordsEnabled } from '../sessions.js';
import { newPassword, replaceSession } from './session.js';
import { providerOf, redirectToProvider } from './sso.js';

async function accountPage({ db, caller, request }: GlobalPageContext, problem?: string) {
  if (caller.id === undefined) return { redirect: '/' };
  const { saved } = readFields(z.object({ saved: z.string().optional() }), request.query);
  const [person, projects] = [await findPerson(db, caller.id), await projectsOf(db, caller)];
  return <AccountPage person={person} projects={projects} saved={!!saved} problem={problem} />;
}

export const ownAccountPages = Router()
  .get('/account', handleGlobal('person', accountPage))
  .post(
    '/account/password',
    handleGlobal('person', async (context) => {
      const { db, request, response, caller } = context;
      try {
        const { current_password = '' } = textFields(request);
        const session = await changePassword(db, caller.name, current_password, newPassword(request));
        await replaceSession(db, response, session);
        return { redirect: '/account?saved=1' };
      } catch (error) {
        return accountPage(context, formProblem(response, error));
      }
    }),
  )
  .post(
    '/account/sso',
    handleGlobal('person', async (context) => {
      const { db, request, response, caller } = context;
      const { sso } = providerOf(request);
      try {
        requirePasswordsEnabled(sso);
        const link = await issueConnect(db, caller.name, textFields(request).current_password ?? '');
        return await redirectToProvider(response, { link, next: '/account?saved=1' });
      } catch (error) {
        return accountPage(context, formProblem(response, error));
      }
    }),
  );
