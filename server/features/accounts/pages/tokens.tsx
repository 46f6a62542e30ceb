import { Router } from 'express';
import { TokensPage, type TokensProps } from '../../../../views/accounts/tokens-page.js';
import { filledIn } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { createToken, listTokens, revokeToken } from '../tokens.js';

async function tokensPage({ scope }: PageContext, shown: Partial<TokensProps> = {}) {
  return <TokensPage tokens={await listTokens(scope)} {...shown} />;
}

export const tokenPages = Router()
  .get('/tokens', handle('manage', tokensPage))
  .post(
    '/tokens',
    handle('manage', async (context) => {
      const { scope, caller, request, response } = context;
      try {
        return await tokensPage(context, { made: await createToken(scope, caller, filledIn(request.body)) });
      } catch (error) {
        return tokensPage(context, { typed: textFields(request), problem: formProblem(response, error) });
      }
    }),
  )
  .post(
    '/tokens/:token/revoke',
    handle('manage', async ({ scope, caller, request, paths }) => {
      await revokeToken(scope, caller, String(request.params.token));
      return { redirect: paths.at('tokens') };
    }),
  );
