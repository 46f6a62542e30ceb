import { Router } from 'express';
import { SignInPage } from '../../../../views/accounts/sign-in-page.js';
import { signInPath } from '../../../../views/shared/paths.js';
import { formProblem, handlePublic, textFields } from '../../../platform/http/page.js';
import { siteOf } from '../../../platform/http/site.js';
import { requirePasswordsEnabled, signIn } from '../sessions.js';
import { localPath, replaceSession } from './session.js';

export const signInPages = Router()
  .get(
    '/sign-in',
    handlePublic(({ request, caller }) => {
      const next = localPath(request.query.next);
      return caller ? { redirect: next } : <SignInPage next={next} />;
    }),
  )
  .post(
    '/sign-in',
    handlePublic(async ({ db, request, response }) => {
      const { name = '', password = '', next } = textFields(request);
      try {
        requirePasswordsEnabled(siteOf(request).sso);
        await replaceSession(db, response, await signIn(db, name, password));
        return { redirect: localPath(next) };
      } catch (error) {
        return <SignInPage next={localPath(next)} name={name} problem={formProblem(response, error)} />;
      }
    }),
  )
  .post(
    '/sign-out',
    handlePublic(async ({ db, request, response }) => {
      await replaceSession(db, response);
      return { redirect: signInPath(localPath(textFields(request).next)) };
    }),
  );
