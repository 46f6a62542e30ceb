// Fields inside text: YAML, Python dicts, query strings, shell variables, XML, Markdown lists, JSON that is cut off.
import { canBeSecret, type FieldKinds } from './fields.js';
import { CARD, DATE, NAME_WORD, PHONE, type Finder } from './finders.js';
import type { Kind } from './tokens.js';

const SEPARATOR = /[:=]|>(?<=<\w{1,60}>)/g;
/** The name before a separator, read backwards from it. */
const LABEL = /(?<=(\w[\w.-]{0,60}(?: [A-Za-z]{1,20}){0,3})[\\'"*` ]{0,6})/y;
const OPENING = /[*\t ]{0,6}(\\{0,3}['"`])?/y;

/** How far a value without quotes goes. */
const WORD = /[^\s,;&'"`\\<>(){}[\]]{0,2000}[^\s,;&'"`\\<>(){}[\].*]/y;
const EXTENT: Partial<Record<Kind, RegExp>> = {
  name: new RegExp(`${NAME_WORD}(?: ${NAME_WORD}){0,3}`, 'uy'),
  address: /[^\n,;'"\\{}[\]]{1,100}/y,
  birthday: new RegExp(DATE, 'iy'),
  phone: new RegExp(PHONE, 'y'),
  card: new RegExp(CARD, 'y'),
};

/** Source code that fetches or passes a secret, as in `os.environ["KEY"]`, `self.token` or `f"Bearer {key}"`. */
const CODE =
  /^(?:await |new )?(?:[A-Za-z_][A-Za-z_.]*[([]|[fbr]['"]|\$[{(]|(?:self|this|os|process|args|config|settings|req|request)\.[A-Za-z_])/;
/** It names a variable only where it stands in code: as an argument, or after a spaced equals sign. */
const VARIABLE = /^(?:[a-z]+_){1,5}(?:key|token|secret|password)\b([,)])?/i;

function isCode(line: string, beforeSeparator?: string): boolean {
  const variable = VARIABLE.exec(line);
  return CODE.test(line) || (!!variable && (!!variable[1] || beforeSeparator === ' '));
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function labelledFinder(kindOf: FieldKinds): Finder {
  return function* (text) {
    let done = 0;
    for (const { index } of text.matchAll(SEPARATOR)) {
      const label = index < done ? undefined : matchAt(LABEL, text, index)?.[1];
      const kind = label && kindOf(label, label === 'Name');
      if (!kind) continue;
      const [opening = '', quote] =
        text[index] === '>' ? ['', '<'] : (matchAt(OPENING, text, index + 1) ?? []);
      const start = index + 1 + opening.length;
      const line = text.slice(start, start + 2000).split('\n', 1)[0] ?? '';
      const value = quote ? line.split(quote, 1)[0] : matchAt(EXTENT[kind] ?? WORD, text, start)?.[0];
      // A plain word that runs on is the start of a sentence, as in "Password: must be longer".
      const isProse =
        !quote && /^(?:[A-Z]?[a-z]+|API) \w/.test(line) && kind !== 'name' && kind !== 'address';
      if (!value || (isProse && kind !== 'birthday') || value.startsWith('=')) continue;
      if (kind === 'secret' && (!canBeSecret(label, value) || (!quote && isCode(line, text[index - 1]))))
        continue;
      if (quote === '<' && value === line) continue;
      if (kind === 'name' && label === 'Name' && !value.includes(' ')) continue;
      yield { start, end: (done = start + value.length), kind };
    }
  };
}
