// A URL may contain a secret, as Slack's do, so no error message here quotes one.
import { InputError } from './core/errors.js';
import { outboundUrl, type OutboundSettings, type WebhookSettings } from './platform/outbound-settings.js';

const MIN_KEY_BYTES = 16;
const MAKE_SECRET = 'Make one with:\n  echo "whsec_$(openssl rand -base64 32)"';

type Notify = (message: string) => void;

export function outboundSettings(env: NodeJS.ProcessEnv, notify?: Notify): OutboundSettings {
  const { SAYDO_OTLP_METRICS_URL: url, SAYDO_OTLP_METRICS_HEADERS: headers = '' } = env;
  return {
    webhooks: webhookSettings(env, notify),
    otlpMetrics: url
      ? { url: outboundUrl('SAYDO_OTLP_METRICS_URL', url), headers: readHeaders(headers) }
      : undefined,
  };
}

function webhookSettings(env: NodeJS.ProcessEnv, notify?: Notify): WebhookSettings | undefined {
  const entries = (env.SAYDO_WEBHOOKS ?? '').split(/[\s,]+/).filter(Boolean);
  if (!entries.length) return undefined;
  const addresses = entries.map((entry, index) => {
    const project = /^([\w.-]+)=/.exec(entry)?.[1];
    const url = project ? entry.slice(project.length + 1) : entry;
    return { project, url: outboundUrl(`Address ${index + 1} of SAYDO_WEBHOOKS`, url) };
  });
  return { addresses, key: signingKey(env.SAYDO_WEBHOOK_SECRET ?? '', notify) };
}

function signingKey(secret: string, notify?: Notify): Buffer {
  const encoded = secret.startsWith('whsec_');
  const key = encoded ? Buffer.from(secret.slice(6), 'base64') : Buffer.from(secret);
  if (key.length < MIN_KEY_BYTES) {
    throw new InputError(
      `Webhooks are signed, so SAYDO_WEBHOOK_SECRET must hold at least ${MIN_KEY_BYTES} bytes. ${MAKE_SECRET}\nGive a Standard Webhooks library the same text to verify them.`,
    );
  }
  if (!encoded) {
    notify?.(
      'SAYDO_WEBHOOK_SECRET does not start with whsec_. To verify webhooks with a Standard Webhooks library, give it the output of:\n  echo "whsec_$(printf %s "$SAYDO_WEBHOOK_SECRET" | openssl base64 -A)"',
    );
  } else if (secret.trim() !== `whsec_${key.toString('base64')}`) {
    notify?.(
      `Standard Webhooks libraries need a SAYDO_WEBHOOK_SECRET with standard base64 after whsec_. ${MAKE_SECRET}`,
    );
  }
  return key;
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
