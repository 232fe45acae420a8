import { recommend, schemes } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { exportPhePublicKey } from 'blindsum/paillier/interop';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_RING_BITS } from '../../dist/bignum/ring.js';
import { SECP256K1_ORDER } from '../../dist/schemes/cl/options.js';
import { MAX_MODULUS_BITS } from '../../dist/schemes/cl/shape.js';
import { readShape } from '../../dist/schemes/joye-libert/shape.js';
import { readDegree } from '../../dist/schemes/paillier/key.js';
import { readSize } from '../../dist/schemes/residue/size.js';
import { fails, inFreshNode } from '../support/helpers.js';
import { load } from '../support/keys.js';
import { expectWorstCaseToDecrypt, worstResult } from '../support/recommendation.js';

const one = (valueBits, more = {}) => ({ valueBits, additions: 0, ...more });
const WEAK = { security: 112 };

describe('the choice', () => {
  it.each([
    [{ valueBits: 1, additions: 1e6 }, 'elgamal', { group: 'secp256k1' }],
    [{ valueBits: 20n, additions: 10n ** 6n }, 'elgamal', { group: 'secp256k1' }],
    [{ valueBits: 44, additions: 1 }, 'joye-libert', { shape: 'unbalanced', messageBits: 64 }],
    [{ valueBits: 25, additions: 1e6 }, 'elgamal', {}],
    [{ valueBits: 64, additions: 1e6, decryptions: 1 }, 'joye-libert', { shape: 'balanced' }],
    [one(8, { maxTableBytes: 0 }), 'joye-libert', {}],
    [one(8, { constantTime: true }), 'joye-libert', {}],
    [one(8, { security: 192 }), 'joye-libert', { security: 192 }],
    [one(8, { security: 192, proofs: ['set'] }), 'elgamal', { group: 'ffdhe8192' }],
    [one(8, { security: 256, proofs: ['set'] }), 'paillier', { security: 256 }],
    [one(60, { proofs: ['set'] }), 'paillier', {}],
    [one(60, { proofs: new Set(['range']) }), 'elgamal', {}],
    [one(8, { interop: true }), 'paillier', {}],
    [one(8, { threshold: true }), 'elgamal', {}],
    [one(100, { threshold: true }), 'cl', {}],
    [one(100, { threshold: 'dealer' }), 'paillier', {}],
    [one(575), 'joye-libert', { messageBits: 576 }],
    [one(640), 'paillier', {}],
    [one(4000), 'paillier', { s: 2 }],
    [one(4000, { interop: true }), 'paillier', { bits: 4066 }],
    [one(20_000), 'paillier', { s: 7 }],
  ])('for %o is %s', (needs, scheme, options) => {
    expect(recommend(needs)).toMatchObject({ scheme, options });
  });

  it('counts the terms and weights exactly', () => {
    const bits = (needs) => recommend(needs).totalBits;
    const counts = [0, 1, 2, 3, 4, 2n ** 70n - 1n];
    expect(counts.map((additions) => bits({ valueBits: 8, additions }))).toEqual([
      8, 9, 10, 10, 11, 78,
    ]);
    expect(bits({ valueBits: 1, additions: 2 ** 32 - 2 })).toBe(32);
    expect(bits({ valueBits: 1, additions: 2 ** 32 - 1 })).toBe(33);
    expect(bits({ valueBits: 8, additions: 1, weightBits: 8 })).toBe(17);
  });

  it('asks for a table only past the built-in one, and a larger one for more decryptions', () => {
    expect(recommend(one(32))).not.toHaveProperty('table');
    const bytes = (decryptions) =>
      DlogTable.plan(recommend({ valueBits: 20, additions: 1e6, decryptions }).table).byteLength;
    expect(bytes(1)).toBeLessThan(bytes(10_000) / 10);
  });

  it('loads no WebAssembly', async () => {
    const answer = await inFreshNode(`
      delete globalThis.WebAssembly;
      const { recommend } = await import('blindsum');
      console.log(JSON.stringify(recommend({ valueBits: 20, additions: 1e6 })));`);
    expect(answer).toEqual(recommend({ valueBits: 20, additions: 1e6 }));
  });
});

