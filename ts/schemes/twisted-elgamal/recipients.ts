// One commitment with a handle for each of several keys. To compute on such a ciphertext, it is
// taken apart into an ordinary one for each key, all with the same commitment, and put together
// again. So the operations, their checks and their threads are those of the keys.
import { asWeighted } from '../../core/base-public-key.js';
import { concatenate, concatenateAll } from '../../core/bytes.js';
import { CiphertextCodec } from '../../core/ciphertext.js';
import { COMPACT, type PointEncoding, WORKING } from '../../core/groups.js';
import { HEADER_BYTES } from '../../core/header.js';
import { asPlaintext } from '../../core/plaintexts.js';
import { toHex } from '../../core/text.js';
import type { ElGamalModule } from '../../group/module.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import {
  asCount,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
} from '../../runtime/arguments.js';
import { copied } from '../../runtime/engine.js';
import { BlindsumError, mapItems } from '../../runtime/errors.js';
import type { Call } from '../../runtime/job.js';
import { inPages, pageItems } from '../../runtime/pages.js';
import type { ElGamalPublicKey } from '../elgamal/keys.js';
import { type Backend, createBackend, keyHeader } from '../elgamal/public-key.js';
import type { LoadedVariant } from '../elgamal/variant.js';
import { asTwistedKey, TWISTED } from './variant.js';

const MAX_RECIPIENTS = 64;
const BODY_AT = HEADER_BYTES + 1;

interface Member {
  key: ElGamalPublicKey;
  backend: Backend;
  /** Takes this recipient's ordinary ciphertext out of a shared one. */
  take(shared: Uint8Array): Bytes;
}

/**
 * A list of keys that all read the same ciphertexts. The methods are those of a public key.
 *
 * @example
 * const both = await Recipients.of([payee, auditor]);
 * await auditorSecret.decrypt(both.ciphertextFor(both.encrypt(42), auditor));
 */
export class Recipients {
  /** The recipients' keys, in the order of the handles. */
  readonly publicKeys: readonly ElGamalPublicKey[];
  /** The fingerprint of all the keys in their order. Every shared ciphertext carries it. */
  readonly fingerprint: string;
  readonly #module: ElGamalModule;
  readonly #members: Member[];
  readonly #codec: CiphertextCodec;

