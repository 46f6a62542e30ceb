// Installs the package as users do, outside the checkout, and runs the whole loop there. It needs the npm
// registry, so it is not part of `npm test`.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';

const checkout = resolve(import.meta.dirname, '../..');
// A dot in the path, as under npx, once made static files answer 404.
const scratch = fs.mkdtempSync(join(tmpdir(), '.saydo-install-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|DATABASE_URL$|SAYDO_)/.test(name),
  ),
);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const SOURCES = {
  'a tarball'() {
    const [{ filename }] = JSON.parse(run(checkout, 'npm', 'pack', '--json', '--pack-destination', scratch));
    return join(scratch, filename);
  },
  'a git URL'() {
    const clone = join(scratch, 'clone');
    fs.cpSync(checkout, clone, {
      recursive: true,
      filter: (path) => !/^\/(node_modules|dist|\.git|\.saydo)$/.test(path.slice(checkout.length)),
    });
    const git = (...args) =>
      run(clone, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'Copy');
    return `git+file://${clone}`;
  },
};

const PROGRAM = `
import { check, createHandle, type CheckResult } from 'saydo';
const result: CheckResult = check({ events: [], draft: 'Your refund is complete.' });
// @ts-expect-error The types are real: there is no such verdict.
if (result.verdict === 'fine') throw new Error();
const handle = createHandle({ delegation_id: 'd', call_id: 'c', request: {}, response: {} });
export default [result.verdict, handle.type].join();
`;

for (const [name, make] of Object.entries(SOURCES)) {
  await test(`from ${name}`, async (t) => {
    const home = fs.mkdtempSync(join(scratch, 'user-'));
    fs.writeFileSync(join(home, 'package.json'), '{"type": "module"}');
    run(home, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', make());
    const bin = join(home, 'node_modules/.bin/saydo');

    fs.writeFileSync(join(home, 'program.ts'), PROGRAM);
    run(home, join(checkout, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'program.ts');
    assert.equal((await import(join(home, 'program.js'))).default, 'unsupported,handle');

    const server = spawn(bin, ['serve', '--demo', '--port', '0'], {
      cwd: home,
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const ended = once(server, 'close');
    t.after(() => server.kill() && ended);
    const [url] = /http:\S+/.exec(String((await Promise.race([once(server.stdout, 'data'), ended]))[0]));
    const page = await (await fetch(url)).text();
    assert.match(page, /Waiting for review/);
    for (const [asset] of page.matchAll(/\/assets\/[\w.]+/g))
      assert.equal((await fetch(url + asset)).status, 200, asset);

    const saydo = (...args) => JSON.parse(run(home, bin, ...args, '--json'));
    const sample = (file) => join(checkout, 'fixtures/sample', file);
    assert.ok(saydo('import', sample('traces.jsonl')).created > 0);
    const { created } = saydo('labels', 'import', sample('labels.csv'));
    assert.equal(saydo('evaluate', 'completion').labelled.n, created);
    assert.equal(saydo('detectors', 'add', sample('completion.yaml')).detector, 'completion@2');
    assert.equal(saydo('compare', 'completion@1', 'completion@2').b.labelled.n, created);
    saydo('report', 'completion@1', 'completion@2', '--out', 'report.html');
    assert.match(fs.readFileSync(join(home, 'report.html'), 'utf8'), /<svg/);
    assert.equal(saydo('backup', 'all.gz').projects, 2);
  });
}
