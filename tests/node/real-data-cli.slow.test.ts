// The real ballots and bids through encrypt, sum and decrypt.
import { beforeAll, expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { describeWith, ELECTIONS, expected, readCsv, sharedPath } from '../support/needs.js';

const { run } = commandLine();
const encrypted = (file, ...options) =>
  run(['encrypt', '--key', 'k.pub', ...options, sharedPath(`data/${file}`)]);
const tally = async (box, options = '') =>
  run(`decrypt --key k.key${options}`, await run('sum --key k.pub', box));

describeWith(['../shared'], 'real data', () => {
  beforeAll(async () => {
    await run('keygen --out k');
    await run('table --bits 40 --max-bytes 4MB --out 40.table');
  });

  it.each(ELECTIONS)('gives the totals of %s', async (file) => {
    expect(await tally(await encrypted(file))).toBe(
      `${readCsv(file).header}\n${expected(file).totals}\n`,
    );
  });

  it('gives back every bid, and their sum, to the cent', async () => {
    const bids = await encrypted('ebay-bids.csv', '--columns', 'amount', '--decimals', '2');
    const amounts = readCsv('ebay-bids.csv').rows.map(([, , amount]) => amount);
    expect(await run('decrypt --key k.key --table 40.table', bids)).toBe(
      `amount\n${amounts.join('\n')}\n`,
    );
    expect((await tally(bids, ' --table 40.table')).replace('.', '')).toBe(
      `amount\n${expected('ebay-bids.csv').sumCents}\n`,
    );
  });
});