  private constructor(loaded: LoadedVariant, keys: ElGamalPublicKey[]) {
    const { engine, group } = loaded.module;
    this.publicKeys = Object.freeze(keys);
    this.#module = loaded.module;
    this.#members = keys.map((key, place) => {
      const backend = createBackend(loaded, key.components().point);
      return { key, backend, take: (shared) => backend.codec.fromSlot(this.#slot(shared, place)) };
    });
    const points = this.#members.map(({ backend }) => backend.body);
    const header = keyHeader(engine, TWISTED.id, group.id, concatenateAll(points));
    this.fingerprint = toHex(header.fingerprint);
    const width = 1 + keys.length;
    this.#codec = new CiphertextCodec(header, [
      width * group.pointBytes[WORKING],
      width * group.pointBytes[COMPACT],
    ]);
  }

  /** Makes the list from 1 to 64 keys of one group. Their order is that of the handles. */
  static async of(publicKeys: Iterable<ElGamalPublicKey>): Promise<Recipients> {
    const list = asList(publicKeys, 'publicKeys');
    asCount(list.length, 'The number of recipients', 1, MAX_RECIPIENTS);
    const { group } = asTwistedKey(list[0], 'A recipient').components();
    const keys = mapItems(list, (key) => asTwistedKey(key, 'A recipient', group));
    return new Recipients(await TWISTED.load(group), keys);
  }

  /** The ordinary ciphertext of one recipient: the commitment and their handle. */
  ciphertextFor(a: Uint8Array, publicKey: ElGamalPublicKey): Bytes {
    const { fingerprint } = asTwistedKey(publicKey, 'publicKey');
    const member = this.#members.find(({ key }) => key.fingerprint === fingerprint);
    if (!member) {
      const problem = `The key ${fingerprint} is not one of the recipients.`;
      throw new BlindsumError('KEY_MISMATCH', problem, 'Pass one of publicKeys.');
    }
    const own = member.take(a);
    member.key.validate(own);
    return own;
  }

  /** One fresh commitment, with a handle for each key. */
  encrypt(plaintext: Integer): Bytes {
    return this.#withNonces([this.#asPlaintext(plaintext)], (calls) =>
      this.#join(calls.flatMap((call) => this.#module.engine.call(call))),
    );
  }

  /** A shared ciphertext of each, in order. */
  async encryptMany(plaintexts: Iterable<Integer>, options: CallOptions = {}): Promise<Bytes[]> {
    const list = asList(plaintexts, 'plaintexts');
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, async (activity) => {
      for (const { backend } of this.#members)
        await unlessAborted(backend.prepare(), options.signal);
      const pages = { activity, size: pageItems(this.#codec.slotBytes) };
      return inPages(list, pages, async (page, { share = 0, ...rest }) => {
        const part = { ...rest, share: share / this.#members.length };
        const ms = mapItems(page, (m) => this.#asPlaintext(m));
        const lists = await this.#withNonces(ms, (calls) =>
          Promise.all(calls.map((call) => this.#module.engine.run(call, part))),
        );
        return ms.map((_, index) => this.#join(lists.map((own) => own[index] as Uint8Array)));
      });
    });
  }

  /** A ciphertext of the same plaintext, which cannot be linked to `a`. */
  rerandomize(a: Uint8Array): Bytes {
    return this.add(a, this.encrypt(0));
  }

  /** A ciphertext of the sum of the two plaintexts. */
  add(a: Uint8Array, b: Uint8Array): Bytes {
    return this.#each(({ key, take }) => key.add(take(a), take(b)));
  }

  /** A ciphertext of a's plaintext less b's. */
  subtract(a: Uint8Array, b: Uint8Array): Bytes {
    return this.#each(({ key, take }) => key.subtract(take(a), take(b)));
  }

  /** A ciphertext of the plaintext's negative. */
  negate(a: Uint8Array): Bytes {
    return this.#each(({ key, take }) => key.negate(take(a)));
  }

  /** Adds a public integer to the plaintext. */
  addPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return this.#each(({ key, take }) => key.addPlain(take(a), plaintext));
  }

  /** Multiplies the plaintext by any integer. */
  scale(a: Uint8Array, factor: Integer): Bytes {
    return this.#each(({ key, take }) => key.scale(take(a), factor));
  }

  /** Adds any number of ciphertexts. */
  async sum(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes> {
    return this.#total(asList(ciphertexts, 'ciphertexts'), undefined, options);
  }

  /** The sum of `weights[i]` times `ciphertexts[i]`. */
  async dot(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    return this.#total(...asWeighted(ciphertexts, weights), options);
  }

  /** Throws unless all points are in the group. That the handles share one r takes a proof. */
  validate(a: Uint8Array): void {
    this.compress(a);
  }

  /** The small form, for the wire. */
  compress(a: Uint8Array): Bytes {
    return this.#each(({ key, take }) => key.compress(take(a)));
  }

  /** The commitment and then each handle, compressed, with no header. */
  toRaw(a: Uint8Array): Bytes {
    return this.#codec.unwrap(this.compress(a));
  }

  /** The inverse of `toRaw`. That the bytes are for these keys is taken on trust. */
  fromRaw(raw: Uint8Array): Bytes {
    const a = this.#codec.wrap(raw);
    return this.#each(({ key, take }) => key.fromRaw(take(a).subarray(BODY_AT)));
  }

  #asPlaintext(value: Integer): bigint {
    return asPlaintext(value, (this.#members[0] as Member).key.plaintextRange);
  }

  /** The form byte, the commitment and one handle. */
  #slot(shared: Uint8Array, place: number): Bytes {
    this.#codec.check(shared);
    const length = this.#module.group.pointBytes[shared[HEADER_BYTES] as PointEncoding];
    const handleAt = BODY_AT + (1 + place) * length;
    return concatenate(
      shared.subarray(HEADER_BYTES, BODY_AT + length),
      shared.subarray(handleAt, handleAt + length),
    );
  }

  /** Joins the members' ciphertexts, which are all in one form and have one commitment. */
  #join(own: Uint8Array[]): Bytes {
    const [first, ...others] = own as [Uint8Array, ...Uint8Array[]];
    const length = (first.length - BODY_AT) / 2;
    const handles = others.map((ciphertext) => ciphertext.subarray(-length));
    return this.#codec.fromSlot(concatenateAll([first.subarray(HEADER_BYTES), ...handles]));
  }

  #each(compute: (member: Member) => Uint8Array): Bytes {
    return this.#join(this.#members.map(compute));
  }

  /** Hands over an encryption for each member, all with the same r, which is wiped on return. */
  #withNonces<T>(ms: bigint[], stage: (calls: Call<Uint8Array[]>[]) => T): T {
    const { engine, integerBytes } = this.#module;
    const count = ms.length;
    const nonces = engine.call({
      operation: 'random_scalars',
      count,
      output: count * integerBytes,
      read: copied,
    });
    try {
      return stage(
        this.#members.map(({ backend }) => ({
          ...backend.job('encrypt', [backend.plaintexts(ms), nonces]),
          count,
          output: count * backend.codec.slotBytes,
          read: backend.codec.fromSlots,
        })),
      );
    } finally {
      nonces.fill(0);
    }
  }

  /** A page at a time, so that no second copy of a long list is ever held. */
  #total(list: Uint8Array[], factors: Integer[] | undefined, options: CallOptions): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, async (activity) => {
      const pages = { activity, size: pageItems(this.#codec.slotBytes) };
      const subtotals = await inPages(list, pages, async (page, { share = 0 }, start) => {
        const weights = factors?.slice(start, start + page.length);
        const own = this.#members.map(async ({ key, take }) => {
          const call = activity.delegate(share / this.#members.length);
          const taken = mapItems(page, take);
          return weights ? key.dot(taken, weights, call) : key.sum(taken, call);
        });
        return [this.#join(await Promise.all(own))];
      });
      if (subtotals.length === 0) return this.scale(this.encrypt(0), 0);
      if (subtotals.length === 1) return subtotals[0] as Bytes;
      return this.#total(subtotals, undefined, { signal: options.signal });
    });
  }
}
