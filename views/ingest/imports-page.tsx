import type { Version } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import { count, toWords } from '../../server/core/text.js';
import { describeImport, OUTCOMES, type ImportRun } from '../../server/features/ingest/import-summary.js';
import type { Preview } from '../../server/features/ingest/preview-summary.js';
import { Card, Empty, Field, Heading, Options, Pager, Table, Time } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { State } from './import-outcome-page.js';
import { ImportPreview } from './import-preview.js';
import { UploadForm, UPLOADING } from './upload-form.js';

/** Replaces itself for as long as it is on the page. */
export function Progress({ run }: { run?: ImportRun }) {
  return (
    <div
      hx-get={usePaths().at('imports', 'progress')}
      hx-trigger="load delay:400ms"
      hx-swap="outerHTML"
      hx-target="this"
    >
      <progress aria-label="Share of the file read" value={run?.share_read ?? undefined} />
      <p class="muted small">{run ? `${run.file}: ${describeImport(run)}` : 'Reading…'}</p>
    </div>
  );
}

const FORMATS = [
  'OpenAI Chat and Responses',
  'Anthropic',
  'Gemini',
  'LangChain',
  'Vercel AI',
  'MCP',
  'OTLP',
  'tau-bench',
  'Saydo',
];

function InteractionsCard({ preview }: { preview?: Preview }) {
  const action = usePaths().at('imports', 'preview');
  return (
    <Card title="Interactions">
      <p class="muted">
        Logs as you have them: JSON or JSON Lines, gzipped or not. Saydo recognises the format.
      </p>
      <ul class="row" aria-label="Formats">
        {FORMATS.map((name) => (
          <li class="badge">{name}</li>
        ))}
      </ul>
      <UploadForm
        kind="interactions"
        button="Import interactions"
        beside={
          <button
            formaction={action}
            hx-post={action}
            hx-encoding="multipart/form-data"
            hx-validate="true"
            hx-target="#preview"
            hx-config="timeout:0"
            hx-disable="this"
          >
            Preview
          </button>
        }
      >
        <Field label="Files of interactions">
          <input type="file" name="file" required multiple />
        </Field>
      </UploadForm>
      <div id="preview" aria-live="polite">
        {preview && <ImportPreview preview={preview} />}
      </div>
    </Card>
  );
}

/** Results that a version lacks, in a file that contradicts none of those it has. */
interface Offer {
  version: Version;
  fresh: number;
}

function AppendChoice({ version, fresh }: Offer) {
  const results = usePaths().at('imports', 'results');
  const sending = (append: string) => ({
    formaction: withQuery(results, { append }),
    'hx-post': withQuery(results, { append }),
    'hx-encoding': 'multipart/form-data',
    'hx-validate': 'true',
    ...UPLOADING,
    'hx-disable': 'this',
  });
  return (
    <div class="stack">
      <p class="notice warn">
        Nothing is stored yet. This file has {count(fresh, 'result')} that {versionName(version)} lacks, and
        changes none. A new version would hold only this file’s rows.
      </p>
      <div class="row">
        <button class="primary" {...sending('true')}>
          Append to {versionName(version)}
        </button>
        <button {...sending('false')}>Make a new version</button>
      </div>
    </div>
  );
}

function TableCards({
  questions,
  question,
  offer,
}: {
  questions: string[];
  question?: string;
  offer?: Offer;
}) {
  const questionField = (
    <Field label="Question">
      <select name="question">
        <Options choices={questions.map((name) => [name, name])} value={question} />
      </select>
    </Field>
  );
  return (
    <div class="grid two">
      <Card title="Labels">
        <p class="muted">
          CSV, Excel or JSON Lines with the columns <code>interaction</code> and <code>label</code>.
        </p>
        <UploadForm kind="labels" button="Import labels">
          {questionField}
          <div class="sides">
            <Field label="Labelled by">
              <select name="source">
                <Options
                  choices={[
                    ['person', 'People'],
                    ['model', 'A model'],
                  ]}
                />
              </select>
            </Field>
            <Field label="Reviewer">
              <input name="reviewer" maxlength={500} placeholder="If not in the file" />
            </Field>
          </div>
          <Field label="File of labels">
            <input type="file" name="file" required />
          </Field>
        </UploadForm>
      </Card>
      <Card title="An outside detector">
        <p class="muted">
          Results from another tool, such as an LLM judge: <code>interaction</code>, and <code>score</code> or{' '}
          <code>verdict</code>.
        </p>
        <UploadForm
          kind="results"
          button="Import results"
          below={
            <div id="append-offer" aria-live="polite">
              {offer && <AppendChoice version={offer.version} fresh={offer.fresh} />}
            </div>
          }
        >
          {questionField}
          <Field label="Detector name">
            <input name="name" required maxlength={64} placeholder="llm-judge" value={offer?.version.name} />
          </Field>
          <Field label="File of results">
            <input type="file" name="file" required />
          </Field>
        </UploadForm>
      </Card>
    </div>
  );
}

interface History {
  runs: ImportRun[];
  total: number;
  page: number;
  pages: number;
}

function HistoryCard({ runs, total, page, pages }: History) {
  const paths = usePaths();
  return (
    <Card title="Imports" aside={<span class="muted">{total.toLocaleString('en')} in all</span>}>
      <Table name="Imports" head={['Source', 'Holds', 'Outcome', ...OUTCOMES.map(toWords), 'Started']}>
        {runs.map((run) => (
          <tr class="import">
            <td class="wide">
              <a class="clip" href={paths.at('imports', run.id)} title={run.file}>
                {run.file}
              </a>
            </td>
            <td>{toWords(run.kind)}</td>
            <td>
              <State run={run} />
            </td>
            {OUTCOMES.map((part) => (
              <td class={run[part] ? undefined : 'muted'}>{run[part].toLocaleString('en')}</td>
            ))}
            <td class="muted">
              <Time value={run.started_at} />
            </td>
          </tr>
        ))}
      </Table>
      <Pager page={page} pages={pages} href={(to) => withQuery(paths.at('imports'), { page: to })} />
    </Card>
  );
}

export function ImportsPage(props: {
  history: History;
  questions: string[];
  question?: string;
  preview?: Preview;
  offer?: Offer;
}) {
  const { history, questions, question, preview, offer } = props;
  const manages = useCan()('manage');
  return (
    <Page title="Import" section="imports">
      <Tabs current="imports" />
      <Heading
        title="Import"
        about="Good records are stored even when others are rejected, and importing a file twice changes nothing."
      />
      {manages && history.page === 1 && (
        <>
          <InteractionsCard preview={preview} />
          <TableCards questions={questions} question={question} offer={offer} />
        </>
      )}
      {history.total > 0 ? (
        <HistoryCard {...history} />
      ) : (
        !manages && <Empty title="Nothing has been imported yet" />
      )}
    </Page>
  );
}
