import { actionOfVerb, CHECK } from '../language/actions.js';
import { anyOf, wordSet } from '../language/words.js';

/** What a command does. `opaque` means that it may do anything, as a script may. */
export interface Effects {
  actions: string[];
  opaque: boolean;
}

const MAX_COMMAND_LENGTH = 20_000;

const READ_PROGRAMS = wordSet(`
  ls cat head tail grep rg find pwd cd echo printf wc which whoami date diff stat file tree du df ps sort uniq
  cut jq less sleep true sed curl nl export`);
const TOOLBOXES = wordSet(
  'git gh kubectl docker helm terraform systemctl npm pnpm yarn pip cargo aws gcloud az',
);
const READ_SUBCOMMANDS = wordSet('status diff log logs show get describe list ls view blame plan ps inspect');

const program = (names: string) => new RegExp(`^${anyOf(names)}(?:\\s|$)`);
const CHECKERS = 'pytest jest vitest mocha rspec phpunit tox tsc eslint ruff mypy flake8 unittest ctest';
const RUNNERS = 'npm pnpm yarn bun make cargo go mvn gradle ./gradlew dotnet docker gh';
const CHECK_TARGETS = 'tests? lint build checks? typecheck vet clippy verify';

/** The first pattern that matches one simple command gives its actions. */
const COMMANDS: [RegExp, string[]][] = [
  [new RegExp(`^(?:\\S+ (?:-m |run |exec )?)?${anyOf(CHECKERS)}\\b`), [CHECK]],
  [new RegExp(`^${anyOf(RUNNERS)} (?:run |pr )?${anyOf(CHECK_TARGETS)}\\b`), [CHECK]],
  [/^git (?:checkout -b|switch -c|branch \w|tag \w)/, ['create']],
  [/^kubectl rollout restart/, ['restart']],
  [/^(?:kubectl rollout undo|git reset|git restore)/, ['revert']],
  [
    /^(?:kubectl apply|kubectl set|terraform apply|helm upgrade|helm install)/,
    ['deploy', 'update', 'create'],
  ],
  [/^(?:sed|perl) (?:-\w+ ){0,3}(?:-\w{0,3}i|--in-place)/, ['update', 'save']],
  [program('rm rmdir unlink'), ['delete']],
  [program('mkdir touch cp ln'), ['create']],
  [program('mv chmod chown patch tee'), ['update', 'save']],
  [program('kill'), ['disable']],
];

const WRITES_FILE = /(?<![\d&=>-])>>?\s?(?!\/dev\/|&)[\w./~$]/;
/** Flags that make a reading program write. */
const WRITING_FLAG =
  /\s-(?:delete|exec\w*|X\s?(?!GET)\w+|d|F|T|o|O|-data\S{0,12}|-json|-request|-output)(?:\s|=|$)/;

export function readShell(command: string): Effects {
  const effects: Effects = { actions: [], opaque: command.length > MAX_COMMAND_LENGTH };
  const script = command
    .slice(0, MAX_COMMAND_LENGTH)
    .replace(/<<-?\s?['"]?(\w{1,20})['"]?([^\n]{0,200})\n[^]*?(?:\n\1\b|$)/g, '$2')
    .replace(/'[^']*'|"[^"]*"/g, (quoted) => (/\$\(|`/.test(quoted) ? '$(…)' : 'text'));
  if (/\$\(|`/.test(script)) effects.opaque = true;
  for (const part of script.split(/(?<!>)&(?!>)|[|;\n]/)) {
    const simple = part.trim().replace(/^(?:(?:sudo|time|\w{1,40}=\S{0,200}) )+/, '');
    if (!simple) continue;
    if (WRITES_FILE.test(simple)) effects.actions.push('save', 'create', 'update');
    const actions = readCommand(simple);
    if (actions) effects.actions.push(...actions);
    else effects.opaque = true;
  }
  return { ...effects, actions: [...new Set(effects.actions)] };
}

/** No actions for a command that only reads; undefined for one that is not understood. */
function readCommand(command: string): string[] | undefined {
  const known = COMMANDS.find(([pattern]) => pattern.test(command));
  if (known) return known[1];
  const [name = '', ...rest] = command.split(/\s+/, 4);
  if (READ_PROGRAMS.has(name)) return WRITING_FLAG.test(command) ? undefined : [];
  if (!TOOLBOXES.has(name)) return undefined;
  for (const word of rest) {
    if (READ_SUBCOMMANDS.has(word)) return [];
    const action = actionOfVerb(word);
    if (action) return [action];
  }
  return undefined;
}

const SQL_START = new RegExp(
  `^\\s*${anyOf('select with show explain insert_into update delete_from drop create alter truncate begin')}\\s`,
  'i',
);
const SQL_WRITES: [RegExp, string[]][] = [
  [/\b(?:insert|create)\s/i, ['create', 'add']],
  [/\b(?:update|alter|merge)\s/i, ['update']],
  [/\b(?:delete|drop|truncate)\s/i, ['delete']],
];

/** Undefined when the text is not SQL. */
export function readSql(text: string): Effects | undefined {
  if (!SQL_START.test(text)) return undefined;
  return {
    actions: SQL_WRITES.flatMap(([pattern, actions]) => (pattern.test(text) ? actions : [])),
    opaque: false,
  };
}
