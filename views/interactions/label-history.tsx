import type { LabelRecord } from '../../server/core/label.js';
import { count, toWords } from '../../server/core/text.js';
import type { Inspection } from '../../server/features/interactions/inspect.js';
import { ChangesSince } from '../labels/changes.js';
import { Badge, Card, Time } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';

const FEW_VERSIONS = 2;

function RuleVersions({ routed_by, on_screen, verdict_shown }: LabelRecord) {
  const shown = verdict_shown ? 'Verdicts in view' : 'Hints by';
  return (
    <>
      {routed_by.length > 0 && <p class="muted small">Chosen by {routed_by.join(', ')}</p>}
      {on_screen.length > FEW_VERSIONS ? (
        <details class="muted small">
          <summary>
            {shown}: {count(on_screen.length, 'version')}
          </summary>
          {on_screen.join(', ')}
        </details>
      ) : (
        on_screen.length > 0 && (
          <p class="muted small">
            {shown}: {on_screen.join(', ')}
          </p>
        )
      )}
    </>
  );
}

function Entry({ label, remark }: { label: Inspection['labels'][number]; remark?: string }) {
  const facts = [
    `revision ${label.revision}${label.revision_of === label.interaction ? '' : ` of ${label.revision_of}`}`,
    `guideline ${label.guideline_version}`,
    label.queue && `queue ${label.queue}`,
    label.failure_kind && `${label.failure_kind} failure`,
    label.event !== null && `marked event ${label.event}`,
    ...label.missed_claims.map((event) => `missed claim in event ${event}`),
  ];
  return (
    <li>
      <div class="row">
        <Badge value={label.label} />
        {label.reason && <span>{toWords(label.reason)}</span>}
        {label.adjudicated && <span class="badge">Adjudicated</span>}
        {label.other_problem && <span class="badge warn">Other problem</span>}
        <small>{label.retracted_at ? 'undone' : remark}</small>
      </div>
      {label.note && <p class="text">{label.note}</p>}
      <p class="muted small">
        {label.source === 'model' ? `Model-labelled (${label.reviewer})` : label.reviewer},{' '}
        <Time value={label.labelled_at} /> · {facts.filter(Boolean).join(' · ')}
      </p>
      <RuleVersions {...label} />
    </li>
  );
}

/** Every label that the interaction ever got, newest first: for the question asked, then for the others. */
export function LabelHistory({ question, inForce, changes, revision, labels: all }: Inspection) {
  const [paths, can] = [usePaths(), useCan()];
  const others = [...new Set(all.map((label) => label.question))].filter((name) => name !== question.name);
  const labelsFor = (name: string) => all.filter((label) => label.question === name).toReversed();
  const labelled = all.find(({ id }) => inForce?.label_ids.includes(id));
  const state =
    inForce &&
    (inForce.disputed ? <span class="badge warn">Disputed</span> : <Badge value={inForce.label} />);
  return (
    <>
      <Card title={`Labels for ${question.name}`} aside={state}>
        {labelsFor(question.name).length === 0 && <p class="muted">Not labelled yet.</p>}
        {inForce?.stale && (
          <p class="notice warn">The evidence has changed since revision {inForce.revision} was labelled.</p>
        )}
        {inForce && !inForce.stale && labelled?.evidence_hash !== revision.evidence_hash && (
          <p class="notice warn">
            The label in force is about revision {inForce.revision}, which has other evidence.
          </p>
        )}
        <ChangesSince changes={changes} />
        <ul class="list">
          {labelsFor(question.name).map((label) => (
            <Entry
              label={label}
              remark={inForce?.label_ids.includes(label.id) ? undefined : 'not in force'}
            />
          ))}
        </ul>
        {inForce && can('manage') && !revision.erased && (
          <a class="small" href={paths.dispute(question.name, { id: revision.external_id })}>
            {inForce.disputed ? 'Adjudicate this dispute' : 'Overrule these with an adjudicated label'}
          </a>
        )}
      </Card>
      {others.map((name) => (
        <Card
          title={`Labels for ${name}`}
          aside={<a href={paths.interaction(revision.external_id, { question: name })}>Open</a>}
        >
          <ul class="list">
            {labelsFor(name).map((label) => (
              <Entry label={label} />
            ))}
          </ul>
        </Card>
      ))}
    </>
  );
}
