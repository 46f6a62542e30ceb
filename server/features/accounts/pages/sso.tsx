import { Router, type Request, type Response } from 'express';
import { z } from 'zod';
import { SignOnFailedPage, SsoRedirectPage } from '../../../../views/accounts/sign-in-page.js';
import { signInPath } from '../../../../views/shared/paths.js';
import { InputError, NotFoundError } from '../../../core/errors.js';
import { clearCookie, readCookie, setCookie } from '../../../platform/http/cookies.js';
import { formProblem, handlePublic, textFields } from '../../../platform/http/page.js';
import { siteOf } from '../../../platform/http/site.js';
import { joinPath } from '../account.js';
import { findValidLink, redeemLink } from '../links.js';
import { signInWithSso } from '../sessions.js';
import { beginSignOn, finishSignOn } from '../sso.js';
import { localPath, pathAfter, replaceSession } from './session.js';

const CALLBACK = '/sso/callback';
const SIGN_ON_SECONDS = 600;

/** The state of a sign-on in progress. It is kept in a cookie, so any server process can finish the sign-on. */
const signOnSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
  next: z.string().optional(),
  /** The secret of the link that the sign-on redeems. */
  link: z.string().optional(),
});

function readSignOn(request: Request): z.infer<typeof signOnSchema> | undefined {
  try {
    return signOnSchema.parse(
      JSON.parse(Buffer.from(readCookie(request, 'sso') ?? '', 'base64url').toString()),
    );
  } catch {
    return undefined;
  }
}

export function providerOf(request: Request) {
  const { sso, origin } = siteOf(request);
  if (!sso) throw new NotFoundError('This server has no single sign-on.');
  return { sso, callback: origin + CALLBACK };
}

/**
 * Uses a Refresh header, because the content security policy does not let a form lead to another site, even
 * through a redirect.
 */
export async function redirectToProvider(response: Response, purpose: { next?: string; link?: string }) {
  const { sso, callback } = providerOf(response.req);
  const { challenge, url } = await beginSignOn(sso, callback);
  const signOn = Buffer.from(JSON.stringify({ ...challenge, ...purpose })).toString('base64url');
  setCookie(response, 'sso', signOn, SIGN_ON_SECONDS);
  response.set('Refresh', `0; url=${url}`);
  return <SsoRedirectPage url={url} />;
}

export const ssoPages = Router()
  .post(
    '/sso',
    handlePublic(async ({ db, request, response }) => {
      const { next, link } = textFields(request);
      if (link) await findValidLink(db, link);
      return redirectToProvider(response, link ? { link } : { next: localPath(next) });
    }),
  )
  .get(
    CALLBACK,
    handlePublic(async ({ db, request, response }) => {
      const { sso, callback } = providerOf(request);
      const signOn = readSignOn(request);
      clearCookie(response, 'sso');
      try {
        if (!signOn) throw new InputError('This sign-on has expired, or was started in another browser.');
        const answer = new URL(callback + new URL(request.originalUrl, callback).search);
        const identity = await finishSignOn(sso, answer, signOn);
        const redeemed = signOn.link ? await redeemLink(db, signOn.link, identity) : undefined;
        await replaceSession(db, response, redeemed?.session ?? (await signInWithSso(db, identity)));
        return { redirect: signOn.next || !redeemed ? localPath(signOn.next) : pathAfter(redeemed.link) };
      } catch (error) {
        const again =
          signOn?.link && !signOn.next ? joinPath(signOn.link) : signInPath(localPath(signOn?.next));
        return <SignOnFailedPage problem={formProblem(response, error)} again={localPath(again)} />;
      }
    }),
  );
