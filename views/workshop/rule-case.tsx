import type { JsonObject } from '../../server/core/json.js';
import { LABELS, NO_CLAIM, type LabelValue } from '../../server/core/label.js';
import { excerpt, toWords } from '../../server/core/text.js';
import type { Case, LabelAuthors, Trial } from '../../server/features/workshop/trial-outcome.js';
import { Badge } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { brief, Payload } from '../shared/payload.js';
import { Action } from './rule-action.js';

/** One labelled interaction: the claim, the finding, the evidence, and the means to correct its label. */
export function CaseView({ one, trial }: { one: Case; trial: Trial }) {
  const [paths, can] = [usePaths(), useCan()];
  const { interaction, revision, label, reason, note, before, after, words, finding, evidence, cited } = one;
  const { explanations, deciding } = one;
  return (
    <li data-case={interaction}>
      <div class="row spread">
        {/* Opens in a new tab, so that the edit is not lost. */}
        <a href={paths.interaction(interaction, { revision, detector: trial.base })} target="_blank">
          {interaction}
        </a>
        <span class="row small muted">
          Verdict
          {before !== after && (
            <>
              <Badge value={before} /> →
            </>
          )}
          <Badge value={after} /> Label <Badge value={label} />
        </span>
      </div>
      <dl class="passage">
        {words && (
          <>
            <dt>{words.isClaim ? 'Claim' : 'Agent'}</dt>
            <dd>
              “{excerpt(words.quote, 500)}”{' '}
              {!words.isClaim && !explanations && <small>The detector saw no claim here.</small>}
            </dd>
          </>
        )}
        {explanations?.before && !trial.unchanged && (
          <>
            <dt>Before</dt>
            <dd>{excerpt(explanations.before, 1000)}</dd>
          </>
        )}
        {explanations?.after && (
          <>
            <dt>{trial.unchanged ? 'Judge' : 'This edit'}</dt>
            <dd>{excerpt(explanations.after, 1000)}</dd>
          </>
        )}
        {finding && !explanations && (
          <>
            <dt>{finding.dropped ? 'Old finding' : 'Finding'}</dt>
            <dd>{finding.message}</dd>
          </>
        )}
        <dt>{cited ? 'Evidence' : 'Calls before'}</dt>
        <dd>
          {evidence.length
            ? evidence.map((item, index) => <Evidence item={item} field={deciding[index]} />)
            : 'None.'}
        </dd>
        {(reason ?? note) && (
          <>
            <dt>Label says</dt>
            <dd>{[reason && `${toWords(reason)}.`, note && excerpt(note, 500)].filter(Boolean).join(' ')}</dd>
          </>
        )}
      </dl>
      {can('manage') && (
        <div class="row corrections">
          {LABELS.filter((other) => other !== label).map((other) => (
            <Action
              to="label"
              query={{
                interaction,
                revision,
                guideline: trial.question.guideline.number,
                label: other,
                group: trial.shown?.group.key,
                page: trial.shown?.page,
                reason: reasonFor(other, one),
              }}
            >
              Label it {toWords(other).toLowerCase()}
            </Action>
          ))}
          <small>{describeCorrectionEffect(one.authors)}</small>
        </div>
      )}
    </li>
  );
}

/** The detector's own reason, where the new label agrees with it. */
function reasonFor(label: LabelValue, { after, finding }: Case): string | undefined {
  if (label === 'supported' && after === 'no_claim') return NO_CLAIM;
  return label === 'unsupported' ? finding?.reason : undefined;
}

function describeCorrectionEffect({ adjudicated, source, others }: LabelAuthors): string {
  if (adjudicated) return 'This label was adjudicated. Yours would be recorded, but would not replace it.';
  if (source === 'model') return 'A model gave this label. Yours would replace it.';
  if (!others.length) return 'This would replace your own label.';
  return `${others.join(' and ')} gave this label. Yours would make it disputed until it is adjudicated.`;
}

function Evidence({ item, field }: { item: Case['evidence'][number]; field: Case['deciding'][number] }) {
  if ('type' in item) {
    const { type, ...fields } = item;
    return (
      <p class="step">
        <b>{toWords(item.type === 'message' ? item.role : type)}</b>{' '}
        {item.type === 'message' ? excerpt(item.text, 300) : brief(fields as JsonObject, 300)}
      </p>
    );
  }
  const { call, results } = item;
  const last = results.at(-1)?.result;
  const shown = field ? [field.path.join('.'), excerpt(field.text, 160)].filter(Boolean).join(': ') : '';
  const rest = brief(last?.content, 140)
    .split(' · ')
    .filter((part) => part !== shown)
    .join(' · ');
  return (
    <details class="step">
      <summary>
        <code>{call.name}</code> <span class="muted">{brief(call.arguments, 70)}</span>
        <span class="below">
          → {last?.status && `${last.status}: `}
          {field && <mark title="The verdict rests on this">{shown}</mark>}
          {field && rest && ' · '}
          {field ? rest : last ? brief(last.content, 180) || 'Empty' : 'No result recorded'}
        </span>
      </summary>
      {[call.arguments, ...results.slice(-1).map(({ result }) => result.content)].map((value, index) => (
        <div class="part">
          <span class="muted">{index ? 'Result' : 'Asked'}</span>
          <div>
            <Payload value={value} />
          </div>
        </div>
      ))}
    </details>
  );
}
