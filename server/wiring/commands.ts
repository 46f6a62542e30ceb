import { Command, CommanderError } from 'commander';
import { InputError, UnavailableError } from '../core/errors.js';
import { RELEASE } from '../core/package.js';
import { backupCommands } from '../features/backup/commands.js';
import { alertCommands } from '../features/alerts/commands.js';
import { checkCommand } from '../features/detection/commands.js';
import { Context, EXIT, type Environment } from '../platform/cli/context.js';
import { detectorCommands } from '../features/workshop/commands.js';
import { evaluationCommands } from '../features/evaluation/commands.js';
import { interactionCommands } from '../features/ingest/commands/interactions.js';
import { labelCommands } from '../features/review/commands/labels.js';
import { note } from '../platform/cli/output.js';
import { queueCommands } from '../features/review/commands/queues.js';
import { ratesCommand } from '../features/monitoring/commands.js';
import { reportCommand } from '../features/reports/commands.js';
import { privacyCommands } from '../features/privacy/commands.js';
import { receiptCommands } from '../features/ingest/commands/receipts.js';
import { serveCommand } from './serve.js';
import { tokenCommands } from '../features/accounts/commands/tokens.js';
import { userCommands } from '../features/accounts/commands/users.js';
import { workerCommand } from './worker-command.js';

const COMMANDS = [
  serveCommand,
  workerCommand,
  interactionCommands,
  labelCommands,
  queueCommands,
  detectorCommands,
  checkCommand,
  evaluationCommands,
  reportCommand,
  ratesCommand,
  alertCommands,
  userCommands,
  tokenCommands,
  privacyCommands,
  receiptCommands,
  backupCommands,
];

export function defineCommands(environment: Environment): Context {
  const program = new Command('saydo')
    .description('Did the agent do what it said, and can you trust the detector that checks it?')
    .version(RELEASE)
    .option('--project <name>', 'the project to work in (default: "default")')
    .option('--json', 'print one JSON document')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  const context = new Context(program, environment);
  for (const define of COMMANDS) define(context);
  return context;
}

/** Returns the exit code. */
export async function runCommandLine(argv: string[], environment: Environment): Promise<number> {
  const context = defineCommands(environment);
  // A failed write rejects its own promise; unheard, the event would end the process first.
  process.stdout.on('error', () => {});
  try {
    await context.program.parseAsync(argv);
    return context.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
    // The reader, such as `head`, has seen enough.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return context.exitCode;
    if (error instanceof InputError || error instanceof UnavailableError) note(error.message);
    else console.error(error);
    return error instanceof InputError ? EXIT.badInput : EXIT.fault;
  } finally {
    await context.close();
  }
}
