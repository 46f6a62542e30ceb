import { text } from 'node:stream/consumers';
import { InputError } from '../../../core/errors.js';

/** Not an argument, which other users of the machine and the shell's history could read. */
export async function passwordFromStdin(): Promise<string> {
  if (process.stdin.isTTY) {
    throw new InputError('Pipe the password in, or leave out --password-stdin to get a link that sets it.');
  }
  const password = (await text(process.stdin)).replace(/\r?\n$/, '');
  // No password field in a browser could take it.
  if (/[\r\n]/.test(password)) throw new InputError('The password on standard input must be one line.');
  return password;
}
