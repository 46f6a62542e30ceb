// The rule workshop. Every control posts the whole form, so no button loses the edit.
import { Router } from 'express';
import { z } from 'zod';
import { RulePage, RuleProblems } from '../../../../views/workshop/rule-page.js';
import { TrialView, type TrialState } from '../../../../views/workshop/rule-trial.js';
import { SuggestionsCard } from '../../../../views/workshop/suggestions.js';
import { isRemote } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { numberFromText, ordinalSchema, shareSchema } from '../../../core/fields.js';
import { LABELS } from '../../../core/label.js';
import { versionName } from '../../../core/names.js';
import { parseRule } from '../../../detectors/engine/rule.js';
import { abortOnClose } from '../../../platform/http/closing.js';
import { readFields } from '../../../platform/http/fields.js';
import { formProblem, fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import {
  describeKinds,
  findVersion,
  frozenRule,
  IN_A_REQUEST,
  listVersions,
  ruleProblems,
  runDetector,
} from '../../detection/index.js';
import { withThreshold } from '../../evaluation/index.js';
import { retractLabel } from '../../labels/index.js';
import { createQueue } from '../../review/index.js';
import { correctLabel } from '../correct-label.js';
import { saveEdit, warningFor } from '../save-edit.js';
import { applyChanges, readChanges } from '../suggestions/edit.js';
import type { Suggestions } from '../suggestions/suggest.js';
import { DEFAULT_SAMPLE } from '../trial-outcome.js';
import { pickBase, warmUpThreads } from '../trial.js';
import { suggestForDraft } from './suggest-for-draft.js';
import { trialState, type Press } from './trial-state.js';

const NEW_RULE = 'name: my-detector\nkind: completion\ndescription: What it is for\n';
const NEW_JUDGE = `name: judge
kind: llm
question: completion
options:
  model: gpt-5-mini
  # Per million tokens
  price: {input: 0.25, output: 2}
`;

const editSchema = z.object({
  source: z.string().default(''),
  from: z.string().optional(),
  /** The version that the trial on the page was compared with. */
  base: z.string().optional(),
  accepted: z.string().optional(),
  group: z.string().optional(),
  page: ordinalSchema.optional(),
  sample: numberFromText(z.int().min(1).max(1000)).default(DEFAULT_SAMPLE),
  /** Stands for the edit whose cost was shown beside the pressed button. */
  approved: z.string().optional(),
  /** Present when the page goes on with a press. */
  round: z.string().optional(),
});
type RuleEdit = z.infer<typeof editSchema>;

const correctionSchema = z.object({
  base: z.string(),
  interaction: z.string(),
  revision: ordinalSchema,
  guideline: ordinalSchema,
  label: z.enum(LABELS),
  reason: z.string().optional(),
});

const editOf = ({ request }: PageContext) =>
  readFields(editSchema, { ...(request.body as object), ...request.query });

/** While the edit is invalid, the saved version's mistakes are shown instead. */
async function runTrial(visit: PageContext, edit: RuleEdit, press?: Press): Promise<TrialState> {
  const { scope, reviewer } = visit;
  const signal = abortOnClose(visit.response);
  const invalid = ruleProblems(edit.source).length > 0;
  const from = invalid ? (edit.base ?? edit.from) : edit.from;
  try {
    const source = invalid ? from && (await findVersion(scope, from)).source : edit.source;
    if (!source) return { invalid };
    const request = { ...edit, from, source, reviewer, signal };
    return { invalid, ...(await trialState(scope, request, invalid ? undefined : press)) };
  } catch (error) {
    if (error instanceof InputError) return { invalid, failure: error.message };
    if (error === signal.reason) return { invalid };
    throw error;
  }
}

async function workshop(
  visit: PageContext,
  edit: RuleEdit,
  outcome: Partial<TrialState> & { refusal?: string; press?: Press; suggestions?: Suggestions } = {},
) {
  const state = { ...(await runTrial(visit, edit, outcome.press)), ...outcome };
  if (fromHtmx(visit.request)) return <TrialView {...state} />;
  return (
    <RulePage
      kinds={describeKinds()}
      from={edit.from}
      source={edit.source}
      problems={ruleProblems(edit.source)}
      warning={await warningFor(visit.scope, edit)}
      refusal={outcome.refusal}
      state={state}
      suggestions={outcome.suggestions}
    />
  );
}

async function save(visit: PageContext) {
  const { scope, paths, response } = visit;
  const edit = editOf(visit);
  const again = (message: string) => workshop(visit, edit, { refusal: message });
  try {
    const added = await saveEdit(scope, edit);
    if (!added) throw new InputError('Not saved yet. Read the warning below your edit.');
    const { version, created } = added;
    const saved = versionName(version);
    if (!created) return await again(`Nothing has changed: ${saved} is already this rule.`);
    await runDetector(scope, version, IN_A_REQUEST);
    if (isRemote(version)) return { redirect: paths.calls(saved) };
    const others = (await listVersions(scope)).filter(({ id }) => id !== version.id);
    const before = pickBase(others, version, edit.from);
    return { redirect: before ? paths.compare(versionName(before), saved) : paths.evaluate(saved) };
  } catch (error) {
    const message = formProblem(response, error);
    return again(ruleProblems(edit.source).length ? 'Not saved. Fix the lines listed below.' : message);
  }
}

/** With the guideline written out, as the prompt to start from. */
async function newJudge({ scope }: PageContext): Promise<string> {
  return (await frozenRule(scope, parseRule(NEW_JUDGE))).source;
}

export const rulePages = Router()
  .get(
    '/rule',
    handle('read', async (visit) => {
      const { from, group, page, sample } = editOf(visit);
      const version = from ? await findVersion(visit.scope, from) : undefined;
      const { threshold } = readFields(z.object({ threshold: shareSchema.optional() }), visit.request.query);
      const saved =
        version?.source ?? (visit.request.query.kind === 'llm' ? await newJudge(visit) : NEW_RULE);
      const source = threshold ? withThreshold(saved, threshold) : saved;
      return workshop(visit, { source, from: version && versionName(version), group, page, sample });
    }),
  )
  .post('/rule', handle('manage', save))
  .post(
    '/rule/check',
    handle('manage', async (visit) => {
      const edit = editOf(visit);
      const warning = await warningFor(visit.scope, edit);
      return <RuleProblems source={edit.source} problems={ruleProblems(edit.source)} warning={warning} />;
    }),
  )
  .post(
    '/rule/prepare',
    handle('manage', async (visit) => {
      const [{ base }, signal] = [editOf(visit), abortOnClose(visit.response)];
      try {
        if (base) await warmUpThreads(visit.scope, await findVersion(visit.scope, base), signal);
      } catch (error) {
        if (error !== signal.reason && !(error instanceof InputError)) throw error;
      }
      visit.response.status(204).end();
    }),
  )
  .post(
    '/rule/try',
    handle('manage', (visit) => {
      const edit = editOf(visit);
      // Half-typed YAML leaves the last trial on the page.
      const keep = 'typing' in visit.request.query && ruleProblems(edit.source).length > 0;
      return keep ? void visit.response.status(204).end() : workshop(visit, edit);
    }),
  )
  .post(
    '/rule/ask',
    handle('manage', (visit) => workshop(visit, editOf(visit), { press: 'ask' })),
  )
  .post(
    '/rule/improve',
    handle('manage', (visit) => workshop(visit, editOf(visit), { press: 'improve' })),
  )
  .post(
    '/rule/use',
    handle('manage', (visit) => {
      const { proposed } = readFields(z.object({ proposed: z.string() }), visit.request.body);
      return workshop(visit, { ...editOf(visit), source: proposed, group: undefined });
    }),
  )
  .post(
    '/rule/suggest',
    handle('manage', async (visit) => {
      const edit = editOf(visit);
      const suggestions = await suggestForDraft(visit.scope, edit, abortOnClose(visit.response));
      return fromHtmx(visit.request) ? (
        <SuggestionsCard found={suggestions} />
      ) : (
        workshop(visit, edit, { suggestions })
      );
    }),
  )
  .post(
    '/rule/apply',
    handle('manage', (visit) => {
      const [edit, { changes }] = [
        editOf(visit),
        readFields(z.object({ changes: z.string() }), visit.request.body),
      ];
      const source = ruleProblems(edit.source).length
        ? undefined
        : applyChanges(edit.source, readChanges(changes));
      return source
        ? workshop(visit, { ...edit, source, group: undefined })
        : workshop(visit, edit, {
            refusal: 'The suggestion was not applied, because it does not fit this rule file.',
          });
    }),
  )
  .post(
    '/rule/queue',
    handle('manage', async (visit) => {
      const edit = editOf(visit);
      try {
        const { trial } = await runTrial(visit, edit);
        const interactions = [...(trial?.unlabelled?.flagged ?? []), ...(trial?.unlabelled?.cleared ?? [])];
        if (!interactions.length)
          throw new InputError('This edit changes no flag on unlabelled interactions.');
        const { queue, items, notice } = await createQueue(visit.scope, {
          interactions,
          question: trial?.question.name,
        });
        return await workshop(visit, edit, { queued: { queue, size: items.length, notice } });
      } catch (error) {
        if (fromHtmx(visit.request)) throw error;
        return workshop(visit, edit, { failure: formProblem(visit.response, error) });
      }
    }),
  )
  .post(
    '/rule/label',
    handle('manage', async (visit) => {
      const { scope, reviewer, request } = visit;
      try {
        const { base, ...answer } = readFields(correctionSchema, { ...request.body, ...request.query });
        const correction = await correctLabel(scope, reviewer, await findVersion(scope, base), answer);
        return await workshop(visit, editOf(visit), { correction });
      } catch (error) {
        if (fromHtmx(request)) throw error;
        return workshop(visit, editOf(visit), { failure: formProblem(visit.response, error) });
      }
    }),
  )
  .post(
    '/rule/undo',
    handle('manage', async (visit) => {
      const { label } = readFields(z.object({ label: ordinalSchema }), visit.request.query);
      await retractLabel(visit.scope, visit.reviewer, label);
      return workshop(visit, editOf(visit), { undone: true });
    }),
  );
