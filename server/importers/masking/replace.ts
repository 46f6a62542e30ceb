import { TOKEN } from '../../core/mask-token.js';

const TOKENS = new RegExp(`(${TOKEN})`);

/** Splits a text so that the pieces at odd positions are its tokens. */
export function splitTokens(text: string): string[] {
  return text.includes('_') ? text.split(TOKENS) : [text];
}

export function tokensIn(text: string): string[] {
  return splitTokens(text).filter((_, at) => at % 2);
}

/** Changes what stands between the tokens of a text. A token is never looked into, so masking can be repeated. */
export function betweenTokens(text: string, change: (plain: string) => string): string {
  const pieces = splitTokens(text);
  if (pieces.length === 1) return change(text);
  return pieces.map((piece, at) => (at % 2 || piece === '' ? piece : change(piece))).join('');
}

/** Replaces stretches of a text, which come in order. One that overlaps an earlier one is passed over. */
export function replaceStretches<Stretch extends { start: number; end: number }>(
  text: string,
  stretches: Iterable<Stretch>,
  replace: (value: string, stretch: Stretch) => string,
): string {
  let [done, from] = ['', 0];
  for (const stretch of stretches) {
    if (stretch.start < from) continue;
    done += text.slice(from, stretch.start) + replace(text.slice(stretch.start, stretch.end), stretch);
    from = stretch.end;
  }
  return done + text.slice(from);
}
