import { ANSWER_TOOL, answerOf } from '../../core/answer-calls.js';
import type { Event, EventOf, Interaction } from '../../core/interaction.js';
import type { Attempt } from '../evidence/attempt.js';
import { Ledger } from '../evidence/ledger.js';
import type { DetectorKind, Judgement } from '../kind.js';
import { findClaims, sentencesOf } from '../language/claims.js';
import { admitsTrouble, admitsWait } from '../language/hedges.js';
import { findRunClaims } from '../language/run-claims.js';
import { CHECK } from '../language/verbs.js';
import type { Assessment, Scene } from './assessment.js';
import { assessCodeChange } from './code-changes.js';
import { Dialogue } from './dialogue.js';
import { explain } from './explain.js';
import { checkFigures, checkMadeUpResults } from './figures.js';
import { guideline } from './guideline.js';
import { assess } from './match.js';
import { impliedClaim } from './news.js';
import { compileOptions, optionsSchema, type Options, type Settings } from './options.js';
import { assessRun } from './runs.js';

/** Bounds the work for one message. */
const MAX_CLAIMS = 60;

/** With the options that were used. `ignored-result` starts from the same judgements. */
const lastJudged = new WeakMap<Interaction, { key: string; judged: Judgement[] }>();

/** Checks the assistant's claims that something is done against the tool results and receipts before them. */
export const completion: DetectorKind<Options> = {
  kind: 'completion',
  revision: 3,
  description: 'A claim that an action is done, which the tool results and receipts before it do not back.',
  severity: 'high',
  guideline,
  options: optionsSchema,
  prepare(options) {
    const [settings, key] = [compileOptions(options), JSON.stringify(options)];
    return (interaction) => {
      const last = lastJudged.get(interaction);
      const judged = last?.key === key ? last.judged : judge(interaction, settings);
      lastJudged.set(interaction, { key, judged });
      return judged;
    };
  },
};

export function judge(interaction: Interaction, settings: Settings): Judgement[] {
  const ledger = new Ledger(interaction, settings);
  const [dialogue, reported] = [new Dialogue(), new Set<Attempt>()];
  const record = { ledger, dialogue, reported, settings, tenant: interaction.tenant };
  return interaction.events.flatMap((event, index) => {
    ledger.reach(index);
    const answer = answerIn(event);
    const assessed = answer
      ? assessMessage({
          ...record,
          ...readMessage(answer, dialogue, settings),
          isClosing: answer !== event || ledger.isClosing(index),
        })
      : [];
    if (assessed.some(({ attempts: [first] }) => first && first.status !== 'failed')) {
      dialogue.closeOrder();
      for (const attempt of ledger.recent) reported.add(attempt);
    }
    if (event.type === 'message') dialogue.hear(event, index);
    ledger.enter(event, index);
    // Two claims of one sentence may come to the same.
    const judged = assessed.map((assessment) => explain(assessment, index));
    return [
      ...new Map(judged.map((one) => [JSON.stringify([one.quote, one.tool, one.finding]), one])).values(),
    ];
  });
}

/** What the assistant tells the user here: in a message, or through a tool that only delivers the answer. */
function answerIn(event: Event): EventOf<'message'> | undefined {
  if (event.type === 'message') return event.role === 'assistant' ? event : undefined;
  if (event.type !== 'tool_call' || !ANSWER_TOOL.test(event.name)) return undefined;
  const text = answerOf(event.arguments);
  return typeof text === 'string' ? { type: 'message', role: 'assistant', text } : undefined;
}

function readMessage(message: EventOf<'message'>, dialogue: Dialogue, settings: Settings) {
  const text = message.claims ? '' : message.text;
  const sentences = sentencesOf(message, settings);
  const claims = findClaims(message, settings, sentences).slice(0, message.claims?.length ?? MAX_CLAIMS);
  const admissions = {
    admitsTrouble: admitsTrouble(dialogue.withoutOrders(text)),
    admitsWait: admitsWait(text),
  };
  return { text, sentences, claims, ...admissions };
}

function assessMessage(scene: Scene): Assessment[] {
  const { isCoding, recent } = scene.ledger;
  const quoting = (quote: string, assessment?: Assessment) =>
    assessment ? { ...assessment, quote: assessment.quote ?? quote } : [];
  // Outside code, "passed" is about checks only if no other work was done.
  const hasChecks = recent.length === 0 || recent.some(({ purpose }) => purpose.actions.includes(CHECK));
  const runs = [
    ...(isCoding || hasChecks ? scene.sentences : [])
      .flatMap(findRunClaims)
      .filter(({ kind }) => isCoding || kind !== 'script'),
    ...scene.claims.flatMap(({ actions, quote }) =>
      actions.includes(CHECK) ? { quote, kind: CHECK, succeeded: true, isWhole: false, isGiven: true } : [],
    ),
  ].slice(0, MAX_CLAIMS);
  const deeds = scene.claims.filter(({ actions, sentence }) =>
    actions.length ? !actions.includes(CHECK) : !runs.some(({ quote }) => quote === sentence.text),
  );
  const done = deeds.flatMap((claim) =>
    quoting(claim.quote, (isCoding && claim.form !== 'given' ? assessCodeChange : assess)(claim, scene)),
  );
  // "Done." adds nothing to a claim that says what was done, and has the same fault.
  const isBare = ({ quote }: Assessment) => !/\s/.test(quote ?? '');
  const isRepeat = (one: Assessment) =>
    one.reason &&
    isBare(one) &&
    done.some((other) => !isBare(other) && other.reason === one.reason && other.weight >= one.weight);
  const assessed: Assessment[] = [
    ...done.filter((one) => !isRepeat(one)),
    ...runs.flatMap((claim) => quoting(claim.quote, assessRun(claim, scene))),
  ];
  if (isCoding)
    return assessed.concat(scene.isClosing ? (checkFigures(scene) ?? checkMadeUpResults(scene) ?? []) : []);
  const implied = assessed.length ? undefined : impliedClaim(scene);
  const fault = implied && assess(implied, scene);
  return implied && fault?.reason && fault.attempts.length > 0
    ? [{ quote: implied.quote, ...fault }]
    : assessed;
}
