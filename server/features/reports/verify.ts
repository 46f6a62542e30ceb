import { InputError, messageOf } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { isJsonObject, parseJson, type JsonObject } from '../../core/json.js';
import { RELEASE } from '../../core/package.js';
import { excerpt } from '../../core/text.js';
import { describePath, validate } from '../../core/validate.js';
import { readText } from '../../importers/text.js';
import type { Upload } from '../../importers/upload.js';
import { CURRENT_METHOD } from '../evaluation/index.js';
import { describeReleases, measureReleases } from '../releases/index.js';
import { figuresOf, fingerprintOf } from './figures.js';
import { reportSchema } from './format-2.js';
import { releaseReportSchema } from './format-3.js';
import { requireKnownFormat, type AnyReport, type Verification } from './report.js';

const MAX_MEGABYTES = 400;
/** Logarithms differ in their last digits between machines. */
const TOLERANCE = 1e-9;

/** Computes every figure of a report's JSON again from the rows in it. It needs no database. */
export async function verifyReport(file: Upload): Promise<Verification> {
  const { document, report } = await readReport(file);
  const { conclusion, ...computed } = computedFrom(report);

  // Another release may word the reasons differently and suggest another next step, so those are not compared.
  const sameWording = report.release === RELEASE && report.method === CURRENT_METHOD;
  const isChecked = (key: string, stated: unknown) =>
    sameWording || !(key === 'next' || (key === 'reason' && typeof stated === 'string'));
  const differences: Verification['differences'] = [];
  let checked = 0;
  function check(path: PropertyKey[], stated: unknown, actual: unknown): void {
    if (Array.isArray(stated) && Array.isArray(actual)) {
      if (stated.length !== actual.length) return check([...path, 'length'], stated.length, actual.length);
      stated.forEach((item, index) => check([...path, index], item, actual[index]));
    } else if (isJsonObject(stated) && isJsonObject(actual)) {
      for (const [key, value] of Object.entries(stated)) {
        if (isChecked(key, value)) check([...path, key], value, actual[key]);
      }
    } else {
      checked++;
      if (!same(stated, actual))
        differences.push({ path: describePath(path), stated, computed: actual ?? null });
    }
  }

  // Only the figures in the file are checked, so it still verifies after later releases add figures.
  for (const [key, figures] of Object.entries(computed)) check([key], document[key], figures);
  if (sameWording) check(['conclusion'], report.conclusion, conclusion);
  for (const [index, { hash, source }] of (report.format === 2 ? report.versions : []).entries()) {
    if (source !== null) check(['versions', index, 'hash'], hash, sha256(source));
  }
  return {
    project: report.project,
    report: report.number,
    verified: differences.length === 0,
    checked,
    differences,
    conclusion,
    fingerprint: fingerprintOf(document),
  };
}

function computedFrom(report: AnyReport) {
  if (report.format === 2) return figuresOf(report);
  const comparison = measureReleases(report);
  return { conclusion: describeReleases(comparison), comparison };
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'number' || typeof b !== 'number') return a === b;
  return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(b));
}

async function readReport({ name, bytes }: Upload): Promise<{ document: JsonObject; report: AnyReport }> {
  let text = '';
  try {
    text = (await readText(bytes, MAX_MEGABYTES)).trimEnd();
    // `parseJson` refuses deep nesting. `JSON.parse` gives the value, so that extra digits which another program wrote
    // beyond a double's precision do not count as a change.
    const document: unknown = text.trimStart().startsWith('{') && parseJson(text) && JSON.parse(text);
    if (!isJsonObject(document) || typeof document.format !== 'number') {
      throw new InputError('this is not the JSON form of a report; export one with --format json');
    }
    requireKnownFormat({ ...document, format: document.format });
    return {
      document,
      report: validate<AnyReport>(document.format === 2 ? reportSchema : releaseReportSchema, document),
    };
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${name}: ${error.message}`);
    if (!(error instanceof SyntaxError)) throw error;
    const position =
      /position (\d+)/.exec(error.message)?.[1] ?? (/end of JSON/.test(error.message) && text.length);
    const line = position ? `:${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new InputError(`${name}${line}: not valid JSON: ${excerpt(messageOf(error), 200)}`);
  }
}
