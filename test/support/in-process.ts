// Commands run in the test's own process. Starting a new one costs more than most commands do.
import { vi } from 'vitest';
import { runCommandLine } from '../../server/wiring/commands.js';
import { emptyDatabase, open } from './database.js';

/** An empty database that is held open, so that commands reach the embedded engine instead of each starting it. */
export async function runningDatabase() {
  const settings = await emptyDatabase();
  return { ...settings, db: await open(settings) };
}

/** Runs a command line, split at its spaces, in `folder`. It answers as `saydo` in cli.ts does. */
export async function command(line, database, folder) {
  const [args, before, output] = [line.split(' '), process.cwd(), { stdout: '', stderr: '' }];
  const spies = Object.keys(output).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text, done) => {
      output[stream] += text;
      done?.();
    }),
  );
  process.chdir(folder);
  try {
    const code = await runCommandLine(['node', 'saydo', ...args], { database });
    return {
      code,
      ...output,
      json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
    };
  } finally {
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
