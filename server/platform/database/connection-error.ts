import pg from 'pg';
import { messageOf, UnavailableError } from '../../core/errors.js';

/** No such database, a wrong user or password, or no right to connect. */
const REFUSED = /^(3D000|28...|42501)$/;

/** Each pattern is tried on the error's code and message, and the first that matches gives the remedy. */
const REMEDIES: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|CERT_SIGNATURE_FAILURE/,
    'Set the parameter sslrootcert to the file of the authority that signed the server’s certificate. To encrypt without checking it, as psql does, set sslmode=no-verify.',
  ],
  [
    /CERT_ALTNAME_INVALID/,
    'Use a host name that the certificate lists. To check only who signed it, set uselibpqcompat=true&sslmode=verify-ca beside sslrootcert.',
  ],
  [/CERT_(HAS_EXPIRED|NOT_YET_VALID)/, 'Renew the server’s certificate, or correct this machine’s clock.'],
  [/does not support SSL/, 'Turn on TLS in the server, or set the parameter sslmode=disable.'],
  [/no encryption$|SSL required/, 'If the server takes only TLS, set the parameter sslmode=verify-full.'],
  [
    /valid client certificate|ERR_OSSL_|ERR_SSL_.*(UNKNOWN_CA|CERTIFICATE)/,
    'Set the parameters sslcert and sslkey to a client certificate that the server trusts and its key, as unencrypted PEM files.',
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*, (open|read)/,
    'The parameters sslrootcert, sslcert and sslkey must name readable files. A public authority needs no sslrootcert.',
  ],
  [
    /^ERR_INVALID_URL|URI malformed/,
    'Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode the password.',
  ],
];

/** Why no connection to the Postgres server was made, and what to do. It never quotes the address. */
export function connectionError(error: unknown): UnavailableError {
  const { code = '', library, reason } = error as { code?: string; library?: string; reason?: string };
  // OpenSSL's message buries the reason among numbers and source files.
  const message = (library && reason) || messageOf(error) || code;
  const remedy = REMEDIES.find(([pattern]) => pattern.test(`${code} ${message}`))?.[1];
  const problem =
    error instanceof pg.DatabaseError && REFUSED.test(code)
      ? 'The Postgres server in DATABASE_URL says'
      : 'Cannot reach the Postgres server in DATABASE_URL';
  return new UnavailableError(`${problem}: ${message}${remedy ? `\n${remedy}` : ''}`);
}
