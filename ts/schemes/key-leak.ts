// A service or a key holder is a decryption oracle, which the keys of some schemes do not survive.
import type { BasePublicKey } from '../core/base-public-key.js';
import { BlindsumError, phrase, type Text } from '../runtime/errors.js';
import { schemes } from './list.js';

/** Refuses such a key. `oracle` starts a sentence, and `option` is how its user allows the leak. */
export function checkSurvivesOracle({ scheme }: BasePublicKey, oracle: string, option: Text): void {
  if (!schemes.find(({ name }) => name === scheme)?.oracleLeaksKey) return;
  const other =
    scheme === 'cl'
      ? 'the default, hsm-qk from a seed, whose ciphertexts can come with proofs'
      : 'another scheme, such as paillier';
  const problem = `${oracle} refuses this ${scheme} key: answers to crafted ciphertexts give away some or all of it (docs/concepts/security.md).`;
  const hint = phrase`Use ${other}. If whoever asks may have the key too, pass ${option}.`;
  throw new BlindsumError('INVALID_KEY', problem, hint);
}
