// The parts shared by the pages for reviewing, adjudicating a dispute, and practising.
import type { ComponentChildren } from 'preact';
import type { Question } from '../../server/core/guideline.js';
import { NO_CLAIM, type LabelRecord } from '../../server/core/label.js';
import { toWords } from '../../server/core/text.js';
import type { Drawn } from '../../server/features/interactions/index.js';
import { asWritten } from '../interactions/html.js';
import { GuidelinePanel, Panel } from '../labels/answer.js';
import { Form } from '../shared/form.js';
import { useLayout } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';

type Children = { children?: ComponentChildren };

export type Key = readonly [keys: string, meaning: string];

const ANSWERING: Key[] = [
  ['1 2 3 4', 'Answer, and go on'],
  ['q w e r t y', 'Pick a reason first; again to clear it'],
  ['n', 'Write a note; Esc leaves the box'],
  ['o', 'Say that there is some other problem'],
  ['f', 'Pick the kind of failure, where it is asked'],
  ['j k', 'Go to the next or previous event'],
  ['m', 'Mark that event as the one at fault'],
  ['c', 'Say that this message holds a claim that was not spotted'],
  ['x', 'Unfold or fold everything'],
];
const HELP: Key[] = [
  ['g', 'Show the guideline'],
  ['?', 'Show these keys'],
];

/** A form whose response replaces the review area. It updates the URL to match what is on screen. */
export function ReviewForm({
  action,
  id,
  atOnce,
  labelled,
  children,
}: {
  action: string;
  id?: string;
  atOnce?: boolean;
  /** Its fields show a label that is saved. */ labelled?: boolean;
} & Children) {
  return (
    <Form
      id={id}
      action={action}
      data-labelled={labelled ? '' : undefined}
      hx-post={action}
      hx-trigger={atOnce ? 'load, submit' : undefined}
      hx-target="#review"
      hx-select="#review"
      hx-swap="outerHTML settle:0"
      hx-replace-url="true"
      hx-sync="#review:drop"
      hx-indicator="#review"
    >
      {children}
    </Form>
  );
}

/** A label in the words of the button that gives it. */
export function answerName(
  { guideline }: Question,
  { label, reason }: Pick<LabelRecord, 'label' | 'reason'>,
): string {
  return (
    (reason === NO_CLAIM && guideline.reasons.find(({ name }) => name === NO_CLAIM)?.text) || toWords(label)
  );
}

/** Says what was saved, and if the guideline changed while the reviewer was reading. */
export function Saved({ verb, question, label }: { verb: string; question: Question; label: LabelRecord }) {
  const isOutdated = label.guideline_version < question.guideline.number;
  return (
    <span class={`badge ${isOutdated ? 'warn' : 'good'}`}>
      {verb}: {answerName(question, label)}
      {isOutdated && `, under guideline ${label.guideline_version}, which has changed since`}
    </span>
  );
}

interface FrameProps extends Children {
  title: string;
  /** Where the title leads. */
  up: string;
  question: Question;
  item?: string | number;
  /** Where the page's script renews the lease, and whether it has to take it first. */
  lease?: { path: string; held: boolean };
  progress: ComponentChildren;
  saved?: ComponentChildren;
  actions: ComponentChildren;
  /** What the keys of `actions` do. */
  keys: Key[];
}

export function ReviewFrame({
  title,
  up,
  question,
  item,
  lease,
  progress,
  saved,
  actions,
  keys,
  children,
}: FrameProps) {
  return (
    <Page title={title} section="queues" full>
      <div
        id="review"
        class="review"
        data-item={item}
        data-person={useLayout().person}
        data-lease={lease?.path}
        data-held={lease?.held ? '' : undefined}
      >
        <div class="review-bar">
          <h1>
            <a href={up}>{title}</a>
          </h1>
          {progress}
          <span class="outcome-of" id="saved">
            {saved}
          </span>
          <div class="row">
            {actions}
            <button popovertarget="guideline" data-key="g">
              <kbd>g</kbd> Guideline
            </button>
            <button class="with-keys" popovertarget="keys" data-key="?">
              <kbd>?</kbd> Keys
            </button>
          </div>
        </div>
        {children}
        {/* Inside the replaced area, because a label records the guideline version that the page showed. */}
        <GuidelinePanel guideline={question.guideline} />
      </div>
      <p class="unseen" id="announcer" role="status" />
      <Panel id="keys" title="Keys">
        <dl class="keys">
          {[...ANSWERING, ...keys, ...HELP].map(([names, meaning]) => (
            <div>
              <dt>
                {names.split(' ').map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Panel>
      <script type="module" src="/assets/review.js" />
    </Page>
  );
}

interface PanesProps extends Children {
  drawn: Drawn;
  about: (string | undefined)[];
  /** Shown above the claims and actions. */
  notices?: ComponentChildren;
}

/** The conversation beside its evidence, with `children` below them. */
export function Panes({ drawn, about, notices, children }: PanesProps) {
  return (
    <>
      <section class="review-chat" id="chat" aria-label="Conversation" tabindex={0}>
        <p class="muted small about">{about.filter(Boolean).join(' · ')}</p>
        {asWritten(drawn.html.conversation)}
      </section>
      <section class="review-evidence" aria-label="Claims and actions" tabindex={0}>
        <div class="notices">{notices}</div>
        {asWritten(drawn.html.evidence)}
      </section>
      <div class="review-answer answer">{children}</div>
    </>
  );
}
