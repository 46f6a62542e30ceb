// A state can come back: completed, failed, and completed again. The third receipt equals the first, and so does
// each row of an old file that is imported again. Only the file as a whole can tell these apart.
import type { ReceiptEvent } from '../../../core/receipt.js';
import { count } from '../../../core/text.js';
import { isDateAlone } from '../../../core/time.js';
import type { Scope } from '../../../platform/database/scope.js';
import { selectRelatedReceipts, type NewReceipt } from '../queries/receipts.js';

/** A receipt that has come back is stored again, with a number after its hash. */
function splitHash(hash: string): [first: string, number: number] {
  const [first = '', number = '1'] = hash.split('#');
  return [first, Number(number)];
}

function subjectOf({ action, entity, at }: ReceiptEvent): string {
  return JSON.stringify([action.toLowerCase(), entity.normalize(), at]);
}

/** Of these stored receipts, those that a later one has replaced, each with the hashes of its action's receipts. */
async function findReplaced({ db, project }: Scope, rows: NewReceipt[]) {
  const related = await selectRelatedReceipts(
    db,
    project.id,
    rows.map(({ hash }) => hash),
  );
  return rows.flatMap((row) => {
    const stored = related.get(row.hash) ?? [];
    // Its conversation may have shown more to mask in it, as in the others.
    const own = stored.find(({ hash }) => hash === row.hash)?.event ?? row.event;
    const [subject, { id }] = [subjectOf(own), own];
    const history = stored
      .filter(({ event }) => (event.id ?? id) === (id ?? event.id) && subjectOf(event) === subject)
      .map(({ hash }) => splitHash(hash));
    return history.length && history.at(-1)?.[0] !== row.hash ? [{ row, history }] : [];
  });
}

/** Finds the receipts of one file that bring back an earlier state. */
export class ReturningReceipts {
  #rows = 0;
  #hasNews = false;
  #left = 0;
  /** By hash, the rows that repeat a replaced receipt. */
  readonly #repeats = new Map<string, NewReceipt>();
  /** By subject, the hashes of the file's rows from the first such repeat on. */
  readonly #sequences = new Map<string, string[]>();

  /** Call it when a batch has been stored. `fresh` has the hashes that were new. */
  async note(scope: Scope, rows: NewReceipt[], fresh: Set<string>): Promise<void> {
    this.#rows += rows.length;
    this.#hasNews ||= fresh.size > 0;
    const unseen = new Set(fresh);
    // A time of day orders a receipt by itself.
    const repeats = rows.filter(
      ({ hash, event: { at } }) => !unseen.delete(hash) && (!at || isDateAlone(at)),
    );
    for (const { row } of await findReplaced(scope, repeats)) {
      this.#repeats.set(row.hash, row);
      const subject = subjectOf(row.event);
      this.#sequences.set(subject, this.#sequences.get(subject) ?? []);
    }
    for (const { hash, event } of rows) this.#sequences.get(subjectOf(event))?.push(hash);
  }

  any(): boolean {
    return this.#repeats.size > 0;
  }

  /**
   * At the end of the file, takes some repeats and returns those to store again: each is the file's last word on
   * its action, and either came alone or in a file that holds something new.
   */
  async take(scope: Scope, most: number): Promise<NewReceipt[]> {
    const rows: NewReceipt[] = [];
    for (const [hash, row] of this.#repeats) {
      this.#repeats.delete(hash);
      if (rows.push(row) === most) break;
    }
    return (await findReplaced(scope, rows)).flatMap(({ row, history }) => {
      const hashes = new Set(history.map(([first]) => first));
      const sent = (this.#sequences.get(subjectOf(row.event)) ?? []).filter((hash) => hashes.has(hash));
      if (sent.at(-1) !== row.hash) return [];
      const timesSent = sent.filter((hash, at) => hash === row.hash && sent[at - 1] !== hash).length;
      const timesStored = history.findLast(([first]) => first === row.hash)?.[1] ?? 1;
      if (this.#rows === 1 || this.#hasNews || timesSent > timesStored)
        return { ...row, hash: `${row.hash}#${timesStored + 1}` };
      this.#left++;
      return [];
    });
  }

  warning(): string | false {
    return (
      this.#left > 0 &&
      `${count(this.#left, 'receipt repeats', 'receipts repeat')} a state that was replaced later. The file holds nothing new, so the later state still applies. To go back to a state, send its receipt alone.`
    );
  }
}
