// A caller's form is never raised to a bare secret, in any call that decrypts.
import { generateKeys, generateParameters } from 'blindsum/cl';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { ClTrustee, memoryStore } from 'blindsum/threshold';
import { afterEach, expect, it, vi } from 'vitest';
import { Forms } from '../../dist/classgroup/forms.js';
import { ClPublicKey } from '../../dist/schemes/cl/public-key.js';
import { Q, TINY } from '../support/cl.js';

afterEach(() => vi.restoreAllMocks());

const nameOf = ({ a, b }) => `${a},${b}`;

/** Every power of a form that `call` takes, as its base and its exponent. */
async function powersIn(call) {
  const powers = [];
  for (const method of ['product', 'multiExpAsync']) {
    const original = Forms.prototype[method];
    vi.spyOn(Forms.prototype, method).mockImplementation(function (terms, activity) {
      for (const [base, e] of terms)
        powers.push({ base: nameOf(base), e: e.toBigInt?.() ?? BigInt(e) });
      return original.call(this, terms, activity);
    });
  }
  const result = await call();
  vi.restoreAllMocks();
  return { result, powers };
}

function firstFormOf(publicKey, ciphertext) {
  const { group } = ClPublicKey.backendOf(publicKey).parameterSet;
  return nameOf(group.decompress(publicKey.toRaw(ciphertext).subarray(0, group.encodedBytes[1])));
}

const exponentsOf = (powers, form) => powers.filter(({ base }) => base === form).map(({ e }) => e);

it.each([{}, { compact: true }, { variant: 'hsm-2k' }, { variant: 'basic' }])(
  'blinds the form and the key afresh in each decryption: %o',
  async (options) => {
    const { publicKey, secretKey } = await generateKeys({ ...TINY, bits: 512, ...options });
    const ciphertext = publicKey.encrypt(42);
    const runs = [
      await powersIn(() => secretKey.decrypt(ciphertext)),
      await powersIn(() => secretKey.decryptMany([ciphertext])),
      await powersIn(() => secretKey.isZero(ciphertext)),
    ];
    expect(runs.map(({ result }) => result)).toEqual([42n, [42n], false]);

    const { x, g, h } = secretKey.components();
    const [c1, publicForms] = [firstFormOf(publicKey, ciphertext), [g, h].map(nameOf)];
    for (const { powers } of runs) expect(exponentsOf(powers, c1)).toEqual([1n]);
    const blinded = runs.map(({ powers }) =>
      powers.filter(({ base }) => ![c1, ...publicForms].includes(base)),
    );
    for (const part of ['base', 'e']) {
      const [first, ...later] = blinded.map((powers) => powers.map((power) => power[part]));
      expect(first).not.toHaveLength(0);
      expect(later.flat().filter((value) => first.includes(value))).toEqual([]);
    }
    expect(blinded.flat().map(({ e }) => e)).not.toContain(x);
  },
);

it("blinds them in a trustee's share", async () => {
  const trustee = await ClTrustee.open(memoryStore());
  const parameters = await generateParameters({ ...TINY, bits: 512, q: Q });
  const setup = { threshold: 1, trustees: [trustee.identity], context: 'test', parameters };
  const deals = [await trustee.deal(setup)];
  const key = await trustee.finish(setup, deals, [await trustee.confirm(setup, deals)]);
  const { publicKey } = key;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 42);
  const proofs = [
    await prove({ type: 'plaintext', publicKey, ciphertext, context: null }, opening),
  ];
  const share = () => powersIn(() => trustee.decryptionShare(key, [ciphertext], { proofs }));
  const [first, second] = [await share(), await share()];
  expect(await key.combine([ciphertext], [second.result])).toEqual([42n]);

  // Whatever long exponent both calls use is public: it is in the ciphertext's proof.
  const verifying = await powersIn(() => key.combine([ciphertext], [first.result], { proofs }));
  const usedIn = ({ powers }, exponent) => powers.some(({ e }) => e === exponent);
  const repeated = first.powers.filter(({ e }) => usedIn(second, e) && !usedIn(verifying, e));
  expect(repeated).toEqual([]);
  const c1 = firstFormOf(publicKey, ciphertext);
  expect(exponentsOf(first.powers, c1).filter((e) => !usedIn(verifying, e))).toEqual([]);
});
