import type { Version } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import {
  DEFAULT_QUEUE_SIZE,
  describeStrategy,
  type Strategy,
} from '../../server/features/evaluation/index.js';
import type { Queue } from '../../server/features/review/queue.js';
import { watchedVersion } from '../../server/features/detection/index.js';
import { Field, Options, VersionField } from '../shared/basics.js';

/** How a drawn queue's items were chosen. This reveals verdicts, so reviewers never see it. */
export function describeDraw({ strategy, detector, against, question }: Queue): string {
  const detectors = [detector, against].filter((name) => typeof name === 'string');
  return detectors.length ? describeStrategy(strategy, detectors) : `A random sample for ${question}`;
}

const STRATEGIES: [Strategy, name: string, use: string][] = [
  [
    'stratified',
    'A stratified sample',
    'Measures precision and recall on all traffic, with extra flags so that it takes fewer labels.',
  ],
  ['random', 'A random sample', 'Measures all traffic too, but holds few flags when failures are rare.'],
  ['flagged', 'What a detector flagged', 'Measures precision, and says nothing of what is missed.'],
  ['disagreement', 'Where two versions disagree', 'The quickest way to learn which is better.'],
  [
    'threshold',
    'Scores near a threshold',
    'Shows the borderline cases. These labels are not used in estimates for all traffic.',
  ],
  [
    'instrumentation',
    'Missing evidence',
    'Shows what your logs leave out. These labels are not used in estimates for all traffic.',
  ],
];

/** The fields of the new-queue form that say what to draw. CSS shows only those that the chosen strategy needs. */
export function DrawFields({
  versions,
  typed,
}: {
  versions: Version[];
  typed: Partial<Record<string, string>>;
}) {
  return (
    <div class="draw">
      <Field label="Draw from">
        <select name="strategy">
          <Options choices={STRATEGIES.map(([strategy, name]) => [strategy, name])} value={typed.strategy} />
        </select>
      </Field>
      {STRATEGIES.map(([strategy, , use]) => (
        <p class="muted small" data-for={strategy}>
          {use}
        </p>
      ))}
      <VersionField
        label="Detector, whose question is asked"
        name="detector"
        versions={versions}
        value={typed.detector ?? versionName(watchedVersion(versions))}
      />
      <div data-for="disagreement">
        <Field label="Against">
          <select name="against">
            <Options
              choices={[
                ['', 'No other version'],
                ...versions.map(versionName).map((name) => [name, name] as const),
              ]}
              value={typed.against}
            />
          </select>
        </Field>
      </div>
      <div data-for="threshold">
        <Field label="Near the score" hint="optional">
          <input
            type="number"
            name="threshold"
            min={0}
            max={1}
            step="any"
            value={typed.threshold}
            placeholder="The rule’s threshold, or 0.5"
          />
        </Field>
      </div>
      <div class="sides">
        <Field label="Size" hint="optional">
          <input
            type="number"
            name="size"
            min={1}
            value={typed.size}
            placeholder={`${DEFAULT_QUEUE_SIZE}, or all flags`}
          />
        </Field>
        <Field label="Seed" hint="optional">
          <input type="number" name="seed" min={0} value={typed.seed} />
        </Field>
      </div>
      <Field label="Among">
        <select name="frame">
          <Options
            choices={[
              ['', 'Whatever suits the strategy'],
              ['all', 'All interactions'],
              ['new', 'Arrivals since the last sample'],
            ]}
            value={typed.frame}
          />
        </select>
      </Field>
    </div>
  );
}
