import { it } from 'vitest';
import { checkConstantTime } from '../support/constant-time.js';
import { scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();

// It runs in a Node of its own. The statement stays the same, so most of the witnesses are false.
async function proofCalls(tracing, _, paillier, { loadRings }, { system }, { Activity }) {
  const over = tracing((await loadRings()).engine);
  const weak = { insecure: true };
  const { secretKey } = await paillier.generateKeys({ bits: 256, ...weak });
  const { n } = secretKey.components();
  for (const key of [
    secretKey.publicKey,
    await paillier.importPublicKey({ n, g: 5n, s: 2 }, weak),
  ]) {
    const { min, max } = key.plaintextRange;
    const about = { keys: [key], ciphertexts: [key.toRaw(key.encrypt(0))], context: '' };
    const prove = (type, numbers, plaintext) => {
      const randomness = new Uint8Array(32).fill(Number(plaintext & 255n));
      return Activity.run({}, (activity) =>
        system.prove({ ...about, type, numbers }, [{ plaintext, randomness }], activity),
      );
    };
    const values = [min, -1n, 0n, max];
    await over('short against long', [[0n], [0n, 1n]], (set) => prove('set', set, 0n));
    await over(`set ${max}`, values, (m) => prove('set', values, m));
    await over(`plaintext ${max}`, values, (m) => prove('plaintext', [], m));
  }
}

it('a Paillier proof leaves one trace, whatever the plaintext, its branch and the mask', () => {
  const imports = [
    'schemes/paillier/index',
    'bignum/module',
    'proofs/paillier/system',
    'runtime/activity',
  ];
  return checkConstantTime('residue-rings.simd', folder, [proofCalls, '', imports, 4]);
});
