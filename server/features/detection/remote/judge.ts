// A remote rule, together with the rule that its `only_if` names.
import type { Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { versionName } from '../../../core/names.js';
import type { Result } from '../../../core/result.js';
import { settledBy } from '../../../detectors/remote/answer.js';
import { judgeRemotely, type Ask, type RemoteRule } from '../../../detectors/remote/judge.js';
import type { Scope } from '../../../platform/database/scope.js';
import { selectInteractions } from '../../revisions/index.js';
import { groupKeysOf } from '../finding-groups.js';
import { insertResults, selectResults } from '../queries/results.js';
import { runRules } from '../run-rule.js';
import { canRun, findVersion, ruleOf } from '../versions.js';
import { Unanswered } from './buyer.js';

export interface RemoteJudge {
  rule: RemoteRule;
  /** The version that goes first. */
  gate?: Version;
  /** Its results are stored under this version. An edit has none. */
  version?: Version;
}

export async function judgeFor(scope: Scope, rule: RemoteRule, version?: Version): Promise<RemoteJudge> {
  const gate = rule.options.only_if && (await findVersion(scope, rule.options.only_if.detector));
  return { rule, gate, version };
}

export async function loadJudge(scope: Scope, version: Version): Promise<RemoteJudge> {
  const rule = ruleOf(version);
  if (!rule)
    throw new InputError(
      `${versionName(version)} was made on older built-in logic. Add its rule file again.`,
    );
  return judgeFor(scope, rule as RemoteRule, version);
}

/** Whether the first detector's verdict stands, so that the service is not asked. */
export function settles({ rule }: RemoteJudge, { verdict }: Pick<Result, 'verdict'>): boolean {
  return !rule.options.only_if?.verdicts.includes(verdict);
}

/** The result of the rule in `only_if`, if that settles the revision. */
export async function settledResult(
  scope: Scope,
  judge: RemoteJudge,
  revisionId: number,
): Promise<Result | undefined> {
  const { rule, gate } = judge;
  if (!gate) return undefined;
  const stored = async () => (await selectResults(scope.db, revisionId, [gate.id])).get(gate.id);
  const first = (await stored()) ?? (await runRules(scope, [gate], { revisions: [revisionId] }).then(stored));
  if (!first && !canRun(gate))
    throw new InputError(
      `only_if names ${versionName(gate)}, which was made on older built-in logic. Name a newer version.`,
    );
  return first && settles(judge, first) ? settledBy(versionName(gate), first, rule.threshold) : undefined;
}

/** The result, which is stored if the judge is a version. Else the request that lacks a reply, or undefined if erased. */
export async function judgeRevision(
  scope: Scope,
  judge: RemoteJudge,
  revisionId: number,
  ask: Ask,
): Promise<Result | Unanswered | undefined> {
  const [[, interaction] = []] = await selectInteractions(scope.db, [revisionId]);
  if (!interaction) return undefined;
  try {
    const result =
      (await settledResult(scope, judge, revisionId)) ?? (await judgeRemotely(judge.rule, interaction, ask));
    if (judge.version) {
      const groupKeys = groupKeysOf(result, interaction);
      await insertResults(scope.db, judge.version.id, [{ revisionId, result, groupKeys }]);
    }
    return result;
  } catch (error) {
    if (error instanceof Unanswered) return error;
    throw error;
  }
}
