import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { vi } from 'vitest';
import { runCommandLine } from '../../server/wiring/commands.js';
import { atEnd } from './cleanup.js';

const withJson = (args, result) => ({
  ...result,
  json: args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined,
});

/** Runs a command in the test's own process, one at a time. Starting a process costs more than most commands do. */
export async function saydo(args, env, cwd = '.', input = '') {
  const [before, output] = [process.cwd(), { stdout: '', stderr: '' }];
  const spies = [
    ...Object.keys(output).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text, done) => {
        output[stream] += text;
        done?.();
      }),
    ),
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])),
  ];
  syncBuiltinESMExports();
  process.chdir(cwd);
  try {
    const code = await runCommandLine(args, { ...process.env, ...env });
    return withJson(args, { code, ...output });
  } finally {
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  }
}

/** Starts the built program. It ends too soon to gain from optimising the embedded engine's code, so V8 skips that. */
export function launch(args, env, cwd) {
  const child = spawn(process.execPath, ['--liftoff-only', resolve('dist/server/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

/** Like `saydo`, for a test in which the process is the point. */
export async function saydoProcess(args, env, cwd = '.', input = '') {
  const { child, ended } = launch(args, env, cwd);
  child.stdin.on('error', () => {}).end(input);
  return withJson(args, await ended);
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
