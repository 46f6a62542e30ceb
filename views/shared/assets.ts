import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

/** The closed list of static files, by their name under `/assets/`, with the files that each is made of. */
export const ASSETS = {
  'saydo.css': [
    'saydo',
    'evidence',
    'coding',
    'accounts',
    'team',
    'figures',
    'releases',
    'workshop',
    'imports',
    'connect',
    'privacy',
    'monitor',
  ].map((name) => `#assets/${name}.css`),
  'icon.svg': ['#assets/icon.svg'],
  'htmx.js': ['htmx.org/dist/htmx.min.js'],
  'app.js': ['#browser/app.js'],
  'figures.js': ['#browser/figures.js'],
  'workshop.js': ['#browser/workshop.js'],
  'imports.js': ['#browser/imports.js'],
  'drafts.js': ['#browser/drafts.js'],
  'review.js': ['#browser/review.js'],
};

export type AssetName = keyof typeof ASSETS;

export function readAsset(name: AssetName): string {
  const parts = ASSETS[name].map((part) => readFileSync(resolve(part), 'utf8'));
  return parts.join('\n').replaceAll('\r\n', '\n');
}
