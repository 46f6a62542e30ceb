import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { atEnd } from './database.js';

export function launch(args, env, cwd) {
  const child = spawn(process.execPath, [resolve('dist/server/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

/** Runs the built program to its end. */
export async function saydo(args, env, cwd = '.', input = '') {
  const { child, ended } = launch(args, env, cwd);
  child.stdin.on('error', () => {}).end(input);
  const result = await ended;
  return {
    ...result,
    json: args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined,
  };
}

export async function serve(env, ...args) {
  const { child, output, ended } = launch(['serve', '--port', '0', ...args], env, '.');
  const stop = (signal) => {
    child.kill(signal);
    return ended;
  };
  atEnd(() => stop('SIGKILL'));
  await Promise.race([once(child.stdout, 'data'), ended]);
  const [url] = /http:\S+/.exec(output.stdout) ?? [];
  if (!url) throw new Error(`The server did not start: ${output.stderr}`);
  return { url, stop };
}

/** A `saydo worker` process, once it is ready. */
export async function worker(env) {
  const { child, output, ended } = launch(['worker'], env, '.');
  atEnd(() => child.kill('SIGKILL') && ended);
  await Promise.race([once(child.stdout, 'data'), ended]);
  if (!output.stdout) throw new Error(`The worker did not start: ${output.stderr}`);
  return { child, ended };
}
