// A secret key: the exponent x. It is kept in bytes that can be wiped.
import { bitLength, fromBigEndian, Natural } from '../../bignum/natural.js';
import { Workspace } from '../../bignum/workspace.js';
import type { Form } from '../../classgroup/forms.js';
import { numberBytes } from '../../classgroup/numbers.js';
import { concatenate } from '../../core/bytes.js';
import { COMPACT } from '../../core/groups.js';
import { writeHeader } from '../../core/header.js';
import { type Secret, wiping } from '../../core/secret-holder.js';
import { type DecryptOptions, SecretKey } from '../../core/secret-key.js';
import { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Engine } from '../../runtime/engine.js';
import { mapItems } from '../../runtime/errors.js';
import type { Call } from '../../runtime/job.js';
import { inPages } from '../../runtime/pages.js';
import { decoderFor } from '../residue/decode.js';
import { blindedPower, blindedPowerSync, type Exponent } from './blinding.js';
import { partsOf } from './format.js';
import { type ClBackend, ClPublicKey, type PublicComponents } from './public-key.js';

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** The secret exponent. */
  x: bigint;
}

interface HeldSecret extends Secret {
  body: Uint8Array;
  /** The exponent x, big-endian. */
  exponent: Uint8Array;
}

/** A page's forms are read on the calling thread. A few pages keep a dozen threads busy. */
const PAGE_CIPHERTEXTS = 8;

/**
 * Gives the plaintexts as residues, from raw ciphertexts that have their whole mask c1^x in place of
 * c1, and so decrypt under the key 1. Whatever is wrong with one, it fails in one way.
 */
export function unmasking({ key, codec, modulus }: ClBackend, raws: Uint8Array[]): Call<bigint[]> {
  const ciphertexts = raws.map((raw) => codec.wrap(raw));
  const width = 4 * Math.ceil(bitLength(modulus) / 32);
  return {
    operation: 'decrypt',
    count: ciphertexts.length,
    inputs: [key, undefined, codec.toSlots(ciphertexts), numberBytes([1])],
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
  /** The engine that computes on a `Natural`. */
  readonly #rings: Engine;

  /** Keys come from `generateKeys` and `importSecretKey`. */
  constructor(backend: ClBackend, x: Natural) {
    const parts = backend.writeTo(partsOf(x.workspace, 'secret key'));
    parts.set({ x });
    const [body, exponent] = [parts.toBody('secret').slice(), x.toBytes().slice()];
    super(new ClPublicKey(backend), { body, exponent, ...wiping(body, exponent) });
    this.#backend = backend;
    this.#rings = x.workspace.engine;
  }

  isZero(ciphertext: Uint8Array): boolean {
    return this.#withExponent((exponent) => {
      const { c1, withMask } = this.#split(ciphertext);
      const call = unmasking(this.#backend, [withMask(blindedPowerSync(exponent, c1))]);
      return this.#backend.engine.call(call)[0] === 0n;
    });
  }

  /** The secret's plain parts. Unlike bytes, a bigint cannot be wiped. */
  components(): SecretComponents {
    return { ...this.#backend.components(), x: fromBigEndian(this.secret().exponent) };
  }

  toBytes(): Bytes {
    const header = writeHeader({ ...this.#backend.header, kind: 'secret key' });
    return concatenate(header, this.secret().body);
  }

  protected decryptList(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    const { engine } = this.#backend;
    const read = decoderFor(this.#backend, options);
    return Activity.run(options, (activity) =>
      inPages(ciphertexts, { activity, size: PAGE_CIPHERTEXTS }, async (page, part) => {
        const raws = await this.#withExponent((exponent) =>
          Promise.all(
            mapItems(page, (ciphertext) => this.#split(ciphertext)).map(async ({ c1, withMask }) =>
              withMask(await blindedPower(exponent, c1, activity)),
            ),
          ),
        );
        return mapItems(await engine.run(unmasking(this.#backend, raws), part), read);
      }),
    );
  }

  #withExponent<T>(use: (exponent: Exponent) => T): T {
    const { parameterSet, h } = this.#backend;
    return Workspace.with(this.#rings, (workspace) => {
      const x = Natural.fromBytes(workspace, this.secret().exponent);
      return use({ group: parameterSet.group, g: parameterSet.components.g, h, x });
    });
  }

  /** Checks a ciphertext, and gives its first form, and what puts a mask in that form's place. */
  #split(ciphertext: Uint8Array): { c1: Form; withMask(mask: Form): Bytes } {
    const { group } = this.#backend.parameterSet;
    const [raw, c2At] = [this.publicKey.toRaw(ciphertext), group.encodedBytes[COMPACT]];
    return {
      c1: group.decompress(raw.subarray(0, c2At)),
      withMask: (mask) => concatenate(group.compress(mask), raw.subarray(c2At)),
    };
  }
}
