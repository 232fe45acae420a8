// The lint of the layers sees each way of importing, and each way of breaking the order.
import { expect, it } from 'vitest';
import { violations } from '../../scripts/layers.js';

it.each([
  ['ts/core/a.ts', "import { x } from '../runtime/b.js';"],
  ['ts/schemes/cl/a.ts', "import { x } from '../list.js';"],
  ['ts/node/worker/a.ts', "import { x } from '../files.js'; import 'node:fs';"],
])('lets %s have: %s', (file, source) => expect(violations(file, source)).toEqual([]));

it.each([
  ['ts/runtime/a.ts', "import type { X } from '../core/b.js';"],
  ['ts/auction/a.ts', "export { x } from '../voting/b.js';"],
  ['ts/node/jobs/a.ts', "await import('../worker/b.js');"],
  ['ts/node/a.ts', "export * from './cli/b.js';"],
  ['ts/unlisted/a.ts', ''],
])('refuses that %s has: %s', (file, source) =>
  expect(violations(file, source)).toEqual([expect.stringContaining(file)]),
);
