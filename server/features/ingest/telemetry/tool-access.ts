// Which tools only read. `completion` guesses it from their names, and its rule can say otherwise.
import { isMap, isNode, parseDocument } from 'yaml';
import type { Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { DEFAULT_QUESTION, versionName } from '../../../core/names.js';
import type { Access, SeenTool, ToolList } from '../../../core/telemetry.js';
import { excerpt } from '../../../core/text.js';
import { purposeOf } from '../../../detectors/evidence/tools.js';
import { completion } from '../../../detectors/completion/index.js';
import { compileOptions, type Options, type Settings } from '../../../detectors/completion/options.js';
import { lockProject } from '../../../platform/database/projects.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import {
  addDetector,
  listLiveChanges,
  listVersions,
  ruleOf,
  makeLive,
  pickVersion,
  watchedVersion,
} from '../../detection/index.js';
import { selectTools } from '../queries/traces.js';

const INTERACTIONS_SEARCHED = 5000;
const TOOLS_LISTED = 300;

function optionsOf(version: Version): Options | undefined {
  const rule = ruleOf(version);
  return rule?.kind.kind === completion.kind ? (rule.options as Options) : undefined;
}

function accessOf(name: string, settings?: Settings): Access {
  return purposeOf({ type: 'tool_call', id: '', name }, settings).lookup ? 'read' : 'write';
}

/** The tools of the latest interactions, as the live version of `completion` classifies them. */
export async function listTools(scope: Scope): Promise<ToolList> {
  const version = watchedVersion(await listVersions(scope));
  const options = optionsOf(version);
  const compiled = compileOptions(options ?? {});
  const seen = await selectTools(scope.db, scope.project.id, INTERACTIONS_SEARCHED, TOOLS_LISTED);
  // A tool that stays a write even when it is listed as a read must be listed under an action in the rule.
  const allRead = compileOptions({
    actions: options?.actions,
    tools: { read: seen.map(({ name }) => name) },
  });
  const tools = seen.map(({ name, conversations }): SeenTool => {
    const fixed = !options || !name.trim() || accessOf(name, allRead) === 'write';
    return { name, conversations, guess: accessOf(name), access: accessOf(name, compiled), fixed };
  });
  const change = version.live ? (await listLiveChanges(scope, version.name)).at(-1) : undefined;
  const before = versionName({ ...version, number: change?.previous ?? version.number - 1 });
  return { version: versionName(version), before, live: version.live, tools };
}

/**
 * Adds the corrections to the live version's rule, as a new live version. A newer experiment gets a successor with them
 * too, so that it neither goes live nor loses its place as the newest. Returns undefined if the rule agrees already.
 */
export function correctTools(scope: Scope, wanted: [string, Access][]): Promise<Version | undefined> {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    const versions = await listVersions(inner);
    const [base, newest] = [watchedVersion(versions), pickVersion(versions, DEFAULT_QUESTION)];
    const source = corrected(base, wanted);
    if (source === base.source) return undefined;
    const { version } = await addDetector(inner, source);
    if (base.live) await makeLive(inner, version);
    if (newest !== base) await addDetector(inner, corrected(newest, wanted));
    return version;
  });
}

/** The version's rule file with the corrections. */
function corrected(version: Version, wanted: [string, Access][]): string {
  const [options, source] = [optionsOf(version), version.source ?? ''];
  if (!options) throw new InputError(`${versionName(version)} is not a rule of the kind "completion".`);
  const settings = compileOptions(options);
  const changes = wanted.filter(([name, access]) => accessOf(name, settings) !== access);
  if (!changes.length) return source;

  const lists = { read: options.tools?.read ?? [], write: options.tools?.write ?? [] };
  for (const [name, access] of changes) {
    for (const list of ['read', 'write'] as const) {
      lists[list] = lists[list].filter((listed) => listed.toLowerCase() !== name.toLowerCase());
    }
    // Going back to the guess needs no entry.
    const now = () => accessOf(name, compileOptions({ actions: options.actions, tools: lists }));
    if (now() !== access) lists[access].push(name);
    if (now() !== access) {
      throw new InputError(
        `${versionName(version)} lists "${excerpt(name, 80)}" under an action, so it is a write. Edit the rule to change that.`,
      );
    }
  }
  return withLists(source, options, lists);
}

/** The rule file with these lists. Its comments and all else stay as they were written. */
function withLists(source: string, options: Options, lists: Record<Access, string[]>): string {
  const document = parseDocument(source);
  for (const path of [['options'], ['options', 'tools']]) {
    if (!isMap(document.getIn(path)))
      document.setIn(path, document.createNode(path.length === 1 ? options : {}));
  }
  for (const list of ['read', 'write'] as const) {
    const [path, names] = [['options', 'tools', list], lists[list]];
    if (names.join('\n') === (options.tools?.[list] ?? []).join('\n')) continue;
    const old: unknown = document.getIn(path);
    const comments = isNode(old) ? { comment: old.comment, commentBefore: old.commentBefore } : {};
    if (names.length) document.setIn(path, Object.assign(document.createNode(names), comments));
    else document.deleteIn(path);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
