import type { WebhookSettings } from './outbound-settings.js';

export const DEFAULT_PORT = 3000;

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** Signing in with a password is disabled. */
  only: boolean;
}

/** How people reach the server and sign in to it. */
export interface SiteSettings {
  /** The address in people's browsers, without a path. */
  origin?: string;
  /** Further names that the Host header may hold, in lower case. */
  hosts?: string[];
  sso?: SsoSettings;
  /** For the page that tells where alerts go. */
  webhooks?: WebhookSettings;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\]|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3})$/i.test(host);
}

export function needsAccount(where: string): string {
  return `Without an account Saydo asks for no login, so it serves on loopback only, not ${where}. Make the first account:\n  saydo users add NAME`;
}
