// The Stop hook of Claude Code and Codex, which share one protocol. No output lets the agent stop.
import { addAbortSignal } from 'node:stream';
import { z } from 'zod';
import { InputError, messageOf } from '../../../core/errors.js';
import { parseJson } from '../../../core/json.js';
import { validate } from '../../../core/validate.js';
import { completion } from '../../../detectors/completion/index.js';
import { compileRule, type Judge } from '../../../detectors/engine/judge.js';
import { readBytes } from '../../../importers/bytes.js';
import type { Context } from '../../../platform/cli/context.js';
import { openFile } from '../../../platform/cli/files.js';
import { print } from '../../../platform/cli/output.js';
import { withTimeLimit } from '../time-limit.js';
import { blockReason } from './block-reason.js';
import { readTranscript } from './transcript.js';

/** A wrong block costs the agent a turn, so this is higher than the detector's own 0.5. */
const THRESHOLD = 0.8;
const MAX_EVENT_MEGABYTES = 16;
const STDIN_SECONDS = 5;

const eventSchema = z.object({
  hook_event_name: z.enum(['Stop', 'SubagentStop']),
  /** Whether a hook has blocked this turn already. */
  stop_hook_active: z.boolean(),
  session_id: z.string().optional(),
  transcript_path: z.string().nullish(),
  agent_transcript_path: z.string().nullish(),
  last_assistant_message: z.string().nullish(),
});

async function readEvent(): Promise<z.infer<typeof eventSchema>> {
  const timeout = AbortSignal.timeout(STDIN_SECONDS * 1000);
  try {
    const bytes = await readBytes(addAbortSignal(timeout, process.stdin), MAX_EVENT_MEGABYTES);
    const text = bytes.toString().trim();
    if (!text) throw new InputError('it is empty');
    return validate(eventSchema, parseJson(text));
  } catch (error) {
    const cause = timeout.aborted ? `it did not end within ${STDIN_SECONDS} seconds` : messageOf(error);
    throw new InputError(`stdin holds no Stop event: ${cause}`);
  }
}

async function loadJudge(file?: string): Promise<Judge> {
  if (file === undefined)
    return compileRule({ kind: completion, options: completion.options.parse({}), threshold: THRESHOLD });
  // Loaded on demand, because the hook runs after every turn and YAML is slow to load.
  const { readRule } = await import('../rule-file.js');
  const rule = await readRule(openFile(file).bytes, file);
  return compileRule({ ...rule, threshold: rule.threshold ?? THRESHOLD });
}

async function runHook({ detector }: { detector?: string }): Promise<void> {
  const event = await readEvent();
  if (event.stop_hook_active) return;
  const judge = withTimeLimit(await loadJudge(detector));
  // In a sub-agent's event, `transcript_path` is the parent's.
  const field = event.hook_event_name === 'Stop' ? 'transcript_path' : 'agent_transcript_path';
  const path = event[field];
  if (!path) throw new InputError(`The event has no ${field}.`);
  const { interaction, answerAt } = await readTranscript(
    path,
    event.session_id,
    event.last_assistant_message,
  );

  const { verdict, claims, findings } = judge(interaction);
  if (verdict === 'error') throw new Error(findings[0]?.message);
  // The findings of unsupported claims come before those of abstentions.
  const flags = findings.slice(0, claims.filter((claim) => claim.verdict === 'unsupported').length);
  const inAnswer = flags.filter((finding) => finding.event === answerAt);
  if (!inAnswer.length) return;
  const decision = { decision: 'block', reason: blockReason(inAnswer, interaction.events) };
  await print(`${JSON.stringify(decision)}\n`, { forPeople: true });
}

export function defineCommands(context: Context): void {
  context.program
    .command('hook')
    .description("check a coding agent's closing answer, as its Stop hook; always exit 0")
    .option('--detector <file>', 'a rule file')
    .action(runHook);
}
