// The peer. It is measured only if `--mlflow` names its program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { delimiter, dirname, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { timeOnScreen } from './browser.mjs';
import { ask, atEnd, scratchFolder } from './saydo.mjs';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** With its default settings, in an empty folder. */
export async function startMlflow(program) {
  const [path, port] = [resolve(program), await freePort()];
  const child = spawn(path, ['server', '--host', '127.0.0.1', '--port', String(port)], {
    cwd: scratchFolder(),
    env: {
      ...process.env,
      MLFLOW_DISABLE_TELEMETRY: 'true',
      PATH: dirname(path) + delimiter + process.env.PATH,
    },
    stdio: 'ignore',
    // It starts processes of its own, which end with its group.
    detached: true,
  });
  await once(child, 'spawn');
  const ended = once(child, 'close');
  function stop() {
    if (child.exitCode === null && !child.signalCode) process.kill(-Number(child.pid), 'SIGKILL');
    return ended;
  }
  atEnd(stop);
  const url = `http://127.0.0.1:${port}`;
  while (!(await ask(`${url}/health`).catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`${program} ended with code ${child.exitCode}.`);
    await pause(500);
  }
  // Its job runners are still loading, and would take processor time from its first requests.
  await pause(30_000);
  return { url, stop, version: await ask(`${url}/version`) };
}

/** The seconds from "Create" to the saved label, and from the arrow key to the next trace. Filling in is not timed. */
export async function labelInMlflow(page, url, labels) {
  const shows = (text) => `document.querySelector('[role=dialog]')?.textContent.includes('${text}')`;
  await page.goto(`${url}/#/experiments/0/traces`);
  await page.getByText(/^tr-/).first().click({ force: true });
  await page.getByRole('button', { name: 'Show assessments' }).click();
  const times = [];
  while (times.length < labels) {
    await page.getByRole('button', { name: 'Add feedback' }).click();
    await page.getByRole('menuitem', { name: 'Human feedback' }).click();
    await page.getByPlaceholder('Enter an assessment name').fill('supported');
    const create = () => page.getByRole('button', { name: 'Create' }).click();
    const saved = await timeOnScreen(page, create, shows('Feedback (1)'));
    const next = () => page.keyboard.press('ArrowRight');
    times.push(saved + (await timeOnScreen(page, next, shows('Add custom feedback'))));
  }
  return times;
}
