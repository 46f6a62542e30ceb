import { execFileSync } from 'node:child_process';
import { appendFileSync, chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { saydo, saydoProcess } from '../support/cli.js';
import { ownCluster } from '../support/cluster.js';
import { OPENSSL, POSTGRES_PROGRAMS } from '../support/needs.js';

describe.skipIf(!POSTGRES_PROGRAMS || !OPENSSL)('a Postgres server with a private certificate', () => {
  let cluster, withoutTls;

  /** The server's certificate is for 127.0.0.1. The user `holder` must show a certificate too. */
  function connect(query, { user = 'saydo', host = '127.0.0.1', run = saydo } = {}) {
    const url = Object.assign(new URL(cluster.url), { username: user, hostname: host, search: query });
    return run(['export'], { DATABASE_URL: url.href }, cluster.data);
  }

  function certify(name, options = '') {
    const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.crt ${options}`;
    execFileSync(OPENSSL, args.trim().split(' '), { cwd: cluster.data, stdio: 'ignore' });
    const { uid, gid } = statSync(cluster.data);
    for (const file of [`${name}.key`, `${name}.crt`]) chownSync(join(cluster.data, file), uid, gid);
  }

  beforeAll(async () => {
    cluster = await ownCluster();
    withoutTls = await connect('sslmode=require');
    await cluster.stop('fast');
    for (const name of ['ca', 'stranger']) certify(name);
    certify('server', '-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1');
    certify('saydo', '-CA ca.crt -CAkey ca.key');
    appendFileSync(join(cluster.data, 'postgresql.conf'), "ssl = on\nssl_ca_file = 'ca.crt'\n");
    writeFileSync(
      join(cluster.data, 'pg_hba.conf'),
      'hostssl all holder all cert\nhostssl all all all trust\n',
    );
    await cluster.start();
  });

  const remedy = (text) => ({ code: 3, stderr: expect.stringMatching(`^.*DATABASE_URL.*\n.*${text}.*\n$`) });

  test('before TLS is on, the error says so', () =>
    expect(withoutTls).toMatchObject(remedy('sslmode=disable')));

  test.each([
    ['', {}, 'sslmode=verify-full'],
    ['sslmode=require', { run: saydoProcess }, 'sslrootcert'],
    ['sslmode=prefer', {}, 'sslrootcert'],
    ['sslmode=verify-ca&sslrootcert=stranger.crt', {}, 'sslrootcert'],
    ['sslmode=require&sslrootcert=ca.crt', { host: 'localhost' }, 'uselibpqcompat'],
    ['sslrootcert=missing.crt', {}, 'readable files'],
    ['sslrootcert=ca.crt', { user: 'holder' }, 'sslcert'],
    ['sslrootcert=ca.crt&sslcert=stranger.crt&sslkey=stranger.key', {}, 'sslcert'],
    ['sslrootcert=ca.crt&sslcert=saydo.crt&sslkey=stranger.key', {}, 'sslcert'],
  ])('"%s" %j fails in two lines, with a remedy', async (query, options, text) => {
    expect(await connect(query, options)).toMatchObject(remedy(text));
  });

  test.each([
    ['sslmode=verify-full&sslrootcert=ca.crt', {}],
    ['sslmode=require&sslrootcert=ca.crt', { run: saydoProcess }],
    ['uselibpqcompat=true&sslmode=verify-ca&sslrootcert=ca.crt', { host: 'localhost' }],
    ['sslmode=no-verify', {}],
    ['sslrootcert=ca.crt&sslcert=saydo.crt&sslkey=saydo.key', {}],
  ])('"%s" connects without a warning', async (query, options) => {
    expect(await connect(query, options)).toMatchObject({ code: 0, stderr: '' });
  });
});
