import { completion } from '../completion/index.js';
import { compileOptions, type Options } from '../completion/options.js';
import { answersAlike, judgeTraced, type Trace } from '../completion/traced.js';
import type { Judgement } from '../kind.js';
import type { Interaction } from '../../core/interaction.js';
import { compileRule, type Judge } from './judge.js';
import type { Rule } from './rule.js';

/** How an interaction was last judged, before any threshold. */
export interface CachedJudgements {
  logic: string;
  judged: Judgement[];
  trace?: Trace;
}
export type JudgementCache = WeakMap<Interaction, CachedJudgements>;

/** Gives the same results as `compileRule`, but judges again only the interactions that this edit can change. */
export function compileEdit(rule: Rule, cache: JudgementCache): Judge {
  const logic = JSON.stringify([rule.kind.kind, rule.options]);
  const settings = rule.kind.kind === completion.kind && compileOptions(rule.options as Options);
  const detect = rule.kind.prepare(rule.options);

  function judgeWithCache(interaction: Interaction): Judgement[] {
    const last = cache.get(interaction);
    if (last?.logic === logic) return last.judged;
    const reusable = settings && last?.trace && answersAlike(last.trace, settings) ? last : undefined;
    const next =
      reusable ?? (settings ? judgeTraced(interaction, settings) : { judged: detect(interaction) });
    cache.set(interaction, { ...next, logic });
    return next.judged;
  }

  return compileRule({ ...rule, kind: { ...rule.kind, prepare: () => judgeWithCache } });
}
