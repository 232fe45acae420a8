// What never changes about a ledger. Its id is their hash, and is part of every challenge.
import { concatenate, sameBytes } from '../core/bytes.js';
import { COMPACT, type GroupName, groupNumbered } from '../core/groups.js';
import { FINGERPRINT_BYTES, writeHeader } from '../core/header.js';
import { randomBytes } from '../core/random.js';
import { toHex } from '../core/text.js';
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { createBackend } from '../schemes/elgamal/public-key.js';
import { TWISTED } from '../schemes/twisted-elgamal/variant.js';
import { damaged, numberBytes, ObjectReader, type ObjectType, TYPES } from './format.js';
import { loadPayments, type PaymentsModule } from './module.js';

/** A public key, without the tables that encrypting to it would need. */
export interface AccountKey {
  point: Uint8Array;
  fingerprint: Uint8Array;
}

const SALT_BYTES = 32;

export class LedgerTerms {
  readonly module: PaymentsModule;
  readonly group: GroupName;
  readonly bytes: Bytes;
  readonly auditor: AccountKey;
  readonly maxSupply: bigint;
  readonly context: Uint8Array;
  readonly #id: Uint8Array;

  private constructor(
    module: PaymentsModule,
    auditor: Uint8Array,
    maxSupply: number,
    salt: Uint8Array,
    context: Uint8Array,
  ) {
    const body = concatenate(auditor, numberBytes(maxSupply), salt, context);
    this.module = module;
    this.group = module.algebra.group.name;
    this.#id = Transcript.hash(module.algebra, 'payments/terms', [body]);
    this.bytes = concatenate(this.head('terms'), body);
    this.auditor = this.accountKey(auditor);
    this.maxSupply = BigInt(maxSupply);
    this.context = context;
  }

  /** The terms of a new ledger. A random salt sets it apart from all others. */
  static async create(
    group: GroupName,
    auditor: Uint8Array,
    maxSupply: number,
    context: Uint8Array,
  ): Promise<LedgerTerms> {
    const salt = randomBytes(SALT_BYTES);
    return new LedgerTerms(await loadPayments(group), auditor, maxSupply, salt, context);
  }

  static async read(bytes: unknown): Promise<LedgerTerms> {
    const reader = new ObjectReader(bytes, 'terms', ['terms']);
    const { name, pointBytes, family } = groupNumbered(reader.header.group);
    if (family === 'modp') throw damaged(reader.type);
    const [auditor, maxSupply, salt, context] = [
      reader.take(pointBytes[COMPACT]),
      reader.number(),
      reader.take(SALT_BYTES),
      reader.take(reader.remaining),
    ];
    const module = await loadPayments(name);
    if (!module.algebra.isKey(auditor)) throw damaged(reader.type);
    const terms = new LedgerTerms(module, auditor, maxSupply, salt, context);
    if (!sameBytes(terms.#fingerprint, reader.header.fingerprint)) throw damaged(reader.type);
    return terms;
  }

  get #fingerprint(): Uint8Array {
    return this.#id.subarray(0, FINGERPRINT_BYTES);
  }

  /** The start of an object of this ledger. */
  head(type: ObjectType): Bytes {
    const [group, fingerprint] = [this.module.algebra.group.id, this.#fingerprint];
    const header = writeHeader({ kind: 'transfer', scheme: TWISTED.id, group, fingerprint });
    return concatenate(header, [TYPES.indexOf(type) + 1]);
  }

  /** Throws unless the object is of this ledger. */
  check({ header, type }: ObjectReader): void {
    if (
      header.group === this.module.algebra.group.id &&
      sameBytes(header.fingerprint, this.#fingerprint)
    )
      return;
    const problem = `The ${type} is for another ledger (${toHex(header.fingerprint)}) than this one (${toHex(this.#fingerprint)}).`;
    throw new BlindsumError('KEY_MISMATCH', problem, "Make it under this ledger's terms.");
  }

  /** Hashes fields with this ledger's id. A proof's context is this hash of its message's start. */
  hash(type: Exclude<ObjectType, 'extended-ledger'>, ...fields: Uint8Array[]): Bytes {
    return Transcript.hash(this.module.algebra, `payments/${type}`, [this.#id, ...fields]);
  }

  /** Checks a key's point, and works out its fingerprint. */
  accountKey(point: Uint8Array): AccountKey {
    return { point, fingerprint: createBackend(this.module.twisted, point).header.fingerprint };
  }
}
