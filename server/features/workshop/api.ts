import { z } from 'zod';
import { versionName } from '../../core/names.js';
import { judgeDetailsSchema, VERDICTS } from '../../core/result.js';
import { meaningOptionsSchema } from '../../importers/ratings/meanings.js';
import { importSummarySchema } from '../../importers/upload.js';
import { detectorParameter as detector, route } from '../../platform/http/api-route.js';
import { abortOnClose } from '../../platform/http/closing.js';
import { withBody } from '../../platform/http/bodies.js';
import {
  addDetector,
  findVersion,
  IN_A_REQUEST,
  listVersions,
  readRuleFile,
  switchOff,
} from '../detection/index.js';
import { importScores } from '../ingest/index.js';
import { promote } from './promote.js';
import { maxCallsSchema, runVersion } from './run-version.js';
import { suggestionsSchema, suggestionsToJson } from './suggestions/output.js';
import { suggestEdits } from './suggestions/suggest.js';
import { UNLABELLED_LIMIT } from './unlabelled.js';

export const detectorRoutes = [
  route({
    id: 'listDetectors',
    method: 'get',
    need: 'read',
    path: '/detectors',
    summary: 'Every version of every detector.',
    input: z.object({}),
    reply: z.array(
      z.object({
        detector: z.string(),
        question: z.string(),
        live: z.boolean(),
        description: z.string(),
        hash: z.string(),
        rule: z.string().nullable().describe('The YAML rule file; null for an outside detector'),
        logic_revision: z.int().nullable(),
        created_at: z.iso.datetime(),
      }),
    ),
    handle: async (scope) =>
      (await listVersions(scope)).map((version) => ({
        detector: versionName(version),
        question: version.question,
        live: version.live,
        description: version.description,
        hash: version.hash,
        rule: version.source,
        logic_revision: version.logicRevision,
        created_at: version.createdAt.toISOString(),
      })),
  }),
  route({
    id: 'addDetector',
    method: 'post',
    need: 'manage',
    path: '/detectors',
    summary: 'Make a rule file the next version of its detector, unless it is unchanged.',
    input: z.object({}),
    body: { 'application/yaml': z.string() },
    reply: z.object({ detector: z.string() }),
    async handle(scope, _input, request) {
      const { version } = await addDetector(
        scope,
        await withBody(request, ({ bytes }) => readRuleFile(bytes)),
      );
      return { detector: versionName(version) };
    },
  }),
  route({
    id: 'importResults',
    method: 'post',
    need: 'manage',
    path: '/detectors/:name/results',
    summary: "Make an outside detector's results its next version, or append them to an existing one.",
    input: z.object({
      name: z.string(),
      question: z.string().optional(),
      append: z.stringbool().optional(),
      ...meaningOptionsSchema.shape,
    }),
    body: {
      'application/json': z.array(
        z.object({
          interaction: z.string(),
          revision: z.int().optional(),
          score: z.number().min(0).max(1).optional(),
          verdict: z.enum(VERDICTS).optional(),
          ...judgeDetailsSchema.shape,
        }),
      ),
      'application/x-ndjson': z.string(),
      'text/csv': z.string(),
    },
    reply: z.object({
      detector: z.string(),
      ...importSummarySchema.pick({ rejected: true, warnings: true }).shape,
    }),
    async handle(scope, options, request) {
      const { version, rejected, warnings } = await withBody(request, (upload) =>
        importScores(scope, upload, options),
      );
      return { detector: versionName(version), rejected, warnings };
    },
  }),
  route({
    id: 'runDetector',
    method: 'post',
    need: 'manage',
    path: '/detectors/:detector/run',
    summary: 'Compute missing results, and count the verdicts on current revisions.',
    input: z.object({
      detector,
      labelled: z.stringbool().optional().describe('Only on the labelled revisions'),
      max_calls: maxCallsSchema.optional().describe('For a remote detector; retries count too'),
    }),
    reply: z.object({
      ...Object.fromEntries([...VERDICTS, 'unjudged'].map((key) => [key, z.int()])),
      left: z.int().describe('What the run was to judge, and did not'),
      usage: z
        .object({
          calls: z.int(),
          input_tokens: z.number(),
          output_tokens: z.number(),
          cost: z.number().nullable(),
        })
        .optional(),
      problem: z.string().optional().describe('Why calls failed'),
    }),
    async handle(scope, { labelled, max_calls: maxCalls, ...input }, request) {
      const signal = request.res && abortOnClose(request.res);
      return runVersion(scope, await findVersion(scope, input.detector), { labelled, maxCalls, signal });
    },
  }),
  route({
    id: 'suggestEdits',
    method: 'post',
    need: 'manage',
    path: '/detectors/:detector/suggest',
    summary: "Propose edits of a version's rule, from its mistakes on the labels. No version is saved.",
    input: z.object({ detector }),
    reply: suggestionsSchema,
    async handle(scope, input, request) {
      const options = { limit: UNLABELLED_LIMIT.command, signal: request.res && abortOnClose(request.res) };
      return suggestionsToJson(await suggestEdits(scope, await findVersion(scope, input.detector), options));
    },
  }),
  route({
    id: 'promoteDetector',
    method: 'post',
    need: 'manage',
    path: '/detectors/:detector/live',
    summary: 'Make a version live. To roll back, name the earlier one.',
    input: z.object({ detector }),
    reply: z.object({ detector: z.string(), previous: z.string().nullable() }),
    async handle(scope, input) {
      const { version, live } = await promote(scope, await findVersion(scope, input.detector), IN_A_REQUEST);
      return { detector: versionName(version), previous: live ? versionName(live) : null };
    },
  }),
  route({
    id: 'switchOffDetector',
    method: 'post',
    need: 'manage',
    path: '/detectors/:name/off',
    summary: 'Switch a detector off, until one of its versions is made live.',
    input: z.object({ name: z.string() }),
    reply: z.object({ detector: z.null(), previous: z.string().nullable() }),
    async handle(scope, { name }) {
      const live = await switchOff(scope, name);
      return { detector: null, previous: live ? versionName(live) : null };
    },
  }),
];
