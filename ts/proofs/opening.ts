import { keyIdentity } from '../core/base-public-key.js';
import { concatenate, sameBytes } from '../core/bytes.js';
import { framed } from '../core/framing.js';
import { readHeader, writeHeader } from '../core/header.js';
import type { PublicKey } from '../core/public-key.js';
import { type Secret, SecretHolder, wiping } from '../core/secret-holder.js';
import { type Bytes, wrongType } from '../runtime/arguments.js';
import { invalid } from '../runtime/errors.js';
import type { CiphertextSecrets } from './system.js';

export const openingHeader = (key: PublicKey): Bytes =>
  writeHeader({ ...readHeader(key.toBytes()), kind: 'opening' });

/** The plaintext and the randomness of one ciphertext, which proofs about it need. It is a secret. */
export class Opening extends SecretHolder<CiphertextSecrets & Secret> {
  readonly #key: Uint8Array;
  readonly #header: Uint8Array;
  readonly #raw: Uint8Array;

  /** Openings come from `encryptWithOpening` and `importOpening`. */
  constructor(
    key: PublicKey,
    ciphertext: Uint8Array,
    { plaintext, randomness }: CiphertextSecrets,
  ) {
    super('opening', { plaintext, randomness, ...wiping(randomness) });
    this.#key = keyIdentity(key);
    this.#header = openingHeader(key);
    this.#raw = key.toRaw(ciphertext);
  }

  /** The opening and its ciphertext, for `importOpening`. Keep these bytes as secret as the plaintext. */
  toBytes(): Bytes {
    const { plaintext, randomness } = this.secret();
    const body = framed([this.#raw, plaintext, randomness]);
    const bytes = concatenate(this.#header, body);
    body.fill(0);
    return bytes;
  }

  /** @internal A copy of an opening's secrets. It throws unless they open this raw ciphertext. */
  static secretsOf(opening: unknown, key: PublicKey, raw: Uint8Array): CiphertextSecrets {
    if (!(opening instanceof Opening))
      throw wrongType('The witness', 'an opening from encryptWithOpening', opening);
    const { plaintext, randomness } = opening.secret();
    if (sameBytes(opening.#key, keyIdentity(key)) && sameBytes(opening.#raw, raw))
      return { plaintext, randomness: randomness.slice() };
    const hint = 'Pass the one that came with it, and prove before you add or rerandomize.';
    throw invalid('The opening is of another ciphertext.', hint);
  }
}