describe('the worst case decrypts', () => {
  it.each([
    ['elgamal', one(1)],
    ['elgamal', { valueBits: 1, additions: 2 ** 32 - 2 }],
    ['elgamal', { valueBits: 1, additions: 2 ** 32 - 1, decryptions: 1 }],
    ['elgamal', { valueBits: 10, additions: 1023, weightBits: 10, maxTableBytes: 100_000 }],
    ['bgn', { valueBits: 14, additions: 31, operation: 'inner-product', decryptions: 1 }],
    ['joye-libert', { valueBits: 53, additions: 1023, ...WEAK }],
    ['joye-libert', { valueBits: 54, additions: 1023, ...WEAK }],
    ['joye-libert', one(187, WEAK)],
    ['joye-libert', one(335, WEAK)],
    ['paillier', { valueBits: 2036, additions: 1023, ...WEAK }],
    ['paillier', { valueBits: 2037, additions: 1023, ...WEAK }],
    ['cl', { valueBits: 244, additions: 1023, threshold: true, ...WEAK }],
    ['goldwasser-micali', { valueBits: 1, additions: 9, operation: 'xor', ...WEAK }],
    ['elgamal-multiplicative', { valueBits: 1023, additions: 1, operation: 'multiply', ...WEAK }],
    ['elgamal-multiplicative', { valueBits: 1024, additions: 1, operation: 'multiply', ...WEAK }],
  ])('under %s for %o', async (scheme, needs) => {
    expect((await expectWorstCaseToDecrypt(needs)).scheme).toBe(scheme);
  });

  it("within python-paillier's third of the modulus", async () => {
    const { publicKey } = await expectWorstCaseToDecrypt(one(2046, { interop: true, ...WEAK }));
    expect(publicKey.components().n / 3n - 1n).toBeGreaterThanOrEqual(worstResult(one(2046)));
    expect(() => exportPhePublicKey(publicKey)).not.toThrow();
  });
});

describe('any needs', () => {
  const anyNeeds = fc
    .record(
      {
        valueBits: fc.oneof(...[40, 700, 32_000].map((max) => fc.integer({ min: 1, max }))),
        additions: fc.oneof(fc.nat(3), fc.nat(1e6), fc.bigInt(0n, 2n ** 70n)),
        security: fc.constantFrom(112, 128, 192, 256),
        operation: fc.constantFrom('add', 'add', 'inner-product'),
        weightBits: fc.integer({ min: 1, max: 16 }),
        decryptions: fc.integer({ min: 1, max: 1e6 }),
        maxTableBytes: fc.oneof(fc.nat(1e3), fc.nat(2e7), fc.nat(2e9)),
        proofs: fc.subarray(['plaintext', 'set', 'range', 'decryption'], { maxLength: 1 }),
        threshold: fc.constantFrom(false, false, true, 'dealer'),
        constantTime: fc.boolean(),
        interop: fc.constantFrom(false, false, true),
      },
      { requiredKeys: ['valueBits', 'additions'] },
    )
    .map((needs) => ({ ...needs }));

  /** The largest value that any key of these options decrypts, by the schemes' own readers. */
  function reach({ scheme, options, table }, { interop, maxTableBytes = 720e6 }) {
    if (scheme === 'elgamal' || scheme === 'bgn') {
      const group = options.group ?? 'bls12-381-gt';
      const plan = DlogTable.plan(table ?? { group });
      expect(plan.group).toBe(group);
      expect(plan.byteLength).toBeLessThanOrEqual(maxTableBytes);
      return 2n ** BigInt(plan.bits) - 1n;
    }
    if (scheme === 'cl') {
      const modulus = SECP256K1_ORDER ** BigInt(options.k ?? 1);
      expect(modulus).toBeLessThan(2n ** BigInt(MAX_MODULUS_BITS));
      return modulus / 2n;
    }
    const size = readSize(options);
    if (scheme === 'joye-libert') return 2n ** BigInt(readShape(size, options).k - 1) - 1n;
    const modulus = (2n ** BigInt(size.bits - 1) + 1n) ** BigInt(readDegree(options.s, size.bits));
    return interop ? modulus / 3n - 1n : modulus / 2n;
  }

  function attempt(needs) {
    try {
      return { answer: recommend(needs) };
    } catch (error) {
      return { error };
    }
  }

  it('get a scheme that meets them all, or a fix that works', () => {
    const seen = new Set();
    const property = fc.property(anyNeeds, (needs) => {
      const { answer, error } = attempt(needs);
      seen.add(answer?.scheme ?? error.code);
      if (error) {
        expect(error.message).toMatch(/^No scheme holds a result of \d+ bits?\b.*\. [A-Z].*\.$/);
        const most = Number(/at most (\d+)/.exec(error.message)?.[1] ?? 0);
        if (most === 0 || needs.operation === 'inner-product') return;
        const lowered = (valueBits) => attempt({ ...needs, ...one(valueBits), weightBits: 1 });
        expect(lowered(most).error).toBeUndefined();
        expect(lowered(most + 1).answer).toBeUndefined();
        return;
      }
      const { scheme, options } = answer;
      const { security = 128, proofs = [], threshold, constantTime, interop } = needs;
      expect(reach(answer, needs)).toBeGreaterThanOrEqual(worstResult(needs));
      const strength = options.security ?? { secp256k1: 128, ffdhe8192: 192 }[options.group];
      expect(strength).toBeGreaterThanOrEqual(security);
      expect(scheme === 'bgn').toBe(needs.operation === 'inner-product');
      if (constantTime) expect(['joye-libert', 'paillier']).toContain(scheme);
      if (interop) expect([scheme, options.s]).toEqual(['paillier', undefined]);
      if (threshold) expect(security).toBeLessThanOrEqual(192);
      if (threshold === true) expect(['elgamal', 'cl']).toContain(scheme);
      if (threshold || proofs.length > 0) expect(['elgamal', 'paillier', 'cl']).toContain(scheme);
      if (proofs.includes('range')) expect(scheme).toBe('elgamal');
      if (scheme === 'cl') expect(['plaintext']).toEqual(expect.arrayContaining(proofs));
      if (!threshold)
        expect(schemes.find(({ name }) => name === scheme).oracleLeaksKey).toBeFalsy();
    });
    fc.assert(property, { numRuns: 400 });
    expect([...seen]).toEqual(
      expect.arrayContaining(['elgamal', 'joye-libert', 'paillier', 'cl', 'LIMIT_EXCEEDED']),
    );
  });

  it('reach as far as the schemes do', async () => {
    const { options } = recommend(one(16_318, { security: 256 }));
    expect(2 * options.bits).toBe(MAX_RING_BITS);
    const { k } = recommend(one(4094, { threshold: true })).options;
    expect(256 * k).toBe(MAX_MODULUS_BITS);
    const { generateKeys } = await load('goldwasser-micali');
    for (const security of [112, 128, 192, 256]) {
      const needs = one(300, { operation: 'xor', security });
      const most = Number(/at most (\d+)/.exec(attempt(needs).error.message)[1]);
      const { messageBits } = recommend({ ...needs, valueBits: most }).options;
      const tooMany = generateKeys({ security, messageBits: 300 });
      expect((await fails(tooMany, 'LIMIT_EXCEEDED')).message).toContain(`most ${messageBits}.`);
    }
  });
});

