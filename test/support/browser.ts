import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterEach, beforeAll, expect } from 'vitest';
import { CHROMIUM } from './needs.js';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--disable-software-rasterizer',
];

/** One for each worker. It ends with the worker's process. */
let browser;

/** Returns a function that opens a page. A script error or a breach of the security policy fails the test. */
export function useBrowser() {
  const faults = [];
  beforeAll(async () => {
    browser ??= await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, ...options });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => message.text().includes('Content Security Policy') && faults.push(message.text()),
    );
    await page.goto(url);
    return page;
  };
}

/** Presses a key on the review page, and waits for the page that it brings. */
export async function pressAndWait(page, key) {
  const before = await page.$('#review');
  await page.keyboard.press(key);
  await page.waitForFunction((old) => !old.isConnected && !document.querySelector('.htmx-request'), before);
}

const AXE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');

export async function accessibilityFaults(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'] });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  });
}
