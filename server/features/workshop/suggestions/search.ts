// Tries the edits that the mistakes point to. It is pure, and is given the tuning half only.
import type { Interaction } from '../../../core/interaction.js';
import { stringifyJson } from '../../../core/json.js';
import { completion } from '../../../detectors/completion/index.js';
import { compileOptions, type Options } from '../../../detectors/completion/options.js';
import { compileEdit, type CachedJudgements } from '../../../detectors/engine/rule-edits.js';
import { parseRule, RuleError, type Rule } from '../../../detectors/engine/rule.js';
import { isRight } from '../halves.js';
import type { Example, Judged, Study } from './clues.js';
import { applyChanges, named, type Edit } from './edit.js';
import { claimEdits, ignoreEdits } from './phrase-edits.js';
import { gainOf, MIN_GAIN, selectAttempts, type Attempt } from './selection.js';
import { fieldEdits, stateEdits } from './state-edits.js';
import { bestThreshold } from './threshold-edit.js';
import { toolEdits } from './tool-edits.js';

/** How many edits of each list are tried: alone, and to complete another. */
const [MAX_ALONE, MAX_ADDED] = [30, 4];
const MAX_PARTS = 5;
/** How many characters of records may be judged. A clock would make the answer differ from run to run. */
const BUDGET = 40_000_000;

interface Draft {
  rule: Rule;
  all: Judged[];
  cache: Map<Interaction, CachedJudgements>;
}

const verdictsOf = ({ all }: Draft) => all.map(({ result }) => result.verdict);
const isWrong = ({ result, label }: Judged) => !isRight(result.verdict, label);

function studyOf({ rule, all }: Draft, mistakes: Judged[], support: number): Study {
  const options = rule.options as Options;
  return { options, settings: compileOptions(options), all, mistakes, support };
}

/** The first of each list, then the second of each, and so on. Each edit comes once. */
function interleave(lists: Edit[][], most: number): Edit[] {
  const edits = Array.from({ length: most }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat();
  return [...new Map(edits.map((edit) => [edit.words, edit])).values()];
}

/** An entry of the rule may itself be the mistake. */
function removals(value: unknown, list: string[] = []): Edit[] {
  if (!Array.isArray(value))
    return Object.entries(value ?? {}).flatMap(([key, inner]) => removals(inner, [...list, key]));
  return (value as string[]).map((entry) => ({
    kind: 'removal',
    words: `remove ${named(entry)} from ${named(list.join('.'))}`,
    changes: [{ list, value: entry, remove: true }],
  }));
}

class Search {
  readonly base: Draft;
  private readonly sizes: number[];
  private spent = 0;

  constructor(
    source: string,
    private readonly examples: Example[],
  ) {
    this.sizes = examples.map(({ interaction }) => stringifyJson(interaction).length);
    this.base = this.judge(parseRule(source));
  }

  private judge(rule: Rule, parent?: Draft): Draft {
    const cache = new Map(parent?.cache);
    const judge = compileEdit(rule, cache);
    const all = this.examples.map((example, index) => {
      const { interaction } = example;
      const result = judge(interaction);
      const isReused = cache.get(interaction)?.judged === parent?.cache.get(interaction)?.judged;
      this.spent += (this.sizes[index] ?? 0) / (isReused ? 50 : 1);
      return { ...example, result };
    });
    return { rule, all, cache };
  }

  private edited(parent: Draft, edits: Edit[]): Draft | undefined {
    if (this.spent > BUDGET) return undefined;
    const changes = edits.flatMap((edit) => edit.changes);
    const source = applyChanges(parent.rule.source, changes);
    try {
      return source && source !== parent.rule.source ? this.judge(parseRule(source), parent) : undefined;
    } catch (error) {
      if (error instanceof RuleError) return undefined;
      throw error;
    }
  }

  private netOf(draft: Draft | undefined): number {
    return draft ? gainOf(this.base.all, verdictsOf(draft)).net : -Infinity;
  }

  /** Every edit is tried alone. Those that move mistakes which no other mends are then completed. */
  attempts(edits: Edit[]): Attempt[] {
    const tried = edits.flatMap((edit) => {
      const draft = this.edited(this.base, [edit]);
      if (!draft) return [];
      const verdicts = verdictsOf(draft);
      const moved = this.base.all.flatMap((one, at) =>
        isWrong(one) && verdicts[at] !== one.result.verdict ? at : [],
      );
      return moved.length < MIN_GAIN ? [] : { edit, draft, verdicts, moved };
    });
    const attempts = tried.map(({ edit, verdicts }): Attempt => ({ edits: [edit], verdicts }));
    for (const { edit, draft, moved } of tried) {
      const clean = attempts
        .map(({ verdicts }) => gainOf(this.base.all, verdicts))
        .filter((one) => one.harmed.length <= one.fixed.length / 10);
      const mended = new Set(clean.flatMap(({ fixed }) => fixed));
      if (moved.filter((index) => !mended.has(index)).length >= MIN_GAIN)
        attempts.push(...this.complete(edit, draft));
    }
    return attempts;
  }

  /** Some edits work only with another: a phrase with its tool, or a field with its states. */
  private complete(first: Edit, start: Draft): Attempt[] {
    let draft = start;
    const added: Edit[] = [];
    while (added.length + 1 < MAX_PARTS) {
      const left = draft.all.filter(
        (one, at) => isWrong(one) && one.result.verdict !== this.base.all[at]?.result.verdict,
      );
      const [study, parent] = [studyOf(draft, left, 2), draft];
      const [best] = interleave([...stateEdits(study), ...toolEdits(study)], MAX_ADDED)
        .map((edit) => ({ edit, next: this.edited(parent, [edit]) }))
        .filter(({ next }) => this.netOf(next) >= this.netOf(parent) + 2)
        .sort((a, b) => this.netOf(b.next) - this.netOf(a.next));
      if (!best?.next) break;
      added.push(best.edit);
      draft = best.next;
    }
    if (!added.length) return [];
    const netOfRest = this.netOf(this.edited(this.base, added));
    const isNeeded = this.netOf(draft) - netOfRest >= MIN_GAIN;
    return isNeeded ? [{ edits: [first, ...added], verdicts: verdictsOf(draft), netOfRest }] : [];
  }
}

/** Each suggestion is the edits that make it up. For kinds other than `completion`, only the threshold is tried. */
export function searchEdits(source: string, examples: Example[]): Edit[][] {
  const search = new Search(source, examples);
  const { rule, all } = search.base;
  const attempts = [bestThreshold(all) ?? []].flat();
  if (rule.kind.kind === completion.kind) {
    const study = studyOf(search.base, all.filter(isWrong), MIN_GAIN);
    const lists = [
      ...stateEdits(study),
      ...toolEdits(study),
      ...fieldEdits(study).map((list) => list.slice(0, MAX_ADDED)),
      claimEdits(study),
      ignoreEdits(study),
      study.mistakes.length < MIN_GAIN ? [] : removals(study.options),
    ];
    attempts.push(...search.attempts(interleave(lists, MAX_ALONE)));
  }
  return selectAttempts(all, attempts).map(({ edits }) => edits);
}
