import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { layout } from './layout.js';

const root = fileURLToPath(new URL('page', import.meta.url));
const pages = readdirSync(root).filter((name) => name.endsWith('.html'));

// On a busy machine each bundle, a worker's too, would print a report of timings at every start.
const checks = { bundlerTimings: false };

// This only names the pages and their layout: blindsum itself needs no configuration.
export default defineConfig({
  root,
  plugins: [layout],
  build: {
    modulePreload: { polyfill: false },
    rolldownOptions: { checks, input: pages.map((name) => join(root, name)) },
  },
  // As a module, the playground's worker loads each scheme only when it is run.
  worker: { format: 'es', rolldownOptions: { checks } },
});
