import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.js';

// scripts/native/test.ts starts this. Any test file can be named, and then runs on the native core.
export default defineConfig((env) => ({
  test: {
    ...usual(env).test,
    include: ['tests/native/*.check.ts', 'tests/**/*.test.ts'],
    setupFiles: ['tests/support/setup.ts', 'tests/native/bridge.ts'],
    sequence: { setupFiles: 'list' },
  },
}));
