import * as oidc from 'openid-client';
import { InputError, messageOf, UnavailableError } from '../../core/errors.js';
import type { SsoSettings } from '../../platform/site-settings.js';
import type { Identity } from './account.js';

/** The values that the browser keeps during a sign-on. The provider's answer is checked against them. */
interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

const TIMEOUT_SECONDS = 10;

/**
 * Runs for each sign-on, so that the server can start while the provider is down, and notices changes to its
 * configuration.
 */
async function discover({ issuer, clientId, clientSecret }: SsoSettings): Promise<oidc.Configuration> {
  const url = new URL(issuer);
  // The settings allow plain HTTP on loopback only.
  const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  const authenticate: oidc.ClientAuth = (server, ...request) => {
    // Providers disagree on how Basic encodes the id and the secret, so it is the second choice.
    const post = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const method = !clientSecret ? oidc.None : post ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
    return method(clientSecret)(server, ...request);
  };
  try {
    return await oidc.discovery(url, clientId, undefined, authenticate, {
      execute: [...execute, oidc.enableNonRepudiationChecks],
      timeout: TIMEOUT_SECONDS,
    });
  } catch (error) {
    throw new UnavailableError(
      `The sign-on provider in SAYDO_OIDC_ISSUER cannot be used: ${causeOf(error)}.`,
    );
  }
}

/** Starts the authorization code flow, with PKCE. */
export async function beginSignOn(sso: SsoSettings, callback: string) {
  const challenge: Challenge = {
    state: oidc.randomState(),
    nonce: oidc.randomNonce(),
    verifier: oidc.randomPKCECodeVerifier(),
  };
  const url = oidc.buildAuthorizationUrl(await discover(sso), {
    redirect_uri: callback,
    scope: 'openid',
    state: challenge.state,
    nonce: challenge.nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
    code_challenge_method: 'S256',
  });
  return { challenge, url: url.href };
}

/** `answer` is the callback's address, with the query that the provider gave it. */
export async function finishSignOn(sso: SsoSettings, answer: URL, challenge: Challenge): Promise<Identity> {
  const provider = await discover(sso);
  try {
    const tokens = await oidc.authorizationCodeGrant(provider, answer, {
      expectedState: challenge.state,
      expectedNonce: challenge.nonce,
      pkceCodeVerifier: challenge.verifier,
    });
    // Expecting a nonce makes the ID token mandatory.
    const { iss, sub } = tokens.claims() as oidc.IDToken;
    return { issuer: iss, subject: sub };
  } catch (error) {
    throw new InputError(`Single sign-on did not succeed: ${causeOf(error)}.`);
  }
}

/** The library's own messages are vague; the provider's message or the inner error says what to fix. */
function causeOf(error: unknown): string {
  if (error instanceof oidc.ResponseBodyError && error.error === 'invalid_client')
    return 'the provider refused the client id or secret, or does not let this client use client_secret_post';
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    return error.error_description ?? error.error;
  }
  if (error instanceof oidc.WWWAuthenticateChallengeError)
    return 'the provider refused the client id or secret';
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}
