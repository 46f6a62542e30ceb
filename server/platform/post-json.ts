const TIMEOUT_MS = 10_000;

/**
 * Posts JSON to an address from the operator's configuration, and returns what went wrong, if anything did.
 * That never quotes the address, which may hold a secret, nor the reply.
 */
export async function postJson(
  url: string,
  body: string,
  headers: Record<string, string>,
): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    const redirect = response.status >= 300 && response.status < 400;
    return `it answered ${response.status}${redirect ? ', and redirects are not followed' : ''}`;
  } catch (error) {
    const { name, cause } = error as { name: string; cause?: { code?: string } };
    if (name === 'TimeoutError') return `it did not answer within ${TIMEOUT_MS / 1000} seconds`;
    return `it could not be reached${cause?.code ? ` (${cause.code})` : ''}`;
  }
}
