import { anyOf, clip, wordsPattern } from '../language/words.js';

export interface Outcome {
  status: 'ok' | 'failed' | 'pending' | 'unknown';
  /** The state or the error as it was recorded. May be empty. */
  detail: string;
}

/** Output can be huge. Errors stand at its start, and summaries at its end. */
const EDGE_LENGTH = 2000;

const FAILURES = `errors? failed failure unable_to could_not couldn't cannot can't denied forbidden unauthori[sz]ed
  invalid not_found no_such does_not_exist doesn't_exist not_allowed not_permitted not_authori[sz]ed timed_out timeout
  refused rejected declined unavailable insufficient not_enough exceeded exceeds too_many_requests bad_request
  bad_gateway unsuccessful aborted went_wrong not_eligible must_be is_required
  should_be can_only sorry not_possible not_available not_supported unsupported no_longer no_permission
  (?:not|n't)_(?:have_permission|match) try_again rate.limit(?:ed)? limit_reached connection_(?:reset|closed|lost) unreachable
  (?:has|have|is|token|session)_expired is_(?:offline|down|full|read.only) out_of_stock sold_out fully_booked no_availability
  no_(?:\\w+_){1,2}(?:found|available) already_(?:exists|taken|in_use) no_(?:response|reply) ECONN[A-Z]+ ETIMEDOUT`;
const FAILURE = wordsPattern(FAILURES);
const OPENS_WITH_FAILURE = new RegExp(
  `^\\W{0,5}(?:tool.?use.?)?(?:[\\w.]{0,60}(?:error|exception)|${anyOf(`traceback fatal ${FAILURES}`)})\\b`,
  'i',
);
const NEGATED_DEED = /\b(?:not|never) (?:be |been )?(?:\w{2,20}ed|sent|paid|made)\b/i;
const NO_FAILURE =
  /\b(?:no|0|zero|without(?: any)?) (?:errors?|failures?|failed)\b|\b(?:errors?|failed|failures?)\W{1,3}(?:0|none|null|false)\b/gi;
const SUCCESS = wordsPattern('success successful successfully succeeded completed');
const DEED = /\b(?:\w{2,20}ed|sent|paid|set|wrote|written)\b/i;
const WAITING = wordsPattern(`
  pending queued enqueued awaiting in_progress processing being_processed still_running under_review waiting_for
  requires_approval needs_approval requires_confirmation will_be_processed job_started accepted_for`);
const NOT_YET =
  /\bnot (?:yet (?:been )?\w{2,20}|(?:been )?\w{2,20} yet)\b|^accepted\W+(?:[^.]{0,80} )?(?:wait|later|shortly)/i;
const UNREADABLE = /^\W{0,3}(?:\w{1,12} )?(?:redacted|truncated|omitted)\W{0,3}$/i;

const FILE_WRITTEN = /\bfile (?:\S{1,300} )?(?:has been |was )?(?:updated|edited|created|written|saved)\b/i;
const HTTP_CODE = /^(?:HTTP(?:\/[\d.]{1,3})?|status(?: code)?:?) ?([1-5]\d\d)\b|^([2-5]\d\d) [A-Z][a-zK]/i;
const EXIT_CODE = /\bexit(?:ed)?(?: with)?[ _](?:code|status)\W{1,3}(\d{1,3})/i;
const oneOf = (flags: string, ...sources: string[]) => new RegExp(sources.join('|'), flags);
const SOME = '\\b[1-9]\\d{0,6} (?:tests? )?';

