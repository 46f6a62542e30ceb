import type { LabelRecord } from '../../server/core/label.js';
import { versionName } from '../../server/core/names.js';
import { describeScore } from '../../server/core/text.js';
import { describeTime, parseTime } from '../../server/core/time.js';
import type { Drawn } from '../../server/features/interactions/index.js';
import type { Inspection } from '../../server/features/interactions/inspect.js';
import { ANSWER_FORM, AnswerFields, GuidelinePanel } from '../labels/answer.js';
import { ErasedNotice, EraseLink } from '../privacy/privacy.js';
import { Badge, Card, Heading, Hidden } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { ArrivingCard, FindingsCard, TrustCard, VerdictsCard } from './findings.js';
import { asWritten } from './html.js';
import { LabelHistory } from './label-history.js';

export function InteractionPage({
  drawn,
  saved,
  own,
  threshold,
  ...inspection
}: Inspection & { drawn: Drawn; saved: boolean; own?: LabelRecord; threshold?: number }) {
  const [paths, can] = [usePaths(), useCan()];
  const { revision, question, results, marks, trust } = inspection;
  const detector = versionName(inspection.focus);
  const { id, tenant, release, intent, started_at } = drawn;
  const evidence = !revision.erased && !revision.arriving && (
    <div class="card">{asWritten(drawn.html.evidence)}</div>
  );
  const view = { detector, question: question.name, threshold };
  const tried = threshold !== undefined && results.find(({ version }) => version === inspection.focus);
  const started = parseTime(started_at ?? '');
  const numbers = Array.from({ length: revision.current }, (_, index) => index + 1).slice(-30);
  return (
    <Page title={id} section="interactions">
      <Heading
        title={id}
        about={[tenant, release, intent, started && describeTime(started)].filter(Boolean).join(' · ')}
      >
        {numbers.length > 1 && (
          <nav class="row" aria-label="Revisions">
            <span class="muted">Revision</span>
            {numbers.map((number) => (
              <a
                class="button"
                href={paths.interaction(id, { revision: number, ...view })}
                aria-current={number === revision.number ? 'page' : undefined}
              >
                {number}
              </a>
            ))}
          </nav>
        )}
        {(revision.erased?.expired ?? true) && <EraseLink id={id} />}
      </Heading>
      {saved && (
        <p class="notice good" role="status">
          Saved.
        </p>
      )}
      {tried && (
        <p class="notice">
          At a threshold of {threshold}, {detector} gives <Badge value={tried.result.verdict} /> for its score
          of {describeScore(tried.result.score)}.{' '}
          <a href={paths.interaction(id, { ...view, revision: revision.number, threshold: null })}>
            Use its own verdict
          </a>
        </p>
      )}
      {revision.mergedInto && (
        <p class="notice warn">
          This trace has become part of{' '}
          <a href={paths.interaction(revision.mergedInto, view)}>{revision.mergedInto}</a>.
        </p>
      )}
      {revision.number < revision.current && (
        <p class="notice warn">
          This is an earlier revision. <a href={paths.interaction(id, view)}>Open the current one.</a>
        </p>
      )}
      <div class="grid split">
        <div class="stack">
          {drawn.long && evidence}
          {revision.erased ? (
            <ErasedNotice erased={revision.erased} />
          ) : (
            <Card title="Conversation">{asWritten(drawn.html.conversation)}</Card>
          )}
          {can('manage') && !revision.erased && (
            <Card
              title={question.guideline.prompt}
              aside={<button popovertarget="guideline">Guideline</button>}
            >
              <Form class="answer" id={ANSWER_FORM} action={paths.interaction(id, { detector, threshold })}>
                <AnswerFields
                  initial={own}
                  question={question}
                  shown={results.map(({ version }) => versionName(version))}
                />
                <Hidden values={{ revision: revision.number, question: question.name }} />
              </Form>
            </Card>
          )}
        </div>
        <div class="stack">
          {revision.arriving ? (
            <ArrivingCard />
          ) : (
            <>
              <TrustCard trust={trust} />
              <FindingsCard marks={marks} results={inspection.results} />
            </>
          )}
          <LabelHistory {...inspection} />
          {!drawn.long && evidence}
          {!revision.arriving && (
            <VerdictsCard
              results={results}
              href={(other) => paths.interaction(id, { revision: revision.number, detector: other })}
            />
          )}
          {drawn.html.attributes && <Card title="Attributes">{asWritten(drawn.html.attributes)}</Card>}
        </div>
      </div>
      <GuidelinePanel guideline={question.guideline} />
    </Page>
  );
}
