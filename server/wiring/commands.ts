// The command line. Loading code takes longer than most commands do, so each loads only what it uses.
import { parseArgs } from 'node:util';
import { Command, CommanderError } from 'commander';
import { outboundSettings } from '../config-outbound.js';
import { databaseSettings, siteSettings } from '../config.js';
import { InputError, PartlyDoneError, UnavailableError } from '../core/errors.js';
import { RELEASE } from '../core/package.js';
import { Context, EXIT, type Environment } from '../platform/cli/context.js';
import { note } from '../platform/cli/output.js';

/** Each module, with the commands that it defines. Help lists them in this order. */
export const COMMANDS: [string[], () => Promise<{ defineCommands(context: Context): void }>][] = [
  [['serve', 'worker'], () => import('./serve.js')],
  [['import'], () => import('../features/ingest/commands/interactions.js')],
  [['export', 'results'], () => import('../features/interactions/commands.js')],
  [['labels'], () => import('../features/review/commands/labels.js')],
  [['queues'], () => import('../features/review/commands/queues.js')],
  [['detectors', 'run'], () => import('../features/workshop/commands.js')],
  [['check'], () => import('../features/detection/commands.js')],
  [['hook'], () => import('../features/detection/hook/command.js')],
  [['evaluate', 'compare'], () => import('../features/evaluation/commands.js')],
  [['releases', 'report'], () => import('../features/reports/commands.js')],
  [['rates'], () => import('../features/monitoring/commands.js')],
  [['alerts'], () => import('../features/alerts/commands.js')],
  [['users'], () => import('../features/accounts/commands/users.js')],
  [['tokens'], () => import('../features/accounts/commands/tokens.js')],
  [['privacy', 'erase'], () => import('../features/privacy/commands.js')],
  [['receipts'], () => import('../features/ingest/commands/receipts.js')],
  [['backup', 'restore'], () => import('../features/backup/commands.js')],
];

function environmentOf(env: NodeJS.ProcessEnv): Environment {
  const database = databaseSettings(env);
  const workbench = () => import('../features/projects/workbench.js');
  return {
    database,
    site: () => siteSettings(env),
    outbound: () => outboundSettings(env, note),
    openDatabase: async () => (await workbench()).openWorkbench(database, note),
    openProject: async (...project) => (await workbench()).openProject(...project),
  };
}

/** The arguments, without the options that every command takes. */
function tokensOf(args: string[]) {
  return parseArgs({
    args,
    options: { project: { type: 'string' } },
    strict: false,
    tokens: true,
  }).tokens.filter((token) => token.kind !== 'option' || !['project', 'json'].includes(token.name));
}

/** The program, with the command that `args` name. If they name none, it has all, for help and suggestions. */
export async function programFor(args: string[], env: NodeJS.ProcessEnv): Promise<Context> {
  const program = new Command('saydo')
    .description('Did the agent do what it said, and can you trust the detector that checks it?')
    .version(RELEASE)
    .option('--project <name>', 'the project to work in (default: "default")')
    .option('--json', 'print one JSON document')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  const context = new Context(program, environmentOf(env));
  const [first] = tokensOf(args);
  if (first?.kind === 'option' && ['version', 'V'].includes(first.name)) return context;
  const named = COMMANDS.filter(([names]) => first?.kind === 'positional' && names.includes(first.value));
  for (const [, load] of named.length ? named : COMMANDS) (await load()).defineCommands(context);
  return context;
}

/** Also true where a misplaced option stands before the command. */
function isHook(args: string[]): boolean {
  const words = tokensOf(args).flatMap((token) => (token.kind === 'positional' ? token.value : []));
  return words.find((word) => COMMANDS.some(([names]) => names.includes(word))) === 'hook';
}

/** Returns the exit code. */
export async function runCommandLine(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const code = await runProgram(args, env);
  if (code === 0 || !isHook(args)) return code;
  // An agent's host takes exit 2 as a block, so a mistyped option would block every stop.
  note('Saydo checked nothing, and lets the agent stop.');
  return 0;
}

async function runProgram(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const context = await programFor(args, env);
  try {
    await context.program.parseAsync(args, { from: 'user' });
    return context.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
    // The reader of the output, such as `head`, has closed the pipe.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return context.exitCode;
    const cause = error instanceof PartlyDoneError ? error.cause : error;
    if (cause instanceof InputError || cause instanceof UnavailableError) note(cause.message);
    else console.error(cause);
    if (error instanceof PartlyDoneError) note(error.progress);
    return cause instanceof InputError ? EXIT.badInput : EXIT.fault;
  } finally {
    await context.close();
  }
}
