// What all objects of payments share (docs/payments.md#formats): a header of kind 'transfer' that
// names their ledger, a byte for their type, and fields of fixed lengths.

import { concatenate } from '../core/bytes.js';
import { HEADER_BYTES, type Header, readHeader, writeHeader } from '../core/header.js';
import { asBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { TWISTED } from '../schemes/twisted-elgamal/variant.js';

/** A type's number is its place here, from 1. */
export const TYPES = [
  'transfer',
  'registration',
  'collection',
  'terms',
  'ledger',
  'exact-collection',
  'extended-ledger',
] as const;
export type ObjectType = (typeof TYPES)[number];

/** Amounts and sequence numbers have 48 bits. */
const NUMBER_BYTES = 6;
export const MAX_NUMBER = 2 ** (8 * NUMBER_BYTES) - 1;

export function numberBytes(value: number): Uint8Array {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(value));
  return bytes.subarray(-NUMBER_BYTES);
}

export function writeHead(type: ObjectType, group: number, fingerprint: Uint8Array): Uint8Array {
  const header = writeHeader({ kind: 'transfer', scheme: TWISTED.id, group, fingerprint });
  return concatenate(header, [TYPES.indexOf(type) + 1]);
}

/** Takes the fields of an object in turn, as copies. */
export class Reader {
  readonly header: Header;
  readonly type: ObjectType;
  readonly #bytes: Uint8Array;
  #at = HEADER_BYTES + 1;

  constructor(value: unknown, name: string, wanted: readonly ObjectType[]) {
    this.#bytes = asBytes(value, name, 'INVALID_MESSAGE');
    this.header = readHeader(this.#bytes, 'transfer');
    const type =
      this.header.scheme === TWISTED.id ? TYPES[(this.#bytes[HEADER_BYTES] ?? 0) - 1] : undefined;
    if (type === undefined || !wanted.includes(type)) {
      const problem = `${name} must be of the type ${wanted.join(' or ')}, but is ${type ? `of the type ${type}` : 'damaged'}.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Check the file or the argument.');
    }
    this.type = type;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  /** A view of all that was taken so far. */
  get taken(): Uint8Array {
    return this.#bytes.subarray(0, this.#at);
  }

  take(length: number): Uint8Array {
    if (length > this.left) throw this.damaged();
    this.#at += length;
    return new Uint8Array(this.#bytes.subarray(this.#at - length, this.#at));
  }

  /** The last field. */
  takeLast(length: number): Uint8Array {
    if (length !== this.left) throw this.damaged();
    return this.take(length);
  }

  number(): number {
    return this.take(NUMBER_BYTES).reduce((value, byte) => 256 * value + byte, 0);
  }

  damaged(): BlindsumError {
    return damaged(this.type);
  }
}

export function damaged(type: ObjectType): BlindsumError {
  const problem = `The bytes of the ${type} are cut or damaged.`;
  return new BlindsumError('INVALID_MESSAGE', problem, 'Get them again.');
}
