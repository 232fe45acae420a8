// The joint protocols as a caller sees them: on whole ciphertexts, with every argument checked.
import { concatenateAll, pieces } from '../../core/bytes.js';
import { SEARCH_OPTIONS } from '../../core/search.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import type { CiphertextVector } from '../../group/vector-algebra.js';
import { asCount, asList, type Bytes, checkOptions } from '../../runtime/arguments.js';
import { invalid, mapItems } from '../../runtime/errors.js';
import { Mutex } from '../../runtime/mutex.js';
import { solverFor } from '../../schemes/elgamal/solver.js';
import { decrypt } from './decrypt.js';
import { conditionalGate } from './gate.js';
import { mix } from './mix.js';
import type { Run } from './run.js';
import { vectorsOf } from './vectors.js';
import { countZeros } from './zero-test.js';

const MAX_CIPHERTEXTS = 2 ** 20;

/**
 * What trustees can compute together. Every party must make the same calls, on the same ciphertexts
 * and in the same order. A trustee whose proof fails is named by a `TrusteeError`.
 */
export interface Joint {
  /**
   * The conditional gate: a fresh ciphertext of each value times its bit. It opens nothing. A bit that
   * is neither 0 nor 1 gives `OUT_OF_RANGE` and shows its size, so check a proof of each first.
   */
  multiplyByBits(values: Iterable<Uint8Array>, bits: Iterable<Uint8Array>): Promise<Bytes[]>;
  /** The blinded zero test: how many of the ciphertexts hold 0, and not which or what the others hold. */
  countZeros(ciphertexts: Iterable<Uint8Array>): Promise<number>;
  /** Fresh ciphertexts of the same equally long rows, in an order that nobody knows. */
  mix(rows: Iterable<Iterable<Uint8Array>>): Promise<Bytes[][]>;
  /** The plaintexts, for every party and for whoever sees the messages. */
  decrypt(ciphertexts: Iterable<Uint8Array>, options?: DecryptOptions): Promise<bigint[]>;
}

export function jointOver(run: Run): Joint {
  const { publicKey, committee } = run.ceremony;
  const { pointBytes, group, order } = committee.algebra;
  const inOrder = new Mutex();

  function rawsOf(given: Iterable<Uint8Array>, name: string): Bytes {
    const list = asList(given, name);
    asCount(list.length, `The number of ${name}`, 0, MAX_CIPHERTEXTS);
    return concatenateAll(mapItems(list, (ciphertext) => publicKey.toRaw(ciphertext)));
  }
  const fromRaws = (raws: Uint8Array): Bytes[] =>
    pieces(raws, 2 * pointBytes).map((raw) => publicKey.fromRaw(raw));
  const vectorOf = async (raws: Uint8Array): Promise<CiphertextVector> =>
    (await vectorsOf(run)).decodeCiphertexts(raws);

  return {
    async multiplyByBits(values, bits) {
      const [x, b] = [rawsOf(values, 'values'), rawsOf(bits, 'bits')];
      if (x.length !== b.length) throw invalid('There must be as many bits as values.');
      if (x.length === 0) return [];
      return inOrder.run(async () => {
        const v = await vectorsOf(run);
        const [C1, C2] = await conditionalGate(run, await vectorOf(x), await vectorOf(b));
        const half = v.scalars([(order + 1n) / 2n]);
        return fromRaws(v.encodeCiphertexts([await v.times(half, C1), await v.times(half, C2)]));
      });
    },

    async countZeros(ciphertexts) {
      const raws = rawsOf(ciphertexts, 'ciphertexts');
      return raws.length === 0 ? 0 : inOrder.run(async () => countZeros(run, await vectorOf(raws)));
    },

    async mix(rows) {
      const list = asList(rows, 'rows').map((row) => rawsOf(row, 'ciphertexts in a row'));
      const length = list[0]?.length ?? 0;
      if (list.some((row) => row.length !== length || length === 0))
        throw invalid('Every row must have the same number of ciphertexts, and at least one.');
      if (length === 0) return [];
      const given = { width: length / (2 * pointBytes), bytes: concatenateAll(list) };
      return pieces((await inOrder.run(() => mix(run, given))).bytes, length).map(fromRaws);
    },

    async decrypt(ciphertexts, options = {}) {
      checkOptions(options, ['table', ...SEARCH_OPTIONS]);
      const [raws, solve] = [rawsOf(ciphertexts, 'ciphertexts'), solverFor(group, options)];
      const { signal, onProgress } = options;
      const points = await inOrder.run(() => decrypt(run, raws));
      return solve(pieces(points, pointBytes), { signal, onProgress });
    },
  };
}
