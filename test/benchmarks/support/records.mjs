import { createWriteStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { randomInts } from '../../support/random.mjs';
import { demoCases } from '../../../dist/server/features/projects/demo-cases.js';
import { scratchFolder } from './saydo.mjs';

const RECORD_BYTES = 5000;
const COPIES = 28;

/** The demo's conversations with other long numbers, such as those of orders. */
const renumbered = (copy) =>
  JSON.parse(JSON.stringify(demoCases()).replace(/\b[1-9]\d{4,8}\b/g, (digits) => Number(digits) + copy));

/** The demo's conversations, with a longer system prompt and a lookup of a policy that bring them to 5 KB. */
function lengthened() {
  const cases = Array.from({ length: COPIES }, (_, copy) => renumbered(copy)).flat();
  const messages = cases.slice(0, 400).flatMap(({ interaction }) => interaction.events);
  const words = messages.flatMap(({ text = '' }) => text.match(/\b[a-z]+\b/g) ?? []);
  const random = randomInts(1);
  const prose = (bytes) => {
    let text = '';
    while (text.length < bytes)
      text += `${words[random(0, words.length - 1)]}${random(1, 100) <= 8 ? '. ' : ' '}`;
    return text;
  };
  return cases.map(({ interaction }) => {
    const room = RECORD_BYTES - JSON.stringify(interaction).length - 250;
    const asked = interaction.events.findIndex(({ role }) => role === 'user') + 1;
    const events = interaction.events.toSpliced(
      asked,
      0,
      { type: 'tool_call', id: 'policy', name: 'search_policy', arguments: { query: prose(20) } },
      { type: 'tool_result', call_id: 'policy', content: { text: prose(room * 0.6) } },
    );
    return {
      ...interaction,
      events: [{ type: 'message', role: 'system', text: prose(room * 0.4) }, ...events],
    };
  });
}

let distinct;

/** About 10,000 different records, or those of the JSON Lines file that `--records` names. */
export function records({ records: file }) {
  const lines = () => readFileSync(file, 'utf8').trim().split('\n');
  return (distinct ??= file ? lines().map((line) => JSON.parse(line)) : lengthened());
}

/** A file that repeats the records under the ids `${prefix}0`, `${prefix}1` and so on. */
export async function recordsFile(options, size, prefix = 'i') {
  const [all, path] = [records(options), join(scratchFolder(), 'records.jsonl')];
  await pipeline(function* () {
    for (let n = 0; n < size; n++) yield `${JSON.stringify({ ...all[n % all.length], id: prefix + n })}\n`;
  }, createWriteStream(path));
  return path;
}
