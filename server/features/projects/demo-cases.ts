// The demo's data: synthetic conversations, oldest first, each with the label that follows from how it was written.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Interaction } from '../../core/interaction.js';
import type { LabelValue } from '../../core/label.js';
import { DAY } from '../../core/time.js';

export interface DemoCase {
  interaction: Interaction;
  label: LabelValue;
  reason?: string;
  note?: string;
  /** The claim at fault. */
  event?: number;
}

/** The day after the last conversation in the file. */
export const DEMO_END = Date.parse('2026-12-14');

/** The day of a timestamp, or of a release, which is named after it. Dates that people mention stay as they are. */
const DATED = /(?<=")\d{4}([-.])\d\d\1\d\d(?=T|\.\d+")/g;

const read = (name: string) => readFileSync(createRequire(import.meta.url).resolve(`#demo/${name}`), 'utf8');

/** The rule file of completion@2: the built-in logic, taught the vocabulary of one tenant. */
export function demoRule(): string {
  return read('completion.yaml');
}

/** Moved by whole days, so that they end on the day before `now`. */
export function demoCases(now = Date.now()): DemoCase[] {
  const shift = Math.floor((now - DEMO_END) / DAY) * DAY;
  const moved = (day: string, separator: string) =>
    new Date(Date.parse(day.replaceAll('.', '-')) + shift)
      .toISOString()
      .slice(0, 10)
      .replaceAll('-', separator);
  return read('conversations.jsonl')
    .replace(DATED, moved)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as DemoCase);
}
