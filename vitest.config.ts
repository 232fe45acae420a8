import { defineConfig } from 'vitest/config';

const SLOW_SUITES = ['large', 'matrix'];

// Tests run the compiled package as Node itself would load it, threads and all.
export default defineConfig(({ mode }) => {
  const suite = SLOW_SUITES.includes(mode) ? mode : process.env.BLINDSUM_SUITE;
  return {
    test: {
      include: [`tests/${suite ?? `!(${SLOW_SUITES.join('|')})/**`}/*.test.ts`],
      globalSetup: suite === 'matrix' ? ['tests/matrix/setup.ts'] : [],
      setupFiles: ['tests/support/setup.ts'],
      server: { deps: { external: [/\/dist\//] } },
      testTimeout: 180_000,
      hookTimeout: 180_000,
      maxWorkers: 2,
    },
  };
});
