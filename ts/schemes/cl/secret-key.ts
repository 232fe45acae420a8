// A secret key: the exponent x. It is kept in bytes that can be wiped.
import { bitLength, fromBigEndian, type Natural } from '../../bignum/natural.js';
import { numberBytes, readNumbers } from '../../classgroup/numbers.js';
import { concatenate, writeHeader } from '../../core/envelope.js';
import { type Secret, wiping } from '../../core/secret-holder.js';
import { type DecryptOptions, SecretKey } from '../../core/secret-key.js';
import { Activity } from '../../runtime/activity.js';
import { mapItems } from '../../runtime/errors.js';
import type { Call } from '../../runtime/job.js';
import { inPages, pageItems } from '../../runtime/pages.js';
import { decoderFor } from '../residue/decode.js';
import { partsOf } from './format.js';
import { type ClBackend, ClPublicKey, type PublicComponents } from './public-key.js';

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** The secret exponent. */
  x: bigint;
}

interface HeldSecret extends Secret {
  body: Uint8Array;
  /** x, as a list of one number. */
  exponent: Uint8Array;
}

/** Gives the plaintexts as residues. Whatever is wrong with a ciphertext, it fails in one way. */
export function decryption(
  { key, codec, modulus }: ClBackend,
  ciphertexts: Uint8Array[],
  exponent: Uint8Array,
): Call<bigint[]> {
  const width = 4 * Math.ceil(bitLength(modulus) / 32);
  return {
    operation: 'decrypt',
    count: ciphertexts.length,
    inputs: [key, undefined, codec.toSlots(ciphertexts), exponent],
    output: ciphertexts.length * width,
    isHeavy: true,
    read: (output) =>
      Array.from(ciphertexts, (_, i) => fromBigEndian(output.subarray(i * width, (i + 1) * width))),
  };
}

/** Decrypts every plaintext, with no table. */
export class ClSecretKey extends SecretKey<SecretComponents, ClPublicKey, HeldSecret> {
  readonly usesTable = false;
  readonly #backend: ClBackend;

  /** Keys come from `generateKeys` and `importSecretKey`. */
  constructor(backend: ClBackend, x: Natural) {
    const parts = backend.writeTo(partsOf(x.workspace, 'secret key'));
    parts.set({ x });
    const [body, exponent] = [parts.toBody('secret').slice(), numberBytes([x])];
    super(new ClPublicKey(backend), { body, exponent, ...wiping(body, exponent) });
    this.#backend = backend;
  }

  isZero(ciphertext: Uint8Array): boolean {
    const call = decryption(this.#backend, [ciphertext], this.secret().exponent);
    return this.#backend.engine.call(call)[0] === 0n;
  }

  /** Unlike bytes, a bigint cannot be wiped. */
  components(): SecretComponents {
    const [x = 0n] = readNumbers(this.secret().exponent, 1);
    return { ...this.#backend.components(), x };
  }

  toBytes(): Uint8Array {
    const header = writeHeader({ ...this.#backend.header, kind: 'secret key' });
    return concatenate(header, this.secret().body);
  }

  protected decryptList(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    const { engine, codec } = this.#backend;
    const read = decoderFor(this.#backend, options);
    return Activity.run(options, (activity) =>
      inPages(ciphertexts, { activity, size: pageItems(codec.slotBytes) }, async (page, part) => {
        const call = decryption(this.#backend, page, this.secret().exponent);
        return mapItems(await engine.run(call, part), read);
      }),
    );
  }
}
