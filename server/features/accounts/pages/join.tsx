import { Router } from 'express';
import { JoinPage } from '../../../../views/accounts/join-page.js';
import type { Caller } from '../../../core/access.js';
import { handlePublic, refusal, type OutsideVisit } from '../../../platform/http/page.js';
import { acceptInvitation, openLink, redeemLink } from '../links.js';
import { newPassword, pathAfter, replaceSession } from './session.js';

/** Opening a link does not use it up, since mail scanners and chat previews open links too. */
async function joinPage({ db, request }: OutsideVisit<Caller | undefined>, problem?: string) {
  const secret = String(request.params.secret);
  const { link, person } = await openLink(db, secret);
  return <JoinPage secret={secret} link={link} hasAccount={!!person} problem={problem} />;
}

export const joinPages = Router()
  .get('/join/:secret', handlePublic(joinPage))
  .post(
    '/join/:secret',
    handlePublic(async (visit) => {
      const { db, request, response, caller } = visit;
      const secret = String(request.params.secret);
      const { link, person } = await openLink(db, secret);
      try {
        if (link.kind === 'invitation' && person) {
          await acceptInvitation(db, secret, caller);
        } else {
          const { session } = await redeemLink(db, secret, { password: newPassword(request) });
          await replaceSession(db, response, session);
        }
        return { redirect: pathAfter(link) };
      } catch (error) {
        return joinPage(visit, refusal(response, error));
      }
    }),
  );
