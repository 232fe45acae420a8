// The WebAssembly module of aggregate proofs on a curve (wasm/range), loaded once. It is apart from
// ElGamal's, so that a page that only encrypts or votes does not download it.
import type { VectorModule } from '../../group/msm.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { Engine } from '../../runtime/engine.js';
import { instantiate } from '../../runtime/loader.js';
import { memoizeAsync } from '../../runtime/memoize.js';

export const loadRangeModule = memoizeAsync(
  async ({ module }: PrimeOrderGroup): Promise<VectorModule> => {
    const { group, order, elementBytes, integerBytes } = module;
    const { files } = await (group.name === 'secp256k1'
      ? import('./secp256k1.js')
      : import('./ristretto255.js'));
    const engine = new Engine(await instantiate(files));
    return { group, order, elementBytes, integerBytes, engine };
  },
);
