import type { RuleProblem } from '../../server/detectors/engine/rule.js';
import type { SaveWarning } from '../../server/features/workshop/save-edit.js';
import type { Suggestions } from '../../server/features/workshop/suggestions/suggest.js';
import { Heading, Hidden, Problem } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Form } from '../shared/form.js';
import { Page } from '../shared/layout.js';
import { RuleHelp, type KindHelp } from './rule-help.js';
import { TrialRegion, type TrialState } from './rule-trial.js';
import { SaveWarningNotice } from './save-warning.js';
import { SuggestionsCard } from './suggestions.js';

const SPARE_LINES = 40;

interface CheckedRule {
  source: string;
  problems: RuleProblem[];
  warning?: SaveWarning;
}

/** The line numbers, the list of problems and the warning, which change together as one types. */
export function RuleProblems({ source, problems, warning }: CheckedRule) {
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
      {warning && <SaveWarningNotice {...warning} />}
    </>
  );
}

interface RuleProps extends CheckedRule {
  /** The version being edited. */
  from?: string;
  refusal?: string;
  kinds: KindHelp[];
  state: TrialState;
  suggestions?: Suggestions;
}

export function RulePage({ from, source, problems, warning, refusal, kinds, state, suggestions }: RuleProps) {
  const [paths, editable] = [usePaths(), useCan()('manage')];
  const title = from ? `${editable ? 'Edit' : 'Mistakes of'} ${from}` : 'New detector';
  const kind = /^kind: *(\S+)/m.exec(source)?.[1] ?? '';
  // A prompt's long lines wrap, so line numbers would not match them.
  const prose = kind === 'llm';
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
          editable &&
          `${state.judge ? 'Press Try to run your edit on a sample of your labels' : 'Your edit runs on your labels as you type'}. It becomes a version only when you save it.`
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
            <div class={prose ? 'editor prose' : 'editor'}>
              <textarea
                id="source"
                name="source"
                rows={Math.max(14, source.split('\n').length + 2)}
                wrap={prose ? 'soft' : 'off'}
                spellcheck={false}
                readonly={!editable}
                {...asOneTypes}
              >
                {source}
              </textarea>
              <div id="problems" aria-live="polite">
                <RuleProblems source={source} problems={problems} warning={editable ? warning : undefined} />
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
          <RuleHelp kinds={kinds} current={kind} />
        </div>
        <div class="stack">
          {editable && <SuggestionsCard found={suggestions} />}
          <TrialRegion {...state} />
        </div>
      </Form>
    </Page>
  );
}
