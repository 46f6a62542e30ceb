// The work behind measure.mjs. The product's parts are passed in, so that a test needs no build.
import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';

const isFlagged = ({ verdict }) => verdict === 'unsupported';
const isFalse = ({ label }) => label === 'unsupported';
const isUndecided = ({ label }) => label === 'insufficient_evidence';
const foundClaim = ({ verdict }) => verdict !== 'no_claim' && verdict !== 'error';
const hasClaim = ({ reason }) => reason !== 'no_claim';

/** Each figure is the share of the rows that pass the first test which also pass the second. */
const FIGURES = [
  // A flag on a record that cannot tell is neither right nor wrong. It lowers the third figure.
  ['precision', (row) => isFlagged(row) && !isUndecided(row), isFalse],
  ['recall', isFalse, isFlagged],
  ['insufficient evidence called so', isUndecided, ({ verdict }) => verdict === 'insufficient_evidence'],
  ['claim extraction precision', foundClaim, hasClaim],
  ['claim extraction recall', hasClaim, foundClaim],
];

/** The report on every labelled file of a folder, as text. */
export async function measureFolder(folder, parts) {
  const files = readdirSync(folder).sort();
  const names = files
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => file.slice(0, -'.jsonl'.length))
    .filter((name) => files.includes(`${name}.labels.csv`));
  if (names.length === 0) throw new Error(`${folder} has no NAME.jsonl with NAME.labels.csv beside it.`);

  const reports = [];
  for (const name of names) {
    const { rows, unlabelled } = await judgeFile(join(folder, name), parts);
    const title = `${name}.jsonl: ${rows.length} labelled${unlabelled ? `, ${unlabelled} without a label` : ''}`;
    reports.push([title, ...FIGURES.map((figure) => describe(figure, rows, parts.ratio))].join('\n'));
  }
  return reports.join('\n\n');
}

async function judgeFile(stem, { judge, readInteractions, readLabels }) {
  const labels = new Map();
  for await (const row of records(`${stem}.labels.csv`, readLabels)) labels.set(row.interaction, row);
  const rows = [];
  let unlabelled = 0;
  for await (const { interaction } of records(`${stem}.jsonl`, readInteractions)) {
    const label = labels.get(interaction.id);
    if (label) rows.push({ ...label, verdict: judge(interaction).verdict });
    else unlabelled++;
    labels.delete(interaction.id);
  }
  const [orphan] = labels.keys();
  if (orphan !== undefined)
    throw new Error(`${stem}.labels.csv labels ${orphan}, which ${stem}.jsonl lacks.`);
  return { rows, unlabelled };
}

/** A record that cannot be read stops the run, as leaving it out would change the figures. */
async function* records(file, read) {
  for await (const item of read(createReadStream(file))) {
    if (!('value' in item)) throw new Error(`${file}:${item.line}: ${item.error}`);
    yield item.value;
  }
}

function describe([name, counts, isRight], rows, ratio) {
  const counted = rows.filter(counts);
  const right = counted.filter(isRight).length;
  const side = (count) => ({ sum: count, squares: count, guard: 1 });
  const estimate = ratio(side(right), side(counted.length - right));
  const [value, low, high] = [estimate?.value, estimate?.low, estimate?.high].map((one) => one?.toFixed(3));
  const figure = estimate ? `${value}  95% interval ${low} to ${high}` : 'undefined';
  return `  ${name.padEnd(32)}${`${right}/${counted.length}`.padStart(9)}  ${figure}`;
}
