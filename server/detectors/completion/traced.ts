// The detector is pure, so settings that give the same answer to everything it asked give the same judgements.
import type { Interaction } from '../../core/interaction.js';
import type { Judgement } from '../kind.js';
import { judge } from './index.js';
import type { Settings } from './options.js';

const ANSWERS = {
  wordings: ({ wordings }, sentence) =>
    wordings.filter(({ matches }) => matches(sentence)).map(({ action }) => action),
  ignores: ({ ignores }, sentence) => ignores(sentence),
  toolActions: ({ toolActions }, tool) => toolActions.get(tool),
  toolAccess: ({ toolAccess }, tool) => toolAccess.get(tool),
  states: ({ states }, state) => states.get(state),
  paths: ({ paths }) => paths,
  actionPaths: ({ actionPaths }, action) => actionPaths.get(action),
  amountTolerance: ({ amountTolerance }) => amountTolerance,
} satisfies Record<keyof Settings, (settings: Settings, subject: string) => unknown>;

/** What was asked of each setting, with the answer as JSON. */
export type Trace = Map<keyof Settings, Map<string, string | undefined>>;

const answerOf = (settings: Settings, setting: keyof Settings, subject: string): string | undefined =>
  JSON.stringify(ANSWERS[setting](settings, subject));

export function judgeTraced(
  interaction: Interaction,
  settings: Settings,
): { judged: Judgement[]; trace: Trace } {
  const trace: Trace = new Map();
  const note = (setting: keyof Settings, subject = '') => {
    const asked = trace.get(setting) ?? new Map<string, string | undefined>();
    if (!asked.has(subject)) trace.set(setting, asked.set(subject, answerOf(settings, setting, subject)));
  };
  // Anything but a look-up by key would go unnoted, so it is not there to call.
  const lookUp = <Value>(setting: keyof Settings, map: ReadonlyMap<string, Value>) =>
    ({
      get: (key) => (note(setting, key), map.get(key)),
      has: (key) => (note(setting, key), map.has(key)),
    }) as ReadonlyMap<string, Value>;

  const judged = judge(interaction, {
    // The last one never matches. It notes the sentence even where the rule has no wordings yet.
    wordings: [...settings.wordings, { action: '', matches: (text) => (note('wordings', text), false) }],
    ignores: (text) => (note('ignores', text), settings.ignores(text)),
    toolActions: lookUp('toolActions', settings.toolActions),
    toolAccess: lookUp('toolAccess', settings.toolAccess),
    states: lookUp('states', settings.states),
    actionPaths: lookUp('actionPaths', settings.actionPaths),
    get paths() {
      return (note('paths'), settings.paths);
    },
    get amountTolerance() {
      return (note('amountTolerance'), settings.amountTolerance);
    },
  });
  return { judged, trace };
}

/** Whether these settings would lead to the judgements that the trace came with. */
export function answersAlike(trace: Trace, settings: Settings): boolean {
  for (const [setting, asked] of trace) {
    for (const [subject, answer] of asked) if (answerOf(settings, setting, subject) !== answer) return false;
  }
  return true;
}
