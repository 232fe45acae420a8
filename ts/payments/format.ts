// What all objects of payments share (docs/formats/payments.md#objects): a header of kind
// 'transfer' that names their ledger, a byte for their type, and fields of fixed lengths.
import { ByteReader } from '../core/byte-reader.js';
import { bigEndian } from '../core/bytes.js';
import { HEADER_BYTES, type Header, readHeader } from '../core/header.js';
import { asBytes, type Bytes, subject } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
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

export const numberBytes = (value: number): Bytes => bigEndian(value, NUMBER_BYTES);

/** Checks an object's header and type, and then takes its fields in turn, as copies. */
export class ObjectReader<Type extends ObjectType = ObjectType> extends ByteReader {
  readonly header: Header;
  readonly type: Type;

  constructor(value: unknown, name: string, wanted: readonly Type[]) {
    const bytes = asBytes(value, name, 'INVALID_MESSAGE');
    const header = readHeader(bytes, 'transfer');
    const found = header.scheme === TWISTED.id ? TYPES[(bytes[HEADER_BYTES] ?? 0) - 1] : undefined;
    const type = wanted.find((one) => one === found);
    if (!type) {
      const problem = phrase`${subject(name)} must be of the type ${wanted.join(' or ')}, but is ${found ? `of the type ${found}` : 'damaged'}.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Check the file or the argument.');
    }
    super(bytes, () => damaged(type));
    this.header = header;
    this.type = type;
    this.take(HEADER_BYTES + 1);
  }

  override take(length: number): Bytes {
    return new Uint8Array(super.take(length));
  }

  number(): number {
    return this.uint(NUMBER_BYTES);
  }
}

export function damaged(type: ObjectType): BlindsumError {
  const problem = `The bytes of the ${type} are cut or damaged.`;
  return new BlindsumError('INVALID_MESSAGE', problem, 'Get them again.');
}
