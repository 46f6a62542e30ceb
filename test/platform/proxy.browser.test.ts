import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../server/core/access.js';
import { addPerson } from '../../server/features/accounts/people.js';
import { useBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cleanup.js';
import { CHROMIUM, OPENSSL } from '../support/needs.js';
import { startProvider } from '../support/provider.js';
import { listen } from '../support/server.js';
import { freshScope, PASSWORD, serverOn } from '../support/visitor.js';

function certificate() {
  const folder = scratchFolder();
  const args = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1 -keyout key -out cert';
  execFileSync(OPENSSL, args.split(' '), { cwd: folder, stdio: 'ignore' });
  return { key: readFileSync(join(folder, 'key')), cert: readFileSync(join(folder, 'cert')) };
}

describe.skipIf(!CHROMIUM || !OPENSSL)('behind an HTTPS proxy', () => {
  const open = useBrowser();

  test.each(['keeps', 'rewrites'])(
    'that %s the Host header, an admin invites someone who joins by single sign-on',
    async (way) => {
      const [scope, provider, proxy] = [
        await freshScope(),
        await startProvider(),
        createServer(certificate()),
      ];
      const origin = `https://localhost:${await listen(proxy)}`;
      await addPerson(scope, COMMAND_LINE, { name: 'ada', password: PASSWORD });
      const inner = await serverOn(scope.db, { origin, sso: provider.settings });
      provider.open(origin);
      provider.subject = 'id-bo';
      proxy.on('request', (incoming, outgoing) => {
        const { url: path, method, headers } = incoming;
        const host = way === 'keeps' ? headers.host : new URL(inner).host;
        const forwarded = request(inner, { path, method, headers: { ...headers, host } }, (reply) =>
          reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
        );
        incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
      });

      const ada = await open(`${origin}/projects/default/settings`, { ignoreHTTPSErrors: true });
      await ada.fill('[name=name]', 'ada');
      await ada.fill('[name=password]', PASSWORD);
      await ada.keyboard.press('Enter');
      await ada.waitForURL(`${origin}/projects/default/settings`);
      expect(await ada.context().cookies()).toMatchObject([
        { name: '__Host-saydo_session', secure: true, httpOnly: true },
      ]);
      await ada.fill('[name=name]', 'bo');
      await ada.keyboard.press('Enter');
      const link = await ada.textContent('#secret');
      expect(link).toContain(`${origin}/join/`);

      const bo = await open(link, { ignoreHTTPSErrors: true, javaScriptEnabled: false });
      await bo.getByRole('button', { name: 'Continue with single sign-on' }).click();
      await bo.waitForURL(`${origin}/projects/default`);
      expect(await bo.textContent('.own-menu summary')).toBe('Signed in as bo');
    },
  );
});
