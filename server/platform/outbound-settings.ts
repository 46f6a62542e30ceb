import { InputError } from '../core/errors.js';

/** Where workers send things. It comes from the operator's configuration, and from nowhere else. */
export interface OutboundSettings {
  webhooks?: WebhookSettings;
  otlpMetrics?: { url: string; headers: Record<string, string> };
  /** Where links in messages start. */
  origin?: string;
}

export interface WebhookSettings {
  /** Without `project`, an address receives the messages of every project. */
  addresses: { url: string; project?: string }[];
  key: Uint8Array;
}

export function addressesFor(settings: WebhookSettings | undefined, project: string): string[] {
  const own = (settings?.addresses ?? []).filter((address) => (address.project ?? project) === project);
  return [...new Set(own.map(({ url }) => url))];
}

/** An address may hold a secret, so the messages do not quote it. */
export function outboundUrl(setting: string, text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InputError(`${setting} must start with https:// or http://, and name a host.`);
  }
  const url = new URL(text);
  if (url.username || url.password) throw new InputError(`${setting} must not hold a user name or password.`);
  return url.href;
}
