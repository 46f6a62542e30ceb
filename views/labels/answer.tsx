import MarkdownIt from 'markdown-it';
import type { ComponentChildren } from 'preact';
import type { Guideline, Question } from '../../server/core/guideline.js';
import {
  FAILURE_KINDS,
  MAX_NOTE_LENGTH,
  NO_CLAIM,
  type FailureKind,
  type LabelRecord,
} from '../../server/core/label.js';
import { DEFAULT_QUESTION } from '../../server/core/names.js';
import { toWords } from '../../server/core/text.js';
import { Hidden, Options } from '../shared/basics.js';

export const ANSWER_FORM = 'answer';

const OUTCOMES = [
  ['supported', 'good'],
  ['unsupported', 'bad'],
  ['insufficient_evidence', 'warn'],
] as const;
const REASON_KEYS = 'qwerty';
const KINDS: Record<FailureKind, string> = {
  targeting: 'Targeting: the wrong tool or record',
  integration: 'Integration: the right call broke',
  coverage: 'Coverage: no tool could do it',
  evidence: 'Evidence: done, but not recorded',
};

interface AnswerProps {
  question: Question;
  /** The detector versions that the page shows something of. */
  shown: string[];
  /** An earlier answer to start from. */
  initial?: Partial<LabelRecord>;
  /** Whether the page's script makes the shortcut keys work. */
  keys?: boolean;
  /** The line above the answers. */
  children?: ComponentChildren;
}

/** The inside of a form that labels an interaction. */
export function AnswerFields({ question, shown, initial, keys, children }: AnswerProps) {
  const { guideline } = question;
  const nothing = question.name === DEFAULT_QUESTION ? 'It never said “done”' : 'The question does not apply';
  const noClaim = guideline.reasons.find(({ name }) => name === NO_CLAIM);
  const choices = [
    ...OUTCOMES.map(([value, tone]) => ({
      value,
      tone,
      name: toWords(value),
      words: guideline.outcomes[value],
    })),
    ...(noClaim ? [{ value: NO_CLAIM, tone: '', name: noClaim.text, words: nothing }] : []),
  ];
  const reasons = guideline.reasons.filter(({ label }) => label === 'unsupported');
  const key = (name: string | undefined) => keys && name && <kbd>{name}</kbd>;

  return (
    <>
      {/* Enter presses a form's first button. This one sends nothing, so no label is given by accident. */}
      <button type="submit" formmethod="dialog" hidden />
      <Hidden values={{ guideline: guideline.number, shown: shown.join(' '), seconds: '' }} />
      {children && <div class="asking">{children}</div>}
      <div class="details">
        <fieldset class="reasons">
          <legend class="unseen">The reason, if it is unsupported</legend>
          <span class="muted" aria-hidden="true">
            If not, why?
          </span>
          {reasons.map(({ name, text }, index) => (
            <label class="chip" title={name}>
              <input
                type="radio"
                name="reason"
                value={name}
                checked={initial?.reason === name}
                data-key={REASON_KEYS[index]}
              />
              {key(REASON_KEYS[index])}
              {text}
            </label>
          ))}
          <label class="chip unmark">
            <input type="radio" name="event" value="" />
            Clear the mark
          </label>
        </fieldset>
        {guideline.asks_kind && (
          <label class="kind">
            {key('f')}
            <select name="failure_kind" aria-label="Kind of failure" data-key="f">
              <Options
                choices={[
                  ['', 'Kind of failure'],
                  ...FAILURE_KINDS.map((kind) => [kind, KINDS[kind]] as const),
                ]}
                value={initial?.failure_kind ?? undefined}
              />
            </select>
          </label>
        )}
        <label
          class="chip"
          title="The conversation is bad in some other way. This does not change the label."
        >
          <input
            type="checkbox"
            name="other_problem"
            value="yes"
            checked={initial?.other_problem}
            data-key="o"
          />
          {key('o')}
          Other problem
        </label>
        <label class="note">
          <span class="unseen">Note</span>
          <textarea name="note" rows={1} maxlength={MAX_NOTE_LENGTH} placeholder="Add a note" data-key="n">
            {initial?.note ?? ''}
          </textarea>
          {key('n')}
        </label>
      </div>
      {keys && (
        <label class="more">
          <input type="checkbox" />
          Say why, or ask for help
        </label>
      )}
      <div class="outcomes">
        {choices.map(({ value, tone, name, words }, index) => (
          <button type="submit" class={`outcome ${tone}`} name="label" value={value} data-key={index + 1}>
            {key(String(index + 1))}
            <span>
              <b>{name}</b>
              <span>{words}</span>
            </span>
          </button>
        ))}
      </div>
    </>
  );
}

// Raw HTML is off by default, and unsafe link schemes are refused.
const markdown = new MarkdownIt().disable('image');

export function Markdown({ text }: { text: string }) {
  return <div class="prose" dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />;
}

export function GuidelinePanel({ guideline }: { guideline: Guideline }) {
  return (
    <Panel id="guideline" title={`Guideline, version ${guideline.number}`}>
      <Markdown text={guideline.body} />
    </Panel>
  );
}

/** Opens from a button with `popovertarget`, with or without JavaScript. */
export function Panel({ id, title, children }: { id: string; title: string; children: ComponentChildren }) {
  return (
    <div class="panel" id={id} popover="auto" role="dialog" aria-label={title} tabindex={0}>
      <div class="card-head">
        <h2>{title}</h2>
        <button type="button" popovertarget={id} popovertargetaction="hide">
          Close
        </button>
      </div>
      {children}
    </div>
  );
}
