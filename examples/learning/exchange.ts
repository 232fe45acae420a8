// The two ends of one key. Its holder encrypts values, and the evaluator adds them up. The sums are
// then read by the holder, or, behind masks, by the evaluator alone.
import { BlindsumError, type PublicKey } from 'blindsum';
import { BoundedPacking } from 'blindsum/encoding';
import {
  addPlainMany,
  fromRawMany,
  packCiphertexts,
  rerandomizeMany,
  toRawMany,
} from 'blindsum/vectors';
import { upTo } from './lists.js';
import { bitLength, type Finisher, type Keys, residueBytes, SCHEME, toInteger } from './schemes.js';
import type { Session } from './session.js';

/** What both ends know of the sums. */
export interface Plan {
  /** The largest absolute value of any sum. */
  bound: bigint;
  /** Values that are always added up together, and so share a plaintext if they fit. */
  tuple: number;
}

abstract class End {
  readonly publicKey: PublicKey;
  protected readonly session: Session;
  /** The layout of a fresh plaintext. */
  protected readonly fresh: BoundedPacking;
  /** The layout of a plaintext that goes back to the holder. */
  protected readonly packed: BoundedPacking;

  protected constructor(session: Session, publicKey: PublicKey, { bound, tuple }: Plan) {
    const { scheme, packing } = session.settings;
    const [room, bits] = [SCHEME[scheme].room(publicKey), bitLength(bound)];
    if (bits > room.bits) {
      const reason = `A sum may need ${bits} bits, and this scheme decrypts ${room.bits}. Use a lower precision, fewer rows at a time, or Paillier.`;
      throw new BlindsumError('OUT_OF_RANGE', reason);
    }
    const max = 2n ** BigInt(Math.max(bits, packing ? room.quickBits : 0)) - 1n;
    // `FixedPoint` checks every value, so no sum passes the bound, and a slot needs no guard band.
    const layout = { range: { min: -max, max }, bound, guardBits: 0 };
    const { slots } = new BoundedPacking(layout);
    this.session = session;
    this.publicKey = publicKey;
    this.fresh = new BoundedPacking({ ...layout, slots: slots >= tuple ? tuple : 1 });
    this.packed = new BoundedPacking({ ...layout, slots: slots - (slots % this.fresh.slots) });
  }

  /** Builds the table, if the scheme needs one. */
  async finisher(): Promise<Finisher> {
    const scheme = SCHEME[this.session.settings.scheme];
    const finisher = await scheme.finisher(this.publicKey, this.packed.plaintextBits);
    this.session.own(finisher.table);
    return finisher;
  }

  protected async receiveCiphertexts(count: number): Promise<Uint8Array[]> {
    const raws = await this.session.link.receiveList('ciphertexts', count, (raw) => raw);
    return fromRawMany(this.publicKey, raws);
  }

  protected unpack(plaintexts: bigint[], length: number): number[] {
    return this.packed.unpackMany(plaintexts, { length }).map(Number);
  }
}

export class KeyHolder extends End {
  readonly #keys: Keys;

  private constructor(session: Session, keys: Keys, plan: Plan) {
    super(session, keys.publicKey, plan);
    this.#keys = keys;
  }

  /** Makes a key for this session alone, and sends its public half. */
  static async open(session: Session, plan: Plan): Promise<KeyHolder> {
    const keys = await SCHEME[session.settings.scheme].generateKeys(session.settings);
    session.own(keys.secretKey);
    const holder = new KeyHolder(session, keys, plan);
    await session.link.send('key', keys.publicKey.toBytes());
    return holder;
  }

  sendValues(values: number[]): Promise<void> {
    return this.session.link.sendList('ciphertexts', this.fresh.packMany(values), async (page) =>
      toRawMany(this.publicKey, await this.publicKey.encryptMany(page)),
    );
  }

  async receiveSums(count: number, { table }: Finisher): Promise<number[]> {
    const sums = await this.receiveCiphertexts(Math.ceil(count / this.packed.slots));
    return this.unpack(await this.#keys.secretKey.decryptMany(sums, { table }), count);
  }

  /** Decrypts as many ciphertexts as `count` masked sums take, and no more. */
  async answerMasked(count: number): Promise<void> {
    const masked = await this.receiveCiphertexts(Math.ceil(count / this.packed.slots));
    await this.session.link.sendList('answers', masked, (page) => this.#keys.answer(page));
  }
}

export class Evaluator extends End {
  static async open(session: Session, plan: Plan): Promise<Evaluator> {
    const { body } = await session.link.receive('key');
    return new Evaluator(
      session,
      await SCHEME[session.settings.scheme].importPublicKey(body),
      plan,
    );
  }

  receiveValues(count: number): Promise<Uint8Array[]> {
    return this.receiveCiphertexts(count / this.fresh.slots);
  }

  /** Sends sums for the holder to read. */
  async sendSums(sums: Uint8Array[]): Promise<void> {
    return this.#send(await this.#pack(sums));
  }

  /** Resolves to a function that waits for the holder's answers, and gives the sums. */
  async sendMasked(sums: Uint8Array[], finisher: Finisher): Promise<() => Promise<number[]>> {
    const packed = await this.#pack(sums);
    const masks = upTo(packed.length).map(() => uniformPlaintext(this.publicKey));
    await this.#send(await addPlainMany(this.publicKey, packed, masks));
    return async () => {
      const answers = await this.session.link.receiveList('answers', masks.length, (item) => item);
      return this.unpack(
        await finisher.removeMasks(answers, masks),
        sums.length * this.fresh.slots,
      );
    };
  }

  /** VF²Boost's packing. */
  #pack(sums: Uint8Array[]): Promise<Uint8Array[]> {
    return packCiphertexts(this.publicKey, sums, this.packed, { filled: this.fresh.slots });
  }

  /** The holder made the summands, and could recognise them in a sum that was not rerandomized. */
  #send(ciphertexts: Uint8Array[]): Promise<void> {
    const key = this.publicKey;
    return this.session.link.sendList('ciphertexts', ciphertexts, async (page) =>
      toRawMany(key, await rerandomizeMany(key, page)),
    );
  }
}

/** 128 spare bits leave the remainder within 2^-128 of uniform. */
function uniformPlaintext(publicKey: PublicKey): bigint {
  const bytes = crypto.getRandomValues(new Uint8Array(residueBytes(publicKey) + 16));
  const residue = toInteger(bytes) % publicKey.plaintextModulus;
  bytes.fill(0);
  return publicKey.plaintextRange.min + residue;
}
