// The secret key of a scheme over a ring. It keeps its bytes and the formulas made from them, all of
// which can be wiped; the numbers themselves exist only while a formula is being recorded.
import { type Formula, Recorder } from '../../bignum/formula.js';
import { fromBigEndian, Natural } from '../../bignum/natural.js';
import type { Residue } from '../../bignum/ring.js';
import { Workspace } from '../../bignum/workspace.js';
import { type BasePublicKey, modularityOf } from '../../core/base-public-key.js';
import { concatenate, pieces } from '../../core/bytes.js';
import { writeHeader } from '../../core/header.js';
import { type DecryptOptions, SecretKey } from '../../core/secret-key.js';
import { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { mapItems } from '../../runtime/errors.js';
import type { Call } from '../../runtime/job.js';
import { inPages, pageItems } from '../../runtime/pages.js';
import { decoderFor } from './decode.js';
import type { AnyDescriptor } from './descriptor.js';
import { Layout, valuesOf } from './layout.js';
import { Parts } from './parts.js';
import type { ResidueBackend } from './public-key.js';

export interface OpenedSecret<Public> {
  descriptor: AnyDescriptor;
  backend: ResidueBackend<unknown>;
  publicKey: Public;
  /** The key takes these bytes over. */
  body: Uint8Array;
}

export type AnyResidueSecretKey = ResidueSecretKey<unknown, BasePublicKey>;

const lastByte = (value: Uint8Array): number => value[value.length - 1] as number;

class HeldSecret {
  readonly body: Uint8Array;
  readonly formulas = new Map<string, Formula>();

  constructor(body: Uint8Array) {
    this.body = body;
  }

  release(): void {
    this.body.fill(0);
    for (const { bytes } of this.formulas.values()) bytes.fill(0);
  }
}

/** The secret key of a scheme over a ring. It needs no table. */
export class ResidueSecretKey<Components, Public extends BasePublicKey> extends SecretKey<
  Components,
  Public,
  HeldSecret
> {
  readonly usesTable = false;
  readonly #descriptor: AnyDescriptor;
  readonly #backend: ResidueBackend<unknown>;

  /** Keys come from `generateKeys` and `importSecretKey`. */
  constructor({ descriptor, backend, publicKey, body }: OpenedSecret<Public>) {
    super(publicKey, new HeldSecret(body));
    this.#descriptor = descriptor;
    this.#backend = backend;
  }

  /** @internal `isZero` of a batch, as bytes of 0 or 1. */
  static zeroFlags(
    key: AnyResidueSecretKey,
    ciphertexts: readonly Uint8Array[],
    activity: Activity,
  ): Promise<number[]> {
    return key.#inPages(ciphertexts, () => key.#zeroTest(), lastByte, { activity, share: 0 });
  }

  /** @internal Decrypts to big-endian residues, which the workspace wipes. */
  static residues(
    key: AnyResidueSecretKey,
    ciphertexts: readonly Uint8Array[],
    workspace: Workspace,
    activity: Activity,
  ): Promise<Uint8Array[]> {
    const kept = (value: Uint8Array): Uint8Array => workspace.hold(value.slice());
    return key.#inPages(ciphertexts, () => key.#decryption(0), kept, { activity, share: 0 });
  }

  /** @internal Encrypts bytes of 0 or 1 with the scheme's `secretMask`, if it has one. */
  static encryptedFlags(
    key: AnyResidueSecretKey,
    flags: Uint8Array,
    activity: Activity,
  ): Promise<Bytes[]> | undefined {
    const { secretMask } = key.#descriptor;
    if (!secretMask) return undefined;
    const { engine, codec } = key.backend;
    const record = (parts: Parts, layout: Layout, recorder: Recorder): void => {
      const flag = new Natural(parts.workspace, recorder.record('read', 1, [], [0, 0, 1]));
      const zero = secretMask(parts, recorder).map((part) => layout.encryption.ring.of(part));
      const one = layout.withPlaintext(zero, Natural.of(parts.workspace, 1));
      layout.writeParts(
        recorder,
        valuesOf(one.map((part, place) => part.when(flag, zero[place] as Residue))),
      );
    };
    const pages = { activity, share: 0, size: pageItems(codec.slotBytes) };
    return inPages(new Array(flags.length), pages, ({ length }, part, start) => {
      const { bytes, isHeavy } = key.formula('encrypt flag', record);
      const inputs = [bytes, undefined, flags.subarray(start, start + length)];
      const output = length * codec.slotBytes;
      return engine.run(
        { operation: 'evaluate', count: length, inputs, output, isHeavy, read: codec.fromSlots },
        part,
      );
    });
  }

  isZero(ciphertext: Uint8Array): boolean {
    return (
      this.backend.engine.call(this.#reading(this.#zeroTest(), [ciphertext], lastByte))[0] === 1
    );
  }

  /** The secret's plain parts. Unlike bytes, a bigint cannot be wiped. */
  components(): Components {
    const numbers = this.#withParts((parts) => parts.toComponents('secret'));
    return { ...numbers, ...modularityOf(this.publicKey) } as Components;
  }

  toBytes(): Bytes {
    return concatenate(
      writeHeader({ ...this.backend.header, kind: 'secret key' }),
      this.secret().body,
    );
  }

  protected get backend(): ResidueBackend<unknown> {
    return this.#backend;
  }

  /** A formula with the secret among its constants, recorded on first use. */
  protected formula(
    name: string,
    record: (parts: Parts, layout: Layout, recorder: Recorder) => void,
  ): Formula {
    const { formulas } = this.secret();
    const formula =
      formulas.get(name) ??
      this.#withParts((parts) => {
        const recorder = new Recorder();
        const encryption = this.#descriptor.encryption(
          parts,
          (base, bits) => (e) => base.power(e, bits),
          true,
        );
        record(parts, new Layout(encryption), recorder);
        return recorder.compile();
      });
    formulas.set(name, formula);
    return formula;
  }

  protected decryptList(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    return Activity.run(options, (activity) =>
      this.decryptSlot(ciphertexts, 0, options, activity, 1),
    );
  }

  protected async decryptSlot(
    ciphertexts: Uint8Array[],
    slot: number,
    options: DecryptOptions,
    activity: Activity,
    share: number,
  ): Promise<bigint[]> {
    const decode = decoderFor(this.backend, options);
    const read = (value: Uint8Array): bigint => decode(fromBigEndian(value));
    return this.#inPages(ciphertexts, () => this.#decryption(slot), read, { activity, share });
  }

  #decryption(slot: number): Formula {
    return this.formula(`decrypt ${slot}`, (parts, layout, recorder) => {
      const c = layout.readMembers(recorder, 0);
      layout.writeValue(recorder, this.#descriptor.decrypt(parts, layout.encryption, c, slot));
    });
  }

  #zeroTest(): Formula {
    const { isZero, decrypt } = this.#descriptor;
    return this.formula('isZero', (parts, layout, recorder) => {
      const c = layout.readMembers(recorder, 0);
      layout.writeValue(
        recorder,
        isZero?.(parts, c) ?? decrypt(parts, layout.encryption, c, 0).equals(0),
      );
    });
  }

  /** The formula is asked for at each page, since disposing of the key wipes it. */
  #inPages<T>(
    ciphertexts: readonly Uint8Array[],
    formula: () => Formula,
    read: (value: Uint8Array) => T,
    place: { activity: Activity; share: number },
  ): Promise<T[]> {
    const { engine, codec } = this.backend;
    return inPages(ciphertexts, { ...place, size: pageItems(codec.slotBytes) }, (page, part) =>
      engine.run(this.#reading(formula(), page, read), part),
    );
  }

  #withParts<T>(use: (parts: Parts) => T): T {
    return Workspace.with(this.backend.engine, (workspace) => {
      const parts = new Parts(workspace, this.#descriptor.fields);
      parts.readBody(this.secret().body, 'secret');
      return use(parts);
    });
  }

  /** The call of a formula that gives one number for each ciphertext. */
  #reading<T>(
    { bytes, isHeavy }: Formula,
    ciphertexts: Uint8Array[],
    read: (value: Uint8Array) => T,
  ): Call<T[]> {
    const { valueBytes } = this.backend.layout;
    return {
      operation: 'evaluate',
      count: ciphertexts.length,
      inputs: [bytes, undefined, this.backend.codec.toSlots(ciphertexts)],
      output: ciphertexts.length * valueBytes,
      isHeavy,
      read: (output) => mapItems(pieces(output, valueBytes), read),
    };
  }
}
