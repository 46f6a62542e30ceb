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
