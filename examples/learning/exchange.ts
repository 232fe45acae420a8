// The two ends of one key. Its holder encrypts values, and the evaluator adds them up. The sums are
// then read by the holder, or, behind masks, by the evaluator alone.
import type { PublicKey } from 'blindsum';
import { Slots } from './fixed-point.js';
import { at, inRuns, upTo } from './lists.js';
import { type Finisher, type Keys, residueBytes, SCHEME, toInteger } from './schemes.js';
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
  protected readonly slots: Slots;
  /** Values in a fresh plaintext. */
  protected readonly fresh: number;
  /** Sums in a plaintext that goes back to the holder. */
  protected readonly packed: number;

  protected constructor(session: Session, publicKey: PublicKey, { bound, tuple }: Plan) {
    const { scheme, packing } = session.settings;
    this.session = session;
    this.publicKey = publicKey;
    this.slots = new Slots(bound, SCHEME[scheme].room(publicKey), packing);
    this.fresh = this.slots.count >= tuple ? tuple : 1;
    this.packed = this.slots.count - (this.slots.count % this.fresh);
  }

  /** Builds the table, if the scheme needs one. */
  async finisher(): Promise<Finisher> {
    const scheme = SCHEME[this.session.settings.scheme];
    const finisher = await scheme.finisher(this.publicKey, this.slots.bits);
    this.session.own(finisher.table);
    return finisher;
  }

  protected receiveCiphertexts(count: number): Promise<Uint8Array[]> {
    return this.session.link.receiveList('ciphertexts', count, (c) => this.publicKey.fromRaw(c));
  }

  protected unpack(plaintexts: bigint[], count: number): number[] {
    return plaintexts.flatMap((plaintext, i) =>
      this.slots.split(plaintext, Math.min(this.packed, count - i * this.packed)),
    );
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
    const plaintexts = inRuns(values, this.fresh).map((run) => this.slots.join(run));
    return this.session.link.sendList('ciphertexts', plaintexts, async (page) =>
      (await this.publicKey.encryptMany(page)).map((c) => this.publicKey.toRaw(c)),
    );
  }

  async receiveSums(count: number, { table }: Finisher): Promise<number[]> {
    const sums = await this.receiveCiphertexts(Math.ceil(count / this.packed));
    return this.unpack(await this.#keys.secretKey.decryptMany(sums, { table }), count);
  }

  /** Decrypts as many ciphertexts as `count` masked sums take, and no more. */
  async answerMasked(count: number): Promise<void> {
    const masked = await this.receiveCiphertexts(Math.ceil(count / this.packed));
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
    return this.receiveCiphertexts(count / this.fresh);
  }

  /** Sends sums for the holder to read. */
  sendSums(sums: Uint8Array[]): Promise<void> {
    return this.#send(this.#pack(sums));
  }

  /** Resolves to a function that waits for the holder's answers, and gives the sums. */
  async sendMasked(sums: Uint8Array[], finisher: Finisher): Promise<() => Promise<number[]>> {
    const packed = this.#pack(sums);
    const masks = upTo(packed.length).map(() => uniformPlaintext(this.publicKey));
    await this.#send(packed.map((c, i) => this.publicKey.addPlain(c, at(masks, i))));
    return async () => {
      const answers = await this.session.link.receiveList('answers', masks.length, (item) => item);
      return this.unpack(await finisher.removeMasks(answers, masks), sums.length * this.fresh);
    };
  }

  /** VF²Boost's packing: `Slots.join` under encryption, by Horner's rule. */
  #pack(sums: Uint8Array[]): Uint8Array[] {
    const key = this.publicKey;
    const shift = 1n << BigInt(this.fresh * this.slots.width);
    return inRuns(sums, this.packed / this.fresh).map((run) =>
      run.reduceRight((above, sum) => key.add(key.scale(above, shift), sum)),
    );
  }

  /** The holder made the summands, and could recognise them in a sum that was not rerandomized. */
  #send(ciphertexts: Uint8Array[]): Promise<void> {
    const key = this.publicKey;
    return this.session.link.sendList('ciphertexts', ciphertexts, (page) =>
      page.map((c) => key.toRaw(key.rerandomize(c))),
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