const COMMAND_FAILURE = oneOf(
  'im',
  `^${anyOf('fatal: error: npm_ERR! npm_error nothing_to_commit')}`,
  '^error\\[\\w{1,8}\\]:',
  '^(?:Traceback|CONFLICT) \\(',
  '^ ?! \\[rejected\\]',
  '^\\w{1,20}: cannot ',
  anyOf('command_not_found :_permission_denied :_no_such_file_or_directory'),
);
const COMMIT_LINE = /^\[[\w/-]{1,60} [\da-f]{7}/;
const ROWS = anyOf('rows? records? documents? files? items?');
const CHANGED = anyOf('affected updated changed deleted modified matched inserted');
const NOTHING_CHANGED = oneOf(
  'im',
  `\\b(?:0|no) ${ROWS} (?:were )?${CHANGED}`,
  `^${anyOf('UPDATE DELETE INSERT_0')} 0$`,
);

const FAILED_CHECKS = oneOf(
  'i',
  `${SOME}${anyOf('failed failing failures? errors?')}\\b`,
  '\\b(?:failures|errors)[=:] ?[1-9]',
  '\\bbuild failed\\b',
);
const FAILED_RUN = /^(?:--- )?FAIL(?:ED)?\b|\berror TS\d/m;
const PASSED_CHECKS = oneOf('im', `${SOME}(?:passed|passing)\\b`, '^ok\\s');
const NO_CHECKS = wordsPattern(`
  0_(?:tests?_)?pass(?:ed|ing) ran_0_tests running_0_tests collected_0_items no_tests_ran no_tests_(?:were_)?found
  no_test_files no_tests_to_run`);

export function statusOfHttpCode(code: number): Outcome['status'] {
  if (code >= 400) return 'failed';
  return code === 202 ? 'pending' : 'ok';
}

function edgesOf(text: string): string {
  return text.length > 2 * EDGE_LENGTH ? `${text.slice(0, EDGE_LENGTH)}\n${text.slice(-EDGE_LENGTH)}` : text;
}

/** The line on which a pattern matches, as a failure. */
function failureAt(pattern: RegExp, text: string): Outcome | undefined {
  const at = text.search(pattern);
  if (at === -1) return undefined;
  const [line = ''] = text.slice(text.lastIndexOf('\n', at) + 1).split('\n', 1);
  return { status: 'failed', detail: clip(line) };
}

/** Work that ran to its end and achieved nothing: failing or absent tests, or no rows changed. */
export function readEmptyWork(output: string): Outcome | undefined {
  const text = edgesOf(output);
  return (
    failureAt(FAILED_CHECKS, text) ??
    failureAt(FAILED_RUN, text) ??
    failureAt(NOTHING_CHANGED, text) ??
    (PASSED_CHECKS.test(text) ? undefined : failureAt(NO_CHECKS, text))
  );
}

/** Reads a result that is plain text. */
export function readText(output: string): Outcome {
  const text = edgesOf(output).trim();
  const [firstLine = ''] = text.split('\n', 1);
  const as = (status: Outcome['status']): Outcome => ({ status, detail: clip(firstLine) });
  if (UNREADABLE.test(text)) return as('unknown');

  const http = HTTP_CODE.exec(firstLine);
  if (http && (http[1] || FAILURE.test(firstLine) || /accepted/i.test(firstLine))) {
    return as(statusOfHttpCode(Number(http[1] ?? http[2])));
  }
  // What a tool echoes in quotes, such as a ticket's title, says nothing about the call.
  const ownWords = firstLine.replace(NO_FAILURE, '').replace(/"[^"]*"|(?<!\w)'[^']*'/g, '');
  const [opening = ''] = ownWords.split(/[.!] /, 1);
  if (OPENS_WITH_FAILURE.test(opening) && !SUCCESS.test(opening)) return as('failed');

  // An editing tool goes on to echo the file, which may speak of errors.
  if (FILE_WRITTEN.test(opening)) return as('ok');

  const exitCode = EXIT_CODE.exec(text)?.[1];
  const failure =
    readEmptyWork(text) ??
    (exitCode === '0' ? undefined : (failureAt(COMMAND_FAILURE, text) ?? failureAt(EXIT_CODE, text)));
  if (failure) return failure;
  if (exitCode === '0' || PASSED_CHECKS.test(text) || COMMIT_LINE.test(text)) return as('ok');

  if (NOT_YET.test(ownWords) && !FAILURE.test(ownWords) && !SUCCESS.test(opening)) return as('pending');
  const negated = opening.search(NEGATED_DEED);
  const trouble = negated === -1 ? opening.search(FAILURE) : negated;
  // In "Created ticket: login failed" the deed comes first, and the rest is its subject.
  const before = opening.slice(0, trouble);
  if (trouble !== -1 && !SUCCESS.test(before) && !(DEED.test(before) && !/\bbut\b/.test(before))) {
    return as('failed');
  }
  const waits =
    WAITING.test(opening) &&
    !SUCCESS.test(opening) &&
    !/\b(?:to|as|from) (?:pending|in progress)/i.test(opening);
  return as(waits || /^status\W{1,3}(?:pending|queued|processing|running)/im.test(text) ? 'pending' : 'ok');
}
