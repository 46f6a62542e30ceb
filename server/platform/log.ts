// The server's log: one JSON object a line, on stderr. It must never hold what users or agents wrote.
import { destination, pino, stdTimeFunctions } from 'pino';
import { UnavailableError } from '../core/errors.js';

const LEVELS = ['info', 'warn', 'error', 'silent'];
const wanted = process.env.SAYDO_LOG?.toLowerCase() || 'warn';

const stderr = destination({ dest: 2, sync: true });
// A failure to write the log, as on a full disk, must not stop the server.
stderr.on('error', () => {});

export const log = pino(
  {
    level: LEVELS.includes(wanted) ? wanted : 'info',
    base: { pid: process.pid },
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  stderr,
);
if (log.level !== wanted) log.warn(`SAYDO_LOG is none of ${LEVELS.join(', ')}, so it counts as info`);

/** Messages of Postgres and of parsers quote their input, so everything from the first quote on is left out. */
function describe(error: unknown) {
  if (!(error instanceof Error)) return { type: typeof error };
  if (error instanceof UnavailableError) return { type: 'Unavailable', message: error.message };
  const { code, table, constraint } = error as Error &
    Partial<Record<'code' | 'table' | 'constraint', string>>;
  const { stack = '', message } = error;
  return {
    type: error.constructor.name,
    message: message.replace(/["'`“\n].*/s, '…').slice(0, 200),
    code,
    table,
    constraint,
    stack: stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ +at ).*/gm) ?? [],
  };
}

export function logFault(
  what: string,
  error: unknown,
  fields: Record<string, string | number | undefined> = {},
): void {
  log.error({ ...fields, error: describe(error) }, what);
}
