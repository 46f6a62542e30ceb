import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { listen } from './server.js';

/**
 * An OpenID Connect provider on loopback. It signs on whoever `subject` names, and refuses while that is
 * empty. Saydo needs its `settings` to start, and it needs Saydo's address, so it is opened in a second step.
 * It accepts only `method`, while its metadata lists `offered`, or nothing if that is null.
 */
export async function startProvider(method = 'client_secret_basic', offered = [method]) {
  const server = createServer();
  const issuer = `http://127.0.0.1:${await listen(server)}`;
  const clientSecret = method === 'none' ? undefined : `${randomUUID()} +/%&`;
  const handle = { subject: '', settings: { issuer, clientId: 'saydo', clientSecret, only: false }, open };

  function open(...origins) {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: 'saydo',
          client_secret: clientSecret,
          token_endpoint_auth_method: method,
          redirect_uris: origins.map((origin) => `${origin}/sso/callback`),
        },
      ],
      clientAuthMethods: [method],
      jwks: { keys: [key] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    });
    provider.use(async (context, next) => {
      await next();
      if (context.oidc?.route === 'discovery')
        context.body.token_endpoint_auth_methods_supported = offered ?? undefined;
    });
    async function signOn(request, response) {
      const accountId = handle.subject;
      if (!accountId) {
        return provider.interactionFinished(request, response, {
          error: 'access_denied',
          error_description: 'not on the list',
        });
      }
      const grant = new provider.Grant({ accountId, clientId: 'saydo' });
      grant.addOIDCScope('openid');
      return provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    }
    const answer = provider.callback();
    server.on(
      'request',
      (request, response) =>
        void (request.url.startsWith('/interaction/') ? signOn : answer)(request, response),
    );
  }
  return handle;
}
