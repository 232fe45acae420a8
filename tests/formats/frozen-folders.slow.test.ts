// Folders that the command line left in the middle of its work, taken up again.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { FIXTURES } from '../support/fixtures.js';

const [election, auction] = ['election', 'auction'].map((name) => {
  const line = commandLine(name);
  cpSync(join(FIXTURES, name), line.cwd, { recursive: true });
  return line;
});

it('finishes the frozen election', async () => {
  const { cwd, run, read, refuses } = election;
  expect(await run('show manifest.json')).toContain(
    'manifest: c359efce3744650ec9cb12d9c7a7c446c83f58f83b26c29c606ddba9273b4751\n',
  );
  await run('cast --box box ballot');
  await refuses('close --box box --credential organiser.key -f -o box/board.sqlite', /box's log/);
  const closed = await run('close --box box --credential organiser.key');
  const endorsement = await run('endorse --state trustee', closed);
  const entry = readdirSync(join(cwd, 'trustee')).find((name) => name.includes('endorsed'));
  await refuses(`identity --state trustee -f -o trustee/${entry}`, /entry of a store/);
  await run('decrypt --state trustee -e box/election.json - --out share', endorsement);
  expect(await run('tally - share --out record', closed)).toBe(
    'question,option,total\nGate,red,1\nGate,green,2\n',
  );
  await refuses('show record', /election verify/);
  expect(read('record')).toContain('The café');
});

it('reads the outcome of the frozen auction', async () => {
  expect(await auction.run('outcome --box box --state holder')).toBe(
    'auction,winner,price\nClock,North,7.25\n',
  );
});