describe('a refusal', () => {
  it.each([
    [one(40_000), 'LIMIT_EXCEEDED', /40000 bits\. Lower valueBits or additions .* 29410 bits/],
    [one(20_000, { security: 256 }), 'LIMIT_EXCEEDED', /16318 bits, or lower security to 192/],
    [one(5000, { threshold: true }), 'LIMIT_EXCEEDED', /4094 bits, or set threshold to dealer/],
    [one(64, { proofs: ['range'] }), 'LIMIT_EXCEEDED', /63 bits, or leave range out of proofs/],
    [one(8, { operation: 'xor', interop: true }), 'INVALID_ARGUMENT', /Leave out interop/],
    [one(8, { operation: 'multiply', security: 256 }), 'INVALID_ARGUMENT', /security to 192/],
    [one(8, { operation: 'inner-product', maxTableBytes: 0 }), 'INVALID_ARGUMENT', /Raise maxT/],
    [one(8, { operation: 'multiply', additions: 10n ** 400n }), 'LIMIT_EXCEEDED', /over 2\^53/],
    [one(8, { operation: 'xor', weightBits: 2 }), 'INVALID_ARGUMENT', /Leave weightBits out/],
    [undefined, 'INVALID_ARGUMENT', /must be an object/],
    [{ valueBits: 8 }, 'INVALID_ARGUMENT', /^additions must be/],
    [{ additions: 8 }, 'INVALID_ARGUMENT', /^valueBits must be/],
    [one(0), 'INVALID_ARGUMENT', /valueBits must be at least 1/],
    [one(8.5), 'INVALID_ARGUMENT', /a fraction/],
    [one('8'), 'INVALID_ARGUMENT', /a string/],
    [one(2 ** 40), 'LIMIT_EXCEEDED', /valueBits must be at most/],
    [one(8, { additions: -1 }), 'INVALID_ARGUMENT', /additions must be at least 0/],
    [one(8, { additions: Number.POSITIVE_INFINITY }), 'INVALID_ARGUMENT', /an infinity/],
    [one(8, { security: 80 }), 'INVALID_ARGUMENT', /112 or 128/],
    [one(8, { proofs: 'range' }), 'INVALID_ARGUMENT', /proofs must be an array/],
    [one(8, { proofs: ['ranges'] }), 'INVALID_ARGUMENT', /Each of proofs/],
    [one(8, { threshold: true, security: 256 }), 'INVALID_ARGUMENT', /ower security to 192/],
    [one(8, { threshold: 'dealer', security: 256 }), 'INVALID_ARGUMENT', /ower security to 192/],
    [one(8, { threshold: 3 }), 'INVALID_ARGUMENT', /threshold must be/],
    [one(8, { decryptions: 0 }), 'INVALID_ARGUMENT', /decryptions must be at least 1/],
    [one(8, { bits: 8 }), 'INVALID_ARGUMENT', /no option "bits"/],
  ])('names the cause and the fix, case %#', async (needs, code, message) => {
    expect((await fails(() => recommend(needs), code)).message).toMatch(message);
  });
});

it.each([true, 'dealer'])(
  'asks for identities as strong as a key with threshold %s',
  (threshold) => {
    const reasonAt = (security) => recommend(one(100, { threshold, security })).reason;
    expect(reasonAt(192)).toContain('ffdhe8192');
    expect(reasonAt(128)).not.toContain('ffdhe8192');
  },
);
