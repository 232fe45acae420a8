import { generateKeys } from 'blindsum/elgamal';
import { shuffle } from 'blindsum/proofs';
import { expect, it } from 'vitest';
import { checkConstantTime } from '../support/constant-time.js';
import { inFreshNode, range, scratchFolder } from '../support/helpers.js';
import { checkShuffle } from '../support/noble/shuffle.js';
import { forNoble, PROOF_HEADER_BYTES } from '../support/shuffle.js';

const folder = scratchFolder();

// The lists then have several pieces in the transcript, and the chain crosses a page.
it('holds on noble with 1,030 rows', async () => {
  const { publicKey } = await generateKeys();
  const rows = (await publicKey.encryptMany(range(1030))).map((ciphertext) => [ciphertext]);
  const input = { publicKey, rows, context: 'a test' };
  const { shuffled, proof } = await shuffle(input);
  const body = proof.subarray(PROOF_HEADER_BYTES);
  expect(() => checkShuffle(forNoble({ ...input, shuffled }), body)).not.toThrow();
});

it('gives the same bytes on every build and any number of threads', async () => {
  const run = (settings) =>
    inFreshNode(`
      import { createHash } from 'node:crypto';
      import { configure } from 'blindsum';
      import { generateKeys } from 'blindsum/elgamal';
      import { shuffle, verifyShuffle } from 'blindsum/proofs';
      crypto.getRandomValues = (array) => array.fill(7);
      configure(${JSON.stringify(settings)});
      const { publicKey } = await generateKeys();
      const rows = (await publicKey.encryptMany(Array(2100).keys())).map((one) => [one]);
      const input = { publicKey, rows, context: null };
      const { shuffled, proof } = await shuffle(input);
      await verifyShuffle({ ...input, shuffled }, proof);
      const all = Buffer.concat([...shuffled.flat(), proof]);
      console.log(JSON.stringify(createHash('sha256').update(all).digest('hex')));`);
  const reference = await run({ threads: 1 });
  expect([await run({ threads: 3 }), await run({ simd: false })]).toEqual([reference, reference]);
});

// This runs in a Node of its own, so it uses nothing from around it.
async function shuffleCalls(tracing, _, { generateKeys }, { shuffle }, { loadJointModule }) {
  const { engine, elementBytes, integerBytes } = await loadJointModule();
  const over = tracing(engine);
  // A prover's jobs overlap, so the end of a time slice would change which addresses are free.
  performance.now = () => 0;
  const { publicKey } = await generateKeys();
  // Every call draws another permutation. Few rows and many take different paths.
  for (const count of [3, 33]) {
    const rows = Array.from({ length: count }, (_, row) => [publicKey.encrypt(row)]);
    await over(`${count} rows`, [0, 1], () => shuffle({ publicKey, rows, context: null }));
  }
  const window = (digit) =>
    engine.call({
      operation: 'window_parts_vartime',
      inputs: [
        new Uint8Array(elementBytes),
        new Uint8Array(integerBytes).fill(digit, 0, 1),
        Uint8Array.of(6, 0, 0, 0),
      ],
      output: elementBytes,
      read: () => {},
    });
  await over('short against long', [0, 1], window);
}

it.each(['simd', 'scalar'])('the %s prover leaves one trace for all permutations', (build) => {
  const imports = ['schemes/elgamal/index', 'proofs/index', 'group/joint-module'];
  return checkConstantTime(`joint-secp256k1.${build}`, folder, [shuffleCalls, '', imports, 2]);
});
