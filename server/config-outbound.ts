// A URL may contain a secret, as Slack's do, so no error message here quotes one.
import { InputError } from './core/errors.js';
import type { OutboundSettings, WebhookSettings } from './platform/outbound-settings.js';

const MIN_KEY_BYTES = 16;

export function outboundSettings(env: NodeJS.ProcessEnv): OutboundSettings {
  const { SAYDO_OTLP_METRICS_URL: url, SAYDO_OTLP_METRICS_HEADERS: headers = '' } = env;
  return {
    webhooks: webhookSettings(env),
    otlpMetrics: url
      ? { url: outboundUrl('SAYDO_OTLP_METRICS_URL', url), headers: readHeaders(headers) }
      : undefined,
  };
}

function webhookSettings(env: NodeJS.ProcessEnv): WebhookSettings | undefined {
  const entries = (env.SAYDO_WEBHOOKS ?? '').split(/[\s,]+/).filter(Boolean);
  if (!entries.length) return undefined;
  const addresses = entries.map((entry, index) => {
    const project = /^([\w.-]+)=/.exec(entry)?.[1];
    const url = project ? entry.slice(project.length + 1) : entry;
    return { project, url: outboundUrl(`Address ${index + 1} of SAYDO_WEBHOOKS`, url) };
  });
  const secret = env.SAYDO_WEBHOOK_SECRET ?? '';
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice(6), 'base64') : Buffer.from(secret);
  if (key.length < MIN_KEY_BYTES) {
    throw new InputError(
      `Webhooks are signed, so SAYDO_WEBHOOK_SECRET must hold at least ${MIN_KEY_BYTES} bytes. Make one with:\n  echo "whsec_$(openssl rand -base64 32)"`,
    );
  }
  return { addresses, key };
}

function outboundUrl(setting: string, text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InputError(`${setting} must start with https:// or http://, and name a host.`);
  }
  const url = new URL(text);
  if (url.username || url.password) throw new InputError(`${setting} must not hold a user name or password.`);
  return url.href;
}

/** In the form of OTEL_EXPORTER_OTLP_HEADERS. */
function readHeaders(text: string): Record<string, string> {
  try {
    const pairs = text
      .split(',')
      .filter((pair) => pair.trim())
      .map((pair): [string, string] => {
        const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
        return [name.trim(), decodeURIComponent(value.trim())];
      });
    return Object.fromEntries(new Headers(pairs));
  } catch {
    throw new InputError('SAYDO_OTLP_METRICS_HEADERS takes name=value pairs, separated by commas.');
  }
}
