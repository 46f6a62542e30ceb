import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  test: {
    include: [`test/**/*.${mode}.ts`],
    globalSetup: 'test/support/global-setup.ts',
    // Loading the server takes longer than most test files run, so a worker does it once.
    isolate: false,
    // Optimising the embedded engine's WebAssembly costs more than it saves in queries this small.
    execArgv: ['--liftoff-only'],
    setupFiles: 'test/support/each-file.ts',
    // Tests wait much for other processes, so two are quicker than one on the smallest machines too.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The test provider warns that it is not set up for production.
    onConsoleLog: (text) => !text.includes('oidc-provider WARNING'),
    expect: { poll: { timeout: 30_000 } },
  },
}));
