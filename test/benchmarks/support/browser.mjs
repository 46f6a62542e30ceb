import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { atEnd } from './saydo.mjs';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Nothing, if there is no Chromium. */
export async function openBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);
  if (!executablePath) return undefined;
  const browser = await chromium.launch({ executablePath, args: QUIET });
  atEnd(() => browser.close());
  return () => browser.newPage({ viewport: { width: 1600, height: 900 } });
}

/** By the page's own clock: from the key or click that `act` makes, to the end of the frame in which `condition` holds. */
export async function timeOnScreen(page, act, condition) {
  await page.evaluate(`void (window.timed = new Promise((resolve) => {
    const listening = new AbortController();
    const begin = ({ timeStamp }) => {
      listening.abort();
      const look = () => requestAnimationFrame(() =>
        ${condition} ? setTimeout(() => resolve(performance.now() - timeStamp)) : look());
      look();
    };
    for (const type of ['keydown', 'click']) addEventListener(type, begin, { capture: true, signal: listening.signal });
  }))`);
  await act();
  return (await page.evaluate('window.timed')) / 1000;
}
