import { Command, CommanderError } from 'commander';
import { InputError, UnavailableError } from '../model/errors.js';
import { RELEASE } from '../model/package.js';
import { backupCommands } from './backup.js';
import { alertCommands } from './alerts.js';
import { checkCommand } from './check.js';
import { Context, EXIT, type Environment } from './context.js';
import { detectorCommands } from './detectors.js';
import { evaluationCommands } from './evaluate.js';
import { interactionCommands } from './interactions.js';
import { labelCommands } from './labels.js';
import { note } from './output.js';
import { queueCommands } from './queues.js';
import { ratesCommand } from './rates.js';
import { reportCommand } from './report.js';
import { privacyCommands } from './privacy.js';
import { receiptCommands } from './receipts.js';
import { serveCommand } from './serve.js';
import { tokenCommands } from './tokens.js';
import { userCommands } from './users.js';
import { workerCommand } from './worker.js';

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
