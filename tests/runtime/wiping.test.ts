import { configure } from 'blindsum';
import { generateKeys, importSecretKey } from 'blindsum/elgamal';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { beforeAll, describe, expect, it } from 'vitest';
import { loadModule } from '../../dist/group/module.js';
import { fails, flipped, range } from '../support/helpers.js';
import { CURVES, SEED, toLittleEndian, withFixedSeed } from '../support/oracle.js';

describe.each(CURVES)(
  '$group',
  async ({ group, element, encode, encodeScalar, nonceOf, times }) => {
    const { engine } = await loadModule(group);
    beforeAll(async () => {
      configure({ threads: 2 });
      await engine.capabilities();
    });

    // A key that the collector finds is wiped at some moment, perhaps between two copies of memory.
    const kept = [];
    // They are modular, so that a plaintext can be long enough to search for.
    const keptKeys = async () => kept[kept.push(await generateKeys({ group, modular: true })) - 1];

    const memory = () => Buffer.from(new Uint8Array(engine.heap.instance.memory.buffer));

    /** How often the first 16 bytes, in either order, occur in the module's memory. */
    function occurrences(bytes) {
      const all = memory();
      let count = 0;
      for (const needle of [Buffer.from(bytes), Buffer.from(bytes).reverse()]) {
        const start = needle.subarray(0, 16);
        for (let at = all.indexOf(start); at >= 0; at = all.indexOf(start, at + 1)) count++;
      }
      return count;
    }

    it('keeps one copy of a secret key, and none after dispose', async () => {
      const scalar = encodeScalar(nonceOf(77));
      const secretKey = await importSecretKey({ group, scalar });
      kept.push(secretKey);
      const ciphertext = secretKey.publicKey.encrypt(1);
      secretKey.unmask(ciphertext);
      await secretKey.decryptMany(range(3000).fill(ciphertext));
      await fails(secretKey.decrypt(flipped(ciphertext, -1)), 'INVALID_CIPHERTEXT');
      expect(occurrences(scalar)).toBe(1);
      secretKey.dispose();
      expect(occurrences(scalar)).toBe(0);
    });

    it('keeps no seed, nonce, plaintext or unmasked point', async () => {
      const { publicKey, secretKey } = await keptKeys();
      const m = nonceOf(1234) / 4n;
      await withFixedSeed(async () => {
        await publicKey.encryptMany(range(2000).fill(m));
        await publicKey.precompute(10);
        secretKey.unmask(publicKey.rerandomize(publicKey.encrypt(m)));
      });
      const secrets = [
        SEED,
        toLittleEndian(m),
        encode(times(m)).subarray(-32),
        element(times(m)).subarray(0, 32),
        ...[0, 1, 1999].map((item) => toLittleEndian(nonceOf(item))),
      ];
      expect(secrets.map(occurrences)).toEqual([0, 0, 0, 0, 0, 0, 0]);
    });

    it('leaves no trace of a secret in any form', async () => {
      // The same calls on other secrets must leave the very same memory.
      const { publicKey, secretKey } = await keptKeys();
      const afterUsing = (m) => {
        secretKey.unmask(
          publicKey.scale(publicKey.rerandomize(publicKey.addPlain(publicKey.encrypt(m), m)), m),
        );
        return memory();
      };
      afterUsing(nonceOf(1) / 4n);
      expect(Buffer.compare(afterUsing(nonceOf(2) / 4n), afterUsing(nonceOf(3) / 4n))).toBe(0);
    });

    it("keeps nothing of a prover's witnesses and nonces", async () => {
      const { publicKey } = await keptKeys();
      const afterProving = async (m) => {
        const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
        const randomness = opening.secret().randomness.slice();
        await prove(
          { type: 'range', publicKey, ciphertext, min: 0, max: 99, context: null },
          opening,
        );
        expect(occurrences(randomness)).toBe(0);
        opening.dispose();
        return memory();
      };
      configure({ threads: 1 }); // the threads' own bookkeeping would differ
      await afterProving(1);
      expect(Buffer.compare(await afterProving(2), await afterProving(98))).toBe(0);
    });
  },
);
