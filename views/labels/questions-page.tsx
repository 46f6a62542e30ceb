import type { Guideline, Question } from '../../server/core/guideline.js';
import { LABELS } from '../../server/core/label.js';
import { toWords } from '../../server/core/text.js';
import type { GuidelineVersion } from '../../server/features/labels/guidelines.js';
import { Card, Field, Heading, Hidden, Problem, Table, Time } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { Markdown } from './answer.js';

type Typed = Partial<Record<string, string>>;

export function QuestionsPage({ questions }: { questions: Question[] }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title="Guidelines" section="queues">
      <Tabs current="questions" />
      <Heading
        title="Guidelines"
        about="Each question has a guideline that says how to answer it. A label records the version that its reviewer had."
      >
        {can('manage') && (
          <a class="button" href={paths.at('new-question')}>
            Add a question
          </a>
        )}
      </Heading>
      <div class="card flush">
        <Table name="Questions" head={['Question', 'Name', 'Version']}>
          {questions.map(({ name, guideline }) => (
            <tr>
              <td class="wide">
                <a href={paths.at('questions', name)}>{guideline.prompt}</a>
              </td>
              <td class="muted nowrap">{name}</td>
              <td class="muted">{guideline.number}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Page>
  );
}

function fieldsOf({ prompt, body, outcomes, reasons, asks_kind }: Guideline): Typed {
  const lines = reasons
    .filter(({ label }) => label === 'unsupported')
    .map(({ name, text }) => `${name}: ${text}`);
  return { prompt, body, ...outcomes, reasons: lines.join('\n'), asks_kind: asks_kind ? 'yes' : undefined };
}

const BLANK: Typed = {
  supported: 'No problem',
  unsupported: 'It happened',
  insufficient_evidence: 'The record cannot tell',
};

interface EditorProps {
  /** Absent for a new one. */
  question?: Question;
  typed?: Typed;
  problem?: string;
}

export function GuidelineEditor({ question, typed, problem }: EditorProps) {
  const paths = usePaths();
  const fields = typed ?? (question ? fieldsOf(question.guideline) : BLANK);
  const title = question ? `Edit the guideline of ${question.name}` : 'Add a question';
  return (
    <Page title={title} section="queues">
      <Tabs current="questions" />
      <Heading
        title={title}
        about={
          question
            ? `Saving makes version ${question.guideline.number + 1}. Earlier labels still count, and are listed for a second look.`
            : 'Queues can then ask it, and rule files and outside detectors can answer it.'
        }
      />
      <Problem message={problem} />
      <div class="grid two start">
        <Form
          class="card stack"
          action={question ? paths.at('questions', question.name, 'edit') : paths.at('new-question')}
        >
          <Hidden values={{ base: question?.guideline.number }} />
          {!question && (
            <Field label="Name" hint="for commands and rule files, such as tone">
              <input name="name" value={fields.name} required />
            </Field>
          )}
          <Field label="What reviewers are asked">
            <input name="prompt" value={fields.prompt} required maxlength={200} />
          </Field>
          {LABELS.map((label) => (
            <Field
              label={`“${toWords(label)}” in plain words`}
              hint={label === 'unsupported' ? 'the failure that detectors look for' : undefined}
            >
              <input name={label} value={fields[label]} required maxlength={100} />
            </Field>
          ))}
          <Field label="Reasons for a failure" hint="one to a line, as “name: words” or the words alone">
            <textarea name="reasons" rows={6}>
              {fields.reasons ?? ''}
            </textarea>
          </Field>
          <label class="row">
            <input type="checkbox" name="asks_kind" value="yes" checked={Boolean(fields.asks_kind)} />
            Ask what kind of failure a failed task was
          </label>
          <Field label="Guideline" hint="Markdown">
            <textarea
              class="source"
              name="body"
              rows={22}
              required
              hx-post={paths.at('guideline-preview')}
              hx-trigger="input delay:300ms"
              hx-target="#preview"
              hx-sync="this:replace"
            >
              {fields.body ?? ''}
            </textarea>
          </Field>
          <button class="primary">{question ? 'Save as a new version' : 'Add the question'}</button>
        </Form>
        <div class="stack">
          <Card title="As reviewers see it">
            <div id="preview">
              <Markdown text={fields.body ?? ''} />
            </div>
          </Card>
          {problem && question && (
            <Card title={`Version ${question.guideline.number}, as it is saved`}>
              <Markdown text={question.guideline.body} />
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

export function QuestionPage({
  question: { name, guideline },
  versions,
}: {
  question: Question;
  versions: GuidelineVersion[];
}) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title={guideline.prompt} section="queues">
      <Tabs current="questions" />
      <Heading title={guideline.prompt} about={`${name}, version ${guideline.number}`}>
        {can('read') && guideline.number > 1 && (
          <a class="button" href={withQuery(paths.at('second-look'), { question: name })}>
            Labels under older versions
          </a>
        )}
        {can('manage') && (
          <a class="button primary" href={paths.at('questions', name, 'edit')}>
            Edit
          </a>
        )}
      </Heading>
      <div class="grid split">
        <div class="card">
          <Markdown text={guideline.body} />
        </div>
        <Card title="Versions">
          <ul class="list">
            {versions.toReversed().map(({ number, created_at, diff }) => (
              <li>
                <div class="row spread">
                  <b>Version {number}</b>
                  <small>
                    <Time value={created_at} />
                  </small>
                </div>
                {diff.length > 0 && (
                  <details class="changes" open={number === guideline.number}>
                    <summary>What changed</summary>
                    <Diff lines={diff} />
                  </details>
                )}
              </li>
            ))}
          </ul>
        </Card>
      </div>
    </Page>
  );
}
