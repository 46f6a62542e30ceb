import { Router } from 'express';
import { JoinPage } from '../../../../views/accounts/join-page.js';
import type { Caller } from '../../../core/access.js';
import { formProblem, handlePublic, type GlobalPageContext } from '../../../platform/http/page.js';
import { acceptInvitation, findValidLink, redeemLink } from '../links.js';
import { newPassword, pathAfter, replaceSession } from './session.js';

/** Opening a link does not use it up, since mail scanners and chat previews open links too. */
async function joinPage({ db, request }: GlobalPageContext<Caller | undefined>, problem?: string) {
  const secret = String(request.params.secret);
  const { link, person } = await findValidLink(db, secret);
  return <JoinPage secret={secret} link={link} hasAccount={!!person} problem={problem} />;
}

export const joinPages = Router()
  .get('/join/:secret', handlePublic(joinPage))
  .post(
    '/join/:secret',
    handlePublic(async (context) => {
      const { db, request, response, caller } = context;
      const secret = String(request.params.secret);
      const { link, person } = await findValidLink(db, secret);
      try {
        if (link.kind === 'invitation' && person) {
          await acceptInvitation(db, secret, caller);
        } else {
          const { session } = await redeemLink(db, secret, { password: newPassword(request) });
          await replaceSession(db, response, session);
        }
        return { redirect: pathAfter(link) };
      } catch (error) {
        return joinPage(context, formProblem(response, error));
      }
    }),
  );
