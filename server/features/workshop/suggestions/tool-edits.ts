// Edits that teach a rule what a tool does.
import type { Settings } from '../../../detectors/completion/options.js';
import { purposeOf } from '../../../detectors/evidence/tools.js';
import { findClaims } from '../../../detectors/language/claims.js';
import { stem } from '../../../detectors/language/verbs.js';
import { lowerWords } from '../../../detectors/language/words.js';
import { actionKey, findClues, type Judged, type Study } from './clues.js';
import { named, type Edit } from './edit.js';

export function toolsOf({ interaction }: Judged, settings: Settings) {
  return interaction.events.flatMap((event) =>
    event.type === 'tool_call' && event.name.trim()
      ? { name: event.name, ...purposeOf(event, settings) }
      : [],
  );
}

/** A claim whose verb is of no built-in action gives that verb. */
function claimedActions({ interaction, result }: Judged, settings: Settings): string[] {
  return [...new Set(result.claims.map(({ event }) => interaction.events[event ?? -1]))]
    .flatMap((event) => (event?.type === 'message' ? findClaims(event, settings) : []))
    .flatMap(
      ({ actions, verb, text }) => actions[0] ?? lowerWords(text).find((word) => stem(word) === verb) ?? [],
    );
}

/** Several lists, each with the likeliest edit first. */
export function toolEdits(study: Study): Edit[][] {
  const { options, settings } = study;
  const pairsOf = (example: Judged) => {
    const claimed = new Set(claimedActions(example, settings));
    return toolsOf(example, settings).flatMap(({ name, actions }) =>
      [...claimed]
        .filter((action) => !actions.includes(action))
        .map((action) => JSON.stringify([name, action])),
    );
  };
  const doing = (['supported', 'unsupported'] as const).map((label) =>
    findClues(study, label, pairsOf).map(({ key }): Edit => {
      const [tool, action] = JSON.parse(key) as [string, string];
      const own = actionKey(options, action);
      return {
        kind: 'tool',
        words: `count ${named(tool)} as the action ${named(own)}`,
        changes: [{ list: ['actions', own, 'tools'], value: tool }],
      };
    }),
  );
  const access = (list: 'read' | 'write', words: string) =>
    findClues(study, list === 'read' ? 'unsupported' : 'supported', (example) =>
      toolsOf(example, settings)
        .filter(({ lookup, opaque }) => (list === 'read' ? !lookup : lookup || opaque))
        .map(({ name }) => name),
    ).map(({ key }): Edit => ({
      kind: 'tool',
      words: `treat ${named(key)} as a tool that ${words}`,
      changes: [{ list: ['tools', list], value: key }],
    }));
  return [...doing, access('write', 'changes something'), access('read', 'only reads')];
}
