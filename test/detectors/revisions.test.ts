// Stored results are never recomputed, so a kind must not behave differently under the same revision.
import { createReadStream, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KINDS } from '../../server/detectors/index.js';
import { compileRule } from '../../server/detectors/engine/judge.js';
import { readJsonValues } from '../../server/importers/json-values.js';
import { sha256 } from '../../server/core/hash.js';
import { collect } from '../support/records.js';

const recorded = JSON.parse(readFileSync('fixtures/behaviour/digests.json', 'utf8'));

/** Lines of `{interaction, kind?, options?}`. One without a kind is for every kind that needs no options. */
const corpus = await collect(readJsonValues(createReadStream('fixtures/behaviour/corpus.jsonl.gz')));

test.each(KINDS)('$kind behaves as recorded for revision $revision', (kind) => {
  const results = corpus
    .map(({ value }) => value)
    .filter((line) => (line.kind ? line.kind === kind.kind : !kind.needsOptions))
    .map(({ interaction, options = {} }) =>
      compileRule({ kind, options: kind.options.parse(options) })(interaction),
    );
  const [name, digest] = [`${kind.kind}@${kind.revision}`, sha256(JSON.stringify(results))];
  const advice = recorded[name]
    ? `${kind.kind} behaves differently: raise its revision. Never change a released digest.`
    : `Add "${name}": "${digest}" to fixtures/behaviour/digests.json.`;

  expect(results.map(({ verdict }) => verdict)).toContain('unsupported');
  expect(digest, advice).toBe(recorded[name]);
});
