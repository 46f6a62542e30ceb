// What the workshop shows beside an edit. For a remote edit this is where a press of Try or Improve makes its calls.
import type { JudgeState } from '../../../../views/workshop/judge-trial.js';
import type { TrialState } from '../../../../views/workshop/rule-trial.js';
import { isRemote } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { sha256 } from '../../../core/hash.js';
import { parseRule } from '../../../detectors/engine/rule.js';
import type { RemoteOptions } from '../../../detectors/remote/kinds.js';
import type { Scope } from '../../../platform/database/scope.js';
import { settingsProblem } from '../../detection/index.js';
import { estimateImprovement, improve } from '../improve.js';
import { tryEdit, type TrialRequest } from '../trial.js';

export type Press = 'ask' | 'improve';

const DOING = {
  tuning: 'Step 1 of 3: judging the tuning half.',
  proposal: 'Step 2 of 3: asking for a revised prompt.',
  held_out: 'Step 3 of 3: judging the held-out half with both prompts.',
};

export async function trialState(
  scope: Scope,
  request: TrialRequest & { sample: number; approved?: string; round?: string },
  press?: Press,
): Promise<Omit<TrialState, 'invalid'>> {
  const { source, sample, signal } = request;
  const rule = parseRule(source);
  if (!isRemote(rule.kind)) return { trial: await tryEdit(scope, request) };

  // A press counts only for the edit whose cost was shown, so typing during a run cannot start calls for another.
  const approved = sha256(`${rule.hash} ${sample}`).slice(0, 16);
  const pressed = request.approved === approved ? press : undefined;
  // The press itself makes no call, so that the progress and Cancel are on the page before the first.
  const asking = request.round ? { signal } : undefined;
  const judge: JudgeState = { sample, approved, unset: settingsProblem(rule.options as RemoteOptions) };
  const state: Omit<TrialState, 'invalid'> = { judge };
  if (pressed === 'improve') {
    try {
      const step = await improve(scope, source, sample, asking);
      if (step.step === 'done') state.proposal = step;
      else if (step.calls.state === 'failed') state.failed = step.calls;
      else judge.running = { action: pressed, doing: DOING[step.step], calls: step.calls };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      state.failure = error.message;
    }
    if (judge.running) return state;
  }

  const trial = await tryEdit(scope, { ...request, asking: pressed === 'ask' ? asking : undefined });
  if (!trial) return {};
  const { calls } = trial;
  if (calls?.problem && calls.state !== 'open') state.failed = calls;
  else if (pressed === 'ask' && calls?.needed)
    judge.running = { action: pressed, doing: 'Judging the sample.', calls };
  if (!judge.running && !state.proposal && rule.kind.kind === 'llm' && trial.n + trial.untried > 0)
    judge.improving = await estimateImprovement(scope, source, sample);
  return { ...state, trial };
}
