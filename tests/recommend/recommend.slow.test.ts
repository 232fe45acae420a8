import { inspect, recommend } from 'blindsum';
import { generateParameters } from 'blindsum/cl';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import { ClTrustee, memoryStore, PaillierTrustee, Trustee } from 'blindsum/threshold';
import { expect, it } from 'vitest';
import { CLI, outputOf, scratchFolder } from '../support/helpers.js';
import { load } from '../support/keys.js';
import { expectWorstCaseToDecrypt, largest } from '../support/recommendation.js';

const cwd = scratchFolder();
const run = (line) => outputOf(process.execPath, [CLI, ...line.split(' ')], { cwd });

it.each([
  ['elgamal', { valueBits: 30, additions: 1023, maxTableBytes: 200_000 }],
  ['elgamal', { valueBits: 23, additions: 1023, security: 192, threshold: true, decryptions: 1 }],
  ['joye-libert', { valueBits: 575, additions: 0 }],
  ['paillier', { valueBits: 4000, additions: 3, interop: true }],
  ['paillier', { valueBits: 20_000, additions: 2n ** 64n }],
  ['goldwasser-micali', { valueBits: 169, additions: 1, operation: 'xor' }],
  ['elgamal-multiplicative', { valueBits: 4031, additions: 1, operation: 'multiply' }],
])('decrypts the worst case under %s for %o', async (scheme, needs) => {
  expect((await expectWorstCaseToDecrypt(needs)).scheme).toBe(scheme);
});

it('gives a key that proves the widest range that it promises', async () => {
  const { scheme, options } = recommend({ valueBits: 63, additions: 0, proofs: ['range'] });
  const { publicKey } = await (await load(scheme)).generateKeys(options);
  const max = largest(63);
  const { ciphertext, opening } = await encryptWithOpening(publicKey, max);
  const statement = { type: 'range', publicKey, ciphertext, min: -max, max, context: 'test' };
  await expect(verify(statement, await prove(statement, opening))).resolves.toBeUndefined();
});

it('gives the group of trustees', async () => {
  const { options } = recommend({ valueBits: 1, additions: 9, threshold: true, security: 192 });
  const trustee = await Trustee.open(memoryStore(), options);
  expect(inspect(trustee.identity).group).toBe('ffdhe8192');
});

it('gives parameters that trustees take', async () => {
  const { options } = recommend({ valueBits: 510, additions: 0, threshold: true, security: 112 });
  const parameters = await generateParameters(options);
  const trustees = await Promise.all([1, 2].map(() => ClTrustee.open(memoryStore())));
  const identities = trustees.map(({ identity }) => identity);
  const setup = { threshold: 2, trustees: identities, context: 'test', parameters };
  const deals = await Promise.all(trustees.map((one) => one.deal(setup)));
  const confirmations = await Promise.all(trustees.map((one) => one.confirm(setup, deals)));
  const [key] = await Promise.all(trustees.map((one) => one.finish(setup, deals, confirmations)));

  const { publicKey } = key;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, -largest(510));
  const proofs = [
    await prove({ type: 'plaintext', publicKey, ciphertext, context: null }, opening),
  ];
  const shares = await Promise.all(
    trustees.map((one) => one.decryptionShare(key, [ciphertext], { proofs })),
  );
  expect(await key.combine([ciphertext], shares)).toEqual([-largest(510)]);
});

it.each([
  ['paillier', '--value-bits 3000'],
  ['paillier', '--value-bits 2100 --interop'],
  ['cl', '--value-bits 300 --threshold'],
  ['bgn', '--value-bits 8 --operation inner-product'],
  ['goldwasser-micali', '--value-bits 8 --operation xor'],
  ['elgamal-multiplicative', '--value-bits 8 --operation multiply'],
])('prints a first line that keygen takes for %s, from %s', async (scheme, flags) => {
  const [first] = (await run(`recommend --additions 9 --security 112 ${flags}`)).split('\n');
  await run(`keygen --force --out k --scheme ${first}`);
  expect(JSON.parse(await run('inspect --json k.pub')).scheme).toBe(scheme);
});

it('can seal the shares of the other schemes under the identities that it advises', async () => {
  const pair = (Kind) =>
    Promise.all([0, 1].map(() => Kind.open(memoryStore(), { group: 'ffdhe8192' })));
  const setupOf = (all) => ({
    threshold: 2,
    trustees: all.map((one) => one.identity),
    context: 'test',
  });

  const holders = await pair(PaillierTrustee);
  const dealt = { ...setupOf(holders), dealer: holders[0].identity, insecure: true };
  const deal = await holders[0].deal(dealt, { bits: 512 });
  const signed = await Promise.all(holders.map((one) => one.confirm(dealt, deal)));
  expect((await holders[1].finish(dealt, deal, signed)).threshold).toBe(2);

  const trustees = await pair(ClTrustee);
  const setup = { ...setupOf(trustees), parameters: await generateParameters({ security: 112 }) };
  const deals = await Promise.all(trustees.map((one) => one.deal(setup)));
  const confirmations = await Promise.all(trustees.map((one) => one.confirm(setup, deals)));
  expect((await trustees[1].finish(setup, deals, confirmations)).threshold).toBe(2);
});
