import { defineConfig } from 'vitest/config';

const ALL = 'tests/**/*.test.ts';
const SLOW = 'tests/**/*.slow.test.ts';
const MATRIX = 'tests/matrix/*.test.ts';

/** By `--mode`. `all` is for running files by name, whichever suite they are in. */
const SUITES: Record<string, { include: string[]; exclude?: string[]; globalSetup?: string }> = {
  test: { include: [ALL], exclude: [SLOW, MATRIX] },
  slow: { include: [SLOW] },
  all: { include: [ALL], exclude: [MATRIX] },
  matrix: { include: [MATRIX], globalSetup: 'tests/matrix/setup.ts' },
};

// Tests run the compiled package as Node itself would load it, threads and all.
export default defineConfig(({ mode }) => ({
  test: {
    ...SUITES[mode],
    setupFiles: ['tests/support/setup.ts'],
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
}));
