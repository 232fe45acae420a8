import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const PAGES = ['index', 'bid', 'election', 'board', 'ballot', 'playground'];
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

// On a busy machine each bundle, a worker's too, would print a report of timings at every start.
const checks = { bundlerTimings: false };

// This only names the pages: blindsum itself needs no configuration.
export default defineConfig({
  root: here('page'),
  build: { rolldownOptions: { checks, input: PAGES.map((name) => here(`page/${name}.html`)) } },
  worker: { rolldownOptions: { checks } },
});
