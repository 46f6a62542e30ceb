// A service's address and key come from Saydo's own settings, and from nowhere else.
import { InputError } from '../../../core/errors.js';
import type { RemoteOptions } from '../../../detectors/remote/kinds.js';
import { outboundUrl } from '../../../platform/outbound-settings.js';

export function settingsOf(options: RemoteOptions) {
  const prefix =
    'model' in options
      ? 'SAYDO_LLM_'
      : `SAYDO_DETECTOR_${options.endpoint.toUpperCase().replaceAll('-', '_')}_`;
  const [url, key] = [process.env[`${prefix}URL`]?.trim(), process.env[`${prefix}KEY`]?.trim()];
  if (!url) {
    const what =
      'model' in options
        ? 'a service that speaks OpenAI’s Chat Completions, such as http://127.0.0.1:11434/v1'
        : 'your detector';
    throw new InputError(
      `${prefix}URL is not set, so nothing can be sent. Set it to the address of ${what}.`,
    );
  }
  if (key && /[^!-~]/.test(key))
    throw new InputError(`${prefix}KEY holds a space or a character that is not ASCII.`);
  return { prefix, url: outboundUrl(`${prefix}URL`, url), key };
}

/** What is wrong with the service's settings, if anything is. */
export function settingsProblem(options: RemoteOptions): string | undefined {
  try {
    return void settingsOf(options);
  } catch (error) {
    return (error as InputError).message;
  }
}
