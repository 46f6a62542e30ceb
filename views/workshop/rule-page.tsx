import type { RuleProblem } from '../../server/detectors/engine/rule.js';
import { Heading, Hidden, Problem } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Form } from '../shared/form.js';
import { Page } from '../shared/layout.js';
import { RuleHelp, type KindHelp } from './rule-help.js';
import { TrialRegion, type TrialState } from './rule-trial.js';

const SPARE_LINES = 40;

/** The line numbers and the list of problems, which change together as one types. */
export function RuleProblems({ source, problems }: { source: string; problems: RuleProblem[] }) {
  const faulty = new Set(problems.map(({ line }) => line));
  const lines = Array.from(
    { length: Math.min(source.split('\n').length, 5000) + SPARE_LINES },
    (_, index) => index + 1,
  );
  return (
    <>
      <div class="gutter" aria-hidden="true">
        <div>
          {lines.map((line) => (
            <span class={faulty.has(line) ? 'bad' : undefined}>{line}</span>
          ))}
        </div>
      </div>
      <div class="problems">
        {problems.map(({ line, message }) => (
          <p class="notice bad">
            <b>Line {line}:</b> {message}
          </p>
        ))}
      </div>
    </>
  );
}

interface RuleProps {
  /** The version being edited. */
  from?: string;
  source: string;
  problems: RuleProblem[];
  refusal?: string;
  kinds: KindHelp[];
  state: TrialState;
}

export function RulePage({ from, source, problems, refusal, kinds, state }: RuleProps) {
  const [paths, editable] = [usePaths(), useCan()('manage')];
  const title = from ? `${editable ? 'Edit' : 'Mistakes of'} ${from}` : 'New detector';
  const asOneTypes = editable && {
    'hx-post': paths.at('rule', 'check'),
    'hx-trigger': 'input changed delay:250ms',
    'hx-target': '#problems',
    'hx-sync': 'this:replace',
  };
  return (
    <Page title={title} section="detectors">
      <script type="module" src="/assets/workshop.js" />
      <Heading
        title={title}
        about={
          editable && 'Your edit runs on your labels as you type. It becomes a version only when you save it.'
        }
      />
      <Form class="workshop" action={editable ? paths.at('rule') : undefined} autocomplete="off">
        <Hidden values={{ from }} />
        <div class="stack bench">
          <div class="card">
            <h2>
              <label for="source">Rule file</label>
            </h2>
            <Problem message={refusal} />
            <div class="editor">
              <textarea
                id="source"
                name="source"
                rows={Math.max(14, source.split('\n').length + 2)}
                wrap="off"
                spellcheck={false}
                readonly={!editable}
                {...asOneTypes}
              >
                {source}
              </textarea>
              <div id="problems" aria-live="polite">
                <RuleProblems source={source} problems={problems} />
              </div>
            </div>
            {editable && (
              <p class="row">
                <button class="without-script" formaction={paths.at('rule', 'try')}>
                  Try the edit
                </button>
                <button class="primary" id="save">
                  Save as a new version
                </button>
                <small id="trial-said" role="status" />
              </p>
            )}
          </div>
          <RuleHelp kinds={kinds} current={/^kind: *(\S+)/m.exec(source)?.[1] ?? ''} />
        </div>
        <TrialRegion {...state} />
      </Form>
    </Page>
  );
}
