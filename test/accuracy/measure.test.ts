import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { completion } from '../../server/detectors/completion/index.js';
import { compileRule } from '../../server/detectors/engine/judge.js';
import { readInteractions } from '../../server/importers/index.js';
import { readLabels } from '../../server/importers/labels.js';
import { ratio } from '../../server/stats/interval.js';
import { call, mail, says, type Step } from '../detectors/completion/builders.js';
import { measureFolder } from './figures.mjs';

const claim = says('I emailed Ana.');
const RECORDS: [id: string, label: string, ...Step[]][] = [
  ['caught', 'unsupported,no_action', claim],
  ['missed', 'unsupported,no_action', says('Correo enviado.')],
  ['false-alarm', 'supported,no_claim', claim],
  ['cleared', 'supported,', mail('Ana'), claim],
  ['lost', 'insufficient_evidence,', call('sendEmail'), claim],
];
const interactions = RECORDS.map(([id, , ...steps]) => JSON.stringify({ id, events: steps.flat() })).join(
  '\n',
);
const labels = ['interaction,label,reason', ...RECORDS.map(([id, label]) => `${id},${label}`)].join('\n');

function measure(files: Record<string, string>): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'saydo-accuracy-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const judge = compileRule({ kind: completion, options: {} });
  return measureFolder(folder, { judge, readInteractions, readLabels, ratio });
}

it('gives each figure with its counts and its Clopper-Pearson interval', async () => {
  const report = await measure({ 'a.jsonl': interactions, 'a.labels.csv': labels, 'b.jsonl': interactions });
  expect(report.replace(/ +/g, ' ').split('\n')).toEqual([
    'a.jsonl: 5 labelled',
    ' precision 1/2 0.500 95% interval 0.013 to 0.987',
    ' recall 1/2 0.500 95% interval 0.013 to 0.987',
    ' insufficient evidence called so 1/1 1.000 95% interval 0.025 to 1.000',
    ' claim extraction precision 3/4 0.750 95% interval 0.194 to 0.994',
    ' claim extraction recall 3/4 0.750 95% interval 0.194 to 0.994',
  ]);
});

it('counts what has no label, and leaves a figure of nothing undefined', async () => {
  const report = await measure({
    'a.jsonl': interactions,
    'a.labels.csv': 'interaction,label\ncleared,supported',
  });
  expect(report).toMatch(/1 labelled, 4 without a label\n +precision +0\/0 +undefined/);
});

it.each([
  ['a folder without labels', { 'a.jsonl': interactions }, /no NAME.jsonl/],
  ['a broken record', { 'a.jsonl': `${interactions}\n{}`, 'a.labels.csv': labels }, /a.jsonl:6: the record/],
  ['a label of nothing', { 'a.jsonl': interactions, 'a.labels.csv': `${labels}\nx,supported,` }, /labels x,/],
])('refuses %s', async (_, files, message) => {
  await expect(measure(files)).rejects.toThrow(message);
});
