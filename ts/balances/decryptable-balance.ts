// The copy of a Token-2022 balance that its owner keeps under AES-128-GCM-SIV (RFC 8452): a nonce
// of 12 bytes, the amount in 8, and a tag. WebCrypto lacks that mode, but reading the amount takes
// only three blocks of AES. The tag goes unchecked, since the result is only a guess for the search,
// which the ElGamal ciphertext confirms or not.
import { concatenate } from '../core/bytes.js';
import { words } from '../core/integers.js';
import type { Bytes } from '../runtime/arguments.js';
import { unavailable } from '../runtime/errors.js';

export const AES_KEY_BYTES = 16;

/** Eight bytes, XORed with the start of the AES encryption of a block. */
async function xorWithBlock(
  key: Bytes,
  block: Bytes,
  data: Bytes = new Uint8Array(8),
): Promise<Bytes> {
  const name = 'AES-CTR';
  const aes = await crypto.subtle.importKey('raw', key, name, false, ['encrypt']);
  return new Uint8Array(
    await crypto.subtle.encrypt({ name, counter: block, length: 1 }, aes, data),
  );
}

/** The amount that the copy holds, or an arbitrary number if the key or the copy is wrong. */
export async function guessFromCopy(copy: Uint8Array, aesKey: Bytes): Promise<bigint> {
  if (!globalThis.crypto?.subtle)
    throw unavailable('aesKey needs crypto.subtle.', 'Serve the page over HTTPS, or pass near.');
  const [nonce, amount, counter] = [copy.slice(0, 12), copy.slice(12, 20), copy.slice(20)];
  counter[15] = (counter[15] as number) | 0x80;
  const half = (index: number): Promise<Bytes> =>
    xorWithBlock(aesKey, concatenate(words(index), nonce));
  const halves = await Promise.all([half(2), half(3)]);
  const messageKey = concatenate(...halves);
  try {
    return new DataView((await xorWithBlock(messageKey, counter, amount)).buffer).getBigUint64(
      0,
      true,
    );
  } finally {
    for (const secret of [messageKey, ...halves]) secret.fill(0);
  }
}
