import { versionName } from '../../server/core/names.js';
import { isExplained } from '../../server/core/result.js';
import { count, describeCost, describeScore, excerpt, toWords } from '../../server/core/text.js';
import type { Trust } from '../../server/features/detection/index.js';
import type { FindingMark } from '../../server/features/interactions/finding-marks.js';
import type { VersionResult } from '../../server/features/interactions/inspect.js';
import { Badge, Card } from '../shared/basics.js';
import { plain } from './said.js';

const MAX_LISTED = 50;
const SHORT_EXPLANATION = 600;

export function Pin({ mark }: { mark: FindingMark }) {
  return (
    <span class={`pin ${mark.flag ? 'bad' : 'warn'}`}>
      <span class="unseen">Finding </span>
      {mark.number}
    </span>
  );
}

export function ArrivingCard() {
  return (
    <Card title="Still arriving">
      <p class="muted">
        The span of a tool call may still be on its way. The verdicts appear when it comes, or a minute after
        the last span.
      </p>
    </Card>
  );
}

export function TrustCard({ trust: { score, parts, undecided, failed } }: { trust: Trust }) {
  return (
    <Card title="Trust score">
      <p class="number" data-trust>
        {score ?? '–'}{' '}
        <small>{score === null ? 'nothing could be decided' : 'of 100, from the live detectors'}</small>
      </p>
      <ul class="list">
        {parts.map(({ detector, severity, points }) => (
          <li>
            <span class="row spread">
              <span>
                {detector} <small>{severity} severity</small>
              </span>
              <b>−{points}</b>
            </span>
          </li>
        ))}
      </ul>
      {undecided.length > 0 && (
        <p class="notice warn">
          Evidence is missing for {undecided.join(', ')}. That is not part of the score.
        </p>
      )}
      {failed.length > 0 && (
        <p class="notice warn">Failed, and left out of the score: {failed.join(', ')}.</p>
      )}
    </Card>
  );
}

/** What a remote or outside judge said. */
function Explanation({ version, result, marks }: VersionResult & { marks: FindingMark[] }) {
  const { verdict, model, cost, latency_ms } = result;
  const isListed = marks.some(({ message }) => message === result.explanation);
  const explanation = isListed ? '' : (result.explanation ?? '');
  const facts = [
    model,
    cost !== undefined && `cost ${describeCost(cost)}`,
    latency_ms !== undefined && `${Math.round(latency_ms).toLocaleString('en')} ms`,
  ];
  return (
    <li data-explanation>
      <div class="row">
        <Badge value={verdict} />
        <small>{[versionName(version), ...facts].filter(Boolean).join(' · ')}</small>
      </div>
      {explanation.length > SHORT_EXPLANATION ? (
        <details class="long">
          <summary>{excerpt(explanation, 200)}</summary>
          <p class="text">{explanation}</p>
        </details>
      ) : (
        explanation && <p class="text">{explanation}</p>
      )}
    </li>
  );
}

export function FindingsCard({ marks, results }: { marks: FindingMark[]; results: VersionResult[] }) {
  const explained = results.filter(({ result }) => isExplained(result));
  return (
    <Card title={`Findings (${marks.length + explained.length})`}>
      {marks.length + explained.length === 0 && <p class="muted">No detector has a finding here.</p>}
      <ul class="list">
        {marks.slice(0, MAX_LISTED).map((mark) => (
          <li data-finding>
            <div class="row">
              <Pin mark={mark} />
              {mark.event === null ? (
                <b>{toWords(mark.reason)}</b>
              ) : (
                <a href={`#event-${mark.event}`}>{toWords(mark.reason)}</a>
              )}
              <small>{mark.detector}</small>
              {mark.flag && mark.number === 1 && marks[1]?.flag && <span class="badge bad">First</span>}
            </div>
            {mark.quote && <p>“{excerpt(plain(mark.quote), 160)}”</p>}
            <p class="muted small">
              {mark.message}
              {mark.evidence.slice(0, 6).map((index) => (
                <>
                  {' '}
                  <a href={`#event-${index}`}>Event {index}</a>
                </>
              ))}
            </p>
          </li>
        ))}
        {explained.map((one) => (
          <Explanation {...one} marks={marks} />
        ))}
      </ul>
      {marks.length > MAX_LISTED && <p class="muted small">The first {MAX_LISTED} are listed.</p>}
    </Card>
  );
}

export function VerdictsCard({
  results,
  href,
}: {
  results: VersionResult[];
  href: (detector: string) => string;
}) {
  const quiet = ({ result }: VersionResult) => result.verdict === 'no_claim';
  const list = (some: VersionResult[]) => (
    <ul class="list">
      {some.map(({ version, result }) => (
        <li>
          <div class="row spread">
            <a href={href(versionName(version))}>{versionName(version)}</a>
            <span class="row small muted">
              {describeScore(result.score, 5)} <Badge value={result.verdict} />
            </span>
          </div>
        </li>
      ))}
    </ul>
  );
  const idle = results.filter(quiet);
  return (
    <Card title="Verdicts and scores">
      {list(results.filter((judged) => !quiet(judged)))}
      {idle.length > 0 && (
        <details>
          <summary class="muted">
            {count(idle.length, 'detector has', 'detectors have')} nothing to judge
          </summary>
          {list(idle)}
        </details>
      )}
    </Card>
  );
}
