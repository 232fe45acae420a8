// The two proofs for CL-HSM.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fromText, importPublicKey } from 'blindsum';
import * as elgamal from 'blindsum/elgamal';
import { encryptWithOpening, findInvalid, prove, verify } from 'blindsum/proofs';
import { describe, expect, it } from 'vitest';
import { framed } from '../../dist/core/framing.js';
import { tinyKeys } from '../support/cl.js';
import { compose, easyGenerator, fromForms, identityOf, lift, power } from '../support/forms.js';
import { fails, flipped, range } from '../support/helpers.js';
import { readFrozen } from '../support/keys.js';
import { encode, fromBigEndian, ORDER, times, toBigEndian } from '../support/oracle.js';

const M = -(3n ** 150n);

describe.each([{}, { compact: true, k: 2 }])('with %o', async (options) => {
  // At this size a challenge has 80 bits.
  const { publicKey, secretKey } = await tinyKeys({ ...options, bits: 1280 });
  const { ciphertext, opening } = await encryptWithOpening(publicKey, M);
  const point = encode(times(M));
  const statements = [
    { type: 'plaintext', publicKey, ciphertext, context: 'bid 7' },
    { type: 'discrete-log', publicKey, ciphertext, point, context: 'bid 7' },
  ];
  const proofs = await Promise.all(statements.map((statement) => prove(statement, opening)));

  it('a true statement is proved, in any form of its parts', async () => {
    expect(await secretKey.decrypt(ciphertext)).toBe(M);
    await verify({ ...statements[0], ciphertext: publicKey.compress(ciphertext) }, proofs[0]);
    await verify({ ...statements[1], point: encode(times(M), false) }, proofs[1]);
  });

  it('every field matters, and a batch names its bad items', async () => {
    const { publicKey: sibling } = await tinyKeys({
      bits: undefined,
      parameters: publicKey.parameters,
    });
    const [plain, logarithm] = statements.map((statement, i) => ({ statement, proof: proofs[i] }));
    const changed = ({ statement, proof }, change) => ({
      statement: { ...statement, ...change },
      proof,
    });
    const uBytes = 32 * (options.k ?? 1);
    const items = [
      plain,
      logarithm,
      changed(plain, { context: 'bid 8' }),
      changed(plain, { ciphertext: publicKey.addPlain(ciphertext, 1) }),
      changed(logarithm, { point: encode(times(-M)) }),
      {
        ...plain,
        proof: Uint8Array.of(...plain.proof.subarray(0, 15), ...logarithm.proof.subarray(15)),
      },
      ...[15, 30, -1].map((at) => ({ ...plain, proof: flipped(plain.proof, at) })),
      { ...plain, proof: plain.proof.slice().fill(255, 25, 25 + uBytes) },
      { ...plain, proof: plain.proof.subarray(0, -1) },
      changed(plain, {
        publicKey: sibling,
        ciphertext: sibling.fromRaw(publicKey.toRaw(ciphertext)),
      }),
    ];
    expect((await findInvalid(items)).map(({ index, code }) => [index, code])).toEqual([
      ...range(9, 2).map((index) => [index, 'INVALID_PROOF']),
      [11, 'KEY_MISMATCH'],
    ]);
  });

  it('a false or senseless statement is refused', async () => {
    await fails(prove({ ...statements[1], point: encode(times(M + 1n)) }, opening), 'OUT_OF_RANGE');
    for (const bad of [
      new Uint8Array(33),
      point.subarray(1),
      toBigEndian(5n, 33).fill(2, 0, 1),
      'text',
    ]) {
      await fails(prove({ ...statements[1], point: bad }, opening), 'INVALID_ARGUMENT');
      await fails(verify({ ...statements[1], point: bad }, proofs[1]), 'INVALID_ARGUMENT');
    }
    await fails(
      prove({ ...statements[0], type: 'range', min: 0, max: 1 }, opening),
      'OUT_OF_RANGE',
    );
    await fails(prove({ ...statements[0], type: 'set', values: [M] }, opening), 'INVALID_ARGUMENT');
  });
});

describe.each([false, true])(
  'a prover written from docs/formats/proofs.md, compact: %s',
  async (compact) => {
    const { publicKey } = await tinyKeys({ compact });
    const { parameters } = publicKey;
    const { g, h } = publicKey.components();
    const f = easyGenerator(parameters);
    const encrypt = (m, r) => [
      power(g, r),
      compose(power(f, m), power(compact ? lift(parameters, h) : h, r)),
    ];
    const { ciphertext: sample, opening } = await encryptWithOpening(publicKey, 1);

    async function proved(type, forms, m, r) {
      const ciphertext = fromForms(publicKey, ...forms);
      const more = (value) => (type === 'plaintext' ? {} : { point: encode(times(value)) });
      const model = await prove(
        { type, publicKey, ciphertext: sample, context: null, ...more(1n) },
        opening,
      );
      const [a, b] = [5n ** 100n, 7n ** 60n];
      const points = type === 'plaintext' ? [] : [m, a].map((k) => encode(times(k)));
      const fields = [
        `blindsum/1/proof/cl/${type}`,
        publicKey.toBytes(),
        'mine',
        publicKey.toRaw(ciphertext),
        fromForms(publicKey, ...encrypt(a, b)),
        ...points,
      ];
      const e = fromBigEndian(createHash('sha256').update(framed(fields)).digest().subarray(-2));
      const answers = [
        toBigEndian(e, 2),
        toBigEndian((a + e * m) % ORDER),
        toBigEndian(b + e * r, model.length - 49),
      ];
      return [
        { type, publicKey, ciphertext, context: 'mine', ...more(m) },
        Buffer.concat([model.subarray(0, 15), ...answers]),
      ];
    }

    it.each(['plaintext', 'discrete-log'])('convinces the verifier of %s', async (type) =>
      verify(...(await proved(type, encrypt(42n, 3n ** 80n), 42n, 3n ** 80n))),
    );

    it('cannot pass off the ciphertext that would give the key away', async () => {
      if (compact)
        return fails(verify(...(await proved('plaintext', [g, f], 1n, 1n))), 'INVALID_PROOF');
      const crafted = [power(f, -1n), identityOf(parameters.discriminant)];
      await fails(verify(...(await proved('plaintext', crafted, 0n, 0n))), 'INVALID_PROOF');
    });
  },
);

it('other variants, and other curves, have no proofs', async () => {
  for (const options of [{ variant: 'hsm-2k' }, { variant: 'basic' }])
    await fails(encryptWithOpening((await tinyKeys(options)).publicKey, 1), 'INVALID_ARGUMENT');
  for (const { publicKey } of [
    await tinyKeys({ q: 2n ** 127n - 1n }),
    await elgamal.generateKeys(),
  ]) {
    const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
    const statement = {
      type: 'discrete-log',
      publicKey,
      ciphertext,
      point: encode(times(1n)),
      context: null,
    };
    await fails(prove(statement, opening), 'INVALID_ARGUMENT');
  }
});

it('the frozen proofs still hold', async () => {
  const frozen = JSON.parse(
    readFileSync(new URL('../fixtures/v1/cl.json', import.meta.url), 'utf8'),
  );
  const publicKey = await importPublicKey(readFrozen('cl.128').publicKey);
  const about = { publicKey, ciphertext: fromText(frozen.ciphertext), context: 'frozen' };
  await verify({ ...about, type: 'plaintext' }, fromText(frozen.plaintextProof));
  await verify(
    { ...about, type: 'discrete-log', point: encode(times(42n)) },
    fromText(frozen.discreteLogProof),
  );
});
