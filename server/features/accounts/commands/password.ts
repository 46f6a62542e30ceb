import { text } from 'node:stream/consumers';
import { InputError } from '../../../core/errors.js';

/**
 * The password is not an argument, because other users of the machine and the shell's history could read it
 * there.
 */
export async function passwordFromStdin(): Promise<string> {
  if (process.stdin.isTTY) {
    throw new InputError('Pipe the password in, or leave out --password-stdin to get a link that sets it.');
  }
  const password = (await text(process.stdin)).replace(/\r?\n$/, '');
  // A browser's password field cannot hold a line break.
  if (/[\r\n]/.test(password)) throw new InputError('The password on standard input must be one line.');
  return password;
}
