// The rule workshop. Every control posts the whole form, so the draft survives whatever is pressed.
import { Router } from 'express';
import { z } from 'zod';
import { RulePage, RuleProblems } from '../../../../views/workshop/rule-page.js';
import { TrialView, type TrialState } from '../../../../views/workshop/rule-trial.js';
import { InputError } from '../../../core/errors.js';
import { ordinalSchema } from '../../../core/fields.js';
import { LABELS } from '../../../core/label.js';
import { versionName } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { formProblem, fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import {
  addDetector,
  describeKinds,
  findVersion,
  IN_A_REQUEST,
  listVersions,
  ruleProblems,
  runDetector,
} from '../../detection/index.js';
import { retractLabel } from '../../labels/index.js';
import { correctLabel } from '../correct-label.js';
import { pickBase, prepareDrafts, tryDraft } from '../trial.js';

const NEW_RULE = 'name: my-detector\nkind: completion\ndescription: What it is for\n';

const draftSchema = z.object({
  source: z.string().default(''),
  from: z.string().optional(),
  /** The version that the trial on the page was held against. */
  base: z.string().optional(),
  group: z.string().optional(),
  page: ordinalSchema.optional(),
});
type Draft = z.infer<typeof draftSchema>;

const correctionSchema = z.object({
  base: z.string(),
  interaction: z.string(),
  revision: ordinalSchema,
  guideline: ordinalSchema,
  label: z.enum(LABELS),
  reason: z.string().optional(),
});

const draftOf = ({ request }: PageContext) =>
  readFields(draftSchema, { ...(request.body as object), ...request.query });

/** Aborted when the browser stops waiting, as it does when the draft changes again. */
function whileAwaited({ response }: PageContext): AbortSignal {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  response.once('close', () => controller.abort());
  return controller.signal;
}

/** While the draft has problems, the saved version's mistakes are shown in place of its own. */
async function runTrial(visit: PageContext, draft: Draft): Promise<TrialState> {
  const { scope, reviewer } = visit;
  const signal = whileAwaited(visit);
  const invalid = ruleProblems(draft.source).length > 0;
  const from = invalid ? (draft.base ?? draft.from) : draft.from;
  try {
    const source = invalid ? from && (await findVersion(scope, from)).source : draft.source;
    if (!source) return { invalid };
    return { invalid, trial: await tryDraft(scope, { ...draft, from, source, reviewer, signal }) };
  } catch (error) {
    if (error instanceof InputError) return { invalid, failure: error.message };
    if (error === signal.reason) return { invalid };
    throw error;
  }
}

async function workshop(
  visit: PageContext,
  draft: Draft,
  outcome: Partial<TrialState> & { refusal?: string } = {},
) {
  const state = { ...(await runTrial(visit, draft)), ...outcome };
  if (fromHtmx(visit.request)) return <TrialView {...state} />;
  return (
    <RulePage
      kinds={describeKinds()}
      from={draft.from}
      source={draft.source}
      problems={ruleProblems(draft.source)}
      refusal={outcome.refusal}
      state={state}
    />
  );
}

async function save(visit: PageContext) {
  const { scope, paths, response } = visit;
  const draft = draftOf(visit);
  const again = (message: string) => workshop(visit, draft, { refusal: message });
  try {
    const { version, created } = await addDetector(scope, draft.source);
    const saved = versionName(version);
    if (!created) return await again(`Nothing has changed: ${saved} is already this rule.`);
    await runDetector(scope, version, IN_A_REQUEST);
    const others = (await listVersions(scope)).filter(({ id }) => id !== version.id);
    const before = pickBase(others, version, draft.from);
    return { redirect: before ? paths.compare(versionName(before), saved) : paths.evaluate(saved) };
  } catch (error) {
    const message = formProblem(response, error);
    return again(ruleProblems(draft.source).length ? 'Not saved. Mend the lines listed below.' : message);
  }
}

export const rulePages = Router()
  .get(
    '/rule',
    handle('read', async (visit) => {
      const { from, group, page } = draftOf(visit);
      const version = from ? await findVersion(visit.scope, from) : undefined;
      const source = version?.source ?? NEW_RULE;
      return workshop(visit, { source, from: version && versionName(version), group, page });
    }),
  )
  .post('/rule', handle('manage', save))
  .post(
    '/rule/check',
    handle('manage', (visit) => {
      const { source } = draftOf(visit);
      return <RuleProblems source={source} problems={ruleProblems(source)} />;
    }),
  )
  .post(
    '/rule/prepare',
    handle('manage', async (visit) => {
      const [{ base }, signal] = [draftOf(visit), whileAwaited(visit)];
      try {
        if (base) await prepareDrafts(visit.scope, await findVersion(visit.scope, base), signal);
      } catch (error) {
        if (error !== signal.reason && !(error instanceof InputError)) throw error;
      }
      visit.response.status(204).end();
    }),
  )
  .post(
    '/rule/try',
    handle('manage', (visit) => {
      const draft = draftOf(visit);
      // Half-typed YAML leaves the last trial on the page.
      const keep = 'typing' in visit.request.query && ruleProblems(draft.source).length > 0;
      return keep ? void visit.response.status(204).end() : workshop(visit, draft);
    }),
  )
  .post(
    '/rule/label',
    handle('manage', async (visit) => {
      const { scope, reviewer, request } = visit;
      try {
        const { base, ...answer } = readFields(correctionSchema, { ...request.body, ...request.query });
        const correction = await correctLabel(scope, reviewer, await findVersion(scope, base), answer);
        return await workshop(visit, draftOf(visit), { correction });
      } catch (error) {
        if (fromHtmx(request)) throw error;
        return workshop(visit, draftOf(visit), { failure: formProblem(visit.response, error) });
      }
    }),
  )
  .post(
    '/rule/undo',
    handle('manage', async (visit) => {
      const { label } = readFields(z.object({ label: ordinalSchema }), visit.request.query);
      await retractLabel(visit.scope, visit.reviewer, label);
      return workshop(visit, draftOf(visit), { undone: true });
    }),
  );
