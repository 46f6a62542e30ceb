import { InputError } from './core/errors.js';
import type { DatabaseSettings } from './platform/database/database.js';
import { isLoopback, type SiteSettings, type SsoSettings } from './platform/site-settings.js';

export function databaseSettings(env: NodeJS.ProcessEnv): DatabaseSettings {
  return { url: env.DATABASE_URL || undefined, dataFolder: env.SAYDO_DATA || '.saydo' };
}

export function siteSettings(env: NodeJS.ProcessEnv): SiteSettings {
  const url = env.SAYDO_URL ? webAddress('SAYDO_URL', env.SAYDO_URL) : undefined;
  if (url && url.href !== `${url.origin}/`) {
    throw new InputError(`SAYDO_URL must have no path, as in ${url.origin}: Saydo needs a host of its own.`);
  }
  const hosts = (env.SAYDO_HOSTS ?? '').toLowerCase().match(/[^\s,]+/g) ?? [];
  const faulty = hosts.find((host) => !/^([\w.-]+|\[[\da-f:]+\])$/.test(host));
  if (faulty) throw new InputError(`SAYDO_HOSTS takes host names without scheme or port, not "${faulty}".`);
  return { origin: url?.origin, hosts, sso: ssoSettings(env) };
}

function ssoSettings(env: NodeJS.ProcessEnv): SsoSettings | undefined {
  const { SAYDO_OIDC_ISSUER: issuer, SAYDO_OIDC_CLIENT_ID: clientId, SAYDO_OIDC_CLIENT_SECRET: secret } = env;
  // A misspelt value must not leave passwords working.
  if (!/^(true|false|1|0|)$/.test(env.SAYDO_SSO_ONLY ?? '')) {
    throw new InputError('SAYDO_SSO_ONLY must be true or false.');
  }
  const only = ['true', '1'].includes(env.SAYDO_SSO_ONLY ?? '');
  if (!issuer && !clientId && !secret && !only) return undefined;
  if (!issuer || !clientId) {
    throw new InputError('Single sign-on needs both SAYDO_OIDC_ISSUER and SAYDO_OIDC_CLIENT_ID.');
  }
  const { protocol, hostname } = webAddress('SAYDO_OIDC_ISSUER', issuer);
  if (protocol !== 'https:' && !isLoopback(hostname)) {
    throw new InputError('SAYDO_OIDC_ISSUER must start with https://, unless it is on loopback.');
  }
  return { issuer, clientId, clientSecret: secret || undefined, only };
}

function webAddress(setting: string, text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InputError(`${setting} must be an address that starts with https:// or http://.`);
}
