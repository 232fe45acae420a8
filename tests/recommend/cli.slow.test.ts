import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recommend } from 'blindsum';
import { expect, it } from 'vitest';
import { CLI, execute, outputOf, scratchFolder } from '../support/helpers.js';

const cwd = scratchFolder();
const run = (line, input?) => outputOf(process.execPath, [CLI, ...line.split(' ')], { cwd, input });

it.each([
  ['elgamal', 33, '--decryptions 1'],
  ['joye-libert', 150, '--security 112'],
])('prints lines that make a key of %s, and its table', async (scheme, bits, flags) => {
  const printed = await run(`recommend --value-bits ${bits} --additions 1 ${flags}`);
  const [first, second] = printed.split('\n');
  expect([first.split(' ')[0], second]).toEqual([
    scheme,
    `The largest result has ${bits + 1} bits.`,
  ]);
  await run(`keygen --out ${scheme} --scheme ${first}`);
  const table = /blindsum (table .*)/.exec(printed)?.[1];
  if (table) await run(table);

  const value = 1n - 2n ** BigInt(bits);
  writeFileSync(join(cwd, 'values.csv'), `m\n${value}\n${value}\n`);
  const box = await run(`encrypt --key ${scheme}.pub values.csv`);
  const total = await run(`sum --key ${scheme}.pub`, box);
  expect(await run(`decrypt --key ${scheme}.key${table ? ' --table FILE' : ''}`, total)).toBe(
    `m\n${2n * value}\n`,
  );
});

it.each([
  [
    '--weight-bits 3 --max-table-bytes 1MB --proofs range,set --threshold',
    { weightBits: 3, maxTableBytes: 1e6, proofs: ['range', 'set'], threshold: true },
  ],
  [
    '--threshold dealer --constant-time --interop',
    { threshold: 'dealer', constantTime: true, interop: true },
  ],
])('prints JSON for %s', async (flags, needs) => {
  const printed = await run(`recommend --value-bits 20 --additions 9999 ${flags} --json`);
  expect(JSON.parse(printed)).toEqual(recommend({ valueBits: 20, additions: 9999, ...needs }));
});

it('names flags in a refusal', async () => {
  const flags = '--value-bits 5000 --additions 18446744073709551615 --threshold'.split(' ');
  expect(await execute(process.execPath, [CLI, 'recommend', ...flags])).toEqual({
    status: 1,
    stdout: '',
    stderr:
      'blindsum: LIMIT_EXCEEDED: No scheme holds a result of 5064 bits with --threshold. Lower --value-bits or --additions until it has at most 4094 bits, or set --threshold to dealer.\n',
  });
});
