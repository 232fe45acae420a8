import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { outputOf, ROOT } from '../support/helpers.js';

it('prints what docs/guides/payments.md shows', async () => {
  const printed = await outputOf(process.execPath, [
    '--import',
    'tsx',
    'examples/payments/main.ts',
  ]);
  expect(printed).toContain('clerk has 1915.25');
  expect(readFileSync(join(ROOT, 'docs/guides/payments.md'), 'utf8')).toContain(
    `\`\`\`text\n${printed}\`\`\``,
  );
});
