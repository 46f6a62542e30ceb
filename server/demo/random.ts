const CHOICE = /\{([^{}]*\|[^{}]*)\}/;

/** Seeded randomness (mulberry32), so that the demo is the same on every machine. */
export class Random {
  private readonly decks = new Map<string, number[]>();

  constructor(private state: number) {}

  /** From `low` to `high`, both included. */
  int(low: number, high: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return low + Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * (high - low + 1));
  }

  chance(percent: number): boolean {
    return this.int(1, 100) <= percent;
  }

  hex(length: number): string {
    return Array.from({ length }, () => this.int(0, 15).toString(16)).join('');
  }

  /** Deals like a deck of cards: no item comes up again until all the others have. */
  pick<T>(items: readonly T[]): T {
    const key = JSON.stringify(items).replace(/\d+/g, '');
    const left = this.decks.get(key);
    const deck = left?.length ? left : items.map((_, index) => index);
    this.decks.set(key, deck);
    const [index = 0] = deck.splice(this.int(0, deck.length - 1), 1);
    const item = items[index];
    if (item === undefined) throw new Error('there is nothing to pick from');
    return item;
  }

  /** Picks one wording, and one side of each `{this|that}` in it. Choices may nest. */
  phrase(wordings: string | readonly string[]): string {
    let text = typeof wordings === 'string' ? wordings : this.pick(wordings);
    while (CHOICE.test(text)) text = text.replace(CHOICE, (_, sides: string) => this.pick(sides.split('|')));
    return text.trim();
  }
}
