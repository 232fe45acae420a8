// The WebAssembly module of linear algebra on a curve (wasm/linear), loaded once. It is apart from
// ElGamal's, so that a page that only encrypts does not download it.
import type { PublicKeyBackend } from '../core/base-public-key.js';
import { GROUPS } from '../core/groups.js';
import { Engine } from '../runtime/engine.js';
import { instantiate } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';

export type Curve = 'secp256k1' | 'ristretto255';

/** The curve of a key whose ciphertexts are pairs of points on one. */
export function curveOf({ header }: PublicKeyBackend): Curve | undefined {
  const family = GROUPS.find(({ id }) => id === header.group)?.family;
  return family === 'secp256k1' || family === 'ristretto255' ? family : undefined;
}

export const loadLinearEngine = memoizeAsync(async (curve: Curve): Promise<Engine> => {
  const { files } = await (curve === 'secp256k1'
    ? import('./secp256k1.js')
    : import('./ristretto255.js'));
  return new Engine(await instantiate(files));
});
