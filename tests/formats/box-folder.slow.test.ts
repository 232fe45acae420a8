// A box's folder of version 2 with one ballot, and the receipt and the backup that go with it.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { FIXTURES_V2 } from '../support/fixtures.js';

const { cwd, read, write, run, refuses } = commandLine('election');
cpSync(join(FIXTURES_V2, 'election-box'), cwd, { recursive: true });

it('is finished, and refused under a later version', async () => {
  await run('vote - --cast --box box --credential voter.key -o second.json', '["green"]');
  await run('close --box box --credential organiser.key');
  await run('restore backup --state trustee', 'a frozen passphrase\n');
  await run('trustee box --state trustee --receipt receipt.json', 'endorse\n');
  expect(await run('verify box --receipt receipt.json')).toMatch(/Gate,red,1\nGate,green,1\n$/);
  write('box/box.json', read('box/box.json').replace('"box":2', '"box":3'));
  await refuses('status box', /UNSUPPORTED_VERSION/);
});
