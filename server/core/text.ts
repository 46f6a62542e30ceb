/** Postgres text holds neither NUL nor half a surrogate pair, so both become U+FFFD. */
export function storable(text: string): string {
  if (!text.includes('\0') && !/[\ud800-\udfff]/.test(text)) return text;
  return text.replace(/\p{Cs}/gu, '\uFFFD').replaceAll('\0', '\uFFFD');
}

/** What a search takes each of these for. Unicode gives them no plainer form. */
// prettier-ignore
const PLAIN: Record<string, string> = {
  '‘': "'", '’': "'", ʼ: "'", '´': "'", '“': '"', '”': '"', '„': '"',
  '‐': '-', '‑': '-', '–': '-', '—': '-', '−': '-',
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ',
};

function toPlain(piece: string): string {
  const letters = piece.replace(/./g, (character) => PLAIN[character] ?? character).normalize('NFKD');
  return letters
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase();
}

/**
 * Text as a search compares it: in lower case, without accents, and with plain quotes, dashes and spaces. Revisions
 * store this form, so a change to it needs a migration.
 */
export function searchable(text: string): string {
  // In short pieces, because normalising a long run of accents takes quadratic time.
  return storable(text.toLowerCase().replace(/\P{ASCII}{1,200}/gu, toPlain));
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = text
    .slice(0, length * 20)
    .replace(/\s+/g, ' ')
    .trim();
  return storable(line.length > length ? `${line.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : line);
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  // Only a longer number is worth loading the locale's data for.
  const digits = String(n).length > 3 ? n.toLocaleString('en') : n;
  return `${digits} ${n === 1 ? noun : plural}`;
}

let collator: Intl.Collator | undefined;

/** Sorts `file-2` before `file-10`. The collator is slow to make, so it waits for its first use. */
export function byName(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

/** "Insufficient evidence" and "insufficient-evidence" both become `insufficient_evidence`. */
export function toIdentifier(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** `insufficient_evidence` becomes "Insufficient evidence". */
export function toWords(identifier: string): string {
  return identifier.charAt(0).toUpperCase() + identifier.slice(1).replaceAll('_', ' ');
}

/** Those of the given sentences that apply. */
export function sentences(...all: (string | false | null)[]): string[] {
  return all.filter((one) => typeof one === 'string');
}

// Spreadsheets run a cell that starts with one of these as a formula. A leading apostrophe stops that;
// text that already looks so guarded gets one more, which makes the guard reversible.
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

export function guardCell(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unguardCell(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

/** Shows 0% or 100% only when the share is exactly that. */
export function percent(share: number): string {
  const rounded = Math.round(share * 1000) / 10;
  return `${(share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, rounded)) : rounded).toFixed(1).replace(/^(100|0)\.0$/, '$1')}%`;
}

/** For sentences, where a decimal would suggest more certainty than a sample has. */
export function roughly(share: number): string {
  return share < 0.095 || share > 0.99 ? percent(share) : `${Math.round(share * 100)}%`;
}

/** At least two decimals, and by default all of them, because a threshold may lie between two close scores. */
export function describeScore(score: number, mostDecimals?: number): string {
  const shown = mostDecimals ? Number(score.toFixed(mostDecimals)) : score;
  return Number(shown.toFixed(2)) === shown ? shown.toFixed(2) : String(shown);
}

/** An amount in the currency of a rule's price, which Saydo does not know. Small ones keep two digits. */
export function describeCost(cost: number): string {
  const digits =
    cost < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return cost.toLocaleString('en', digits);
}
