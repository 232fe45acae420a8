// A message of a protocol as bytes (docs/formats/protocols.md): "BSP", a version, the message's
// number, and then its type and its fields, each after its length. Numbers are four bytes,
// big-endian.
import { bigEndian, concatenate, startsWith } from '../core/bytes.js';
import { framed, unframed } from '../core/framing.js';
import { type Bytes, isBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { MAX_MESSAGE_BYTES } from './channel.js';

const MAGIC = Uint8Array.of(0x42, 0x53, 0x50);
const VERSION = 1;
const HEAD_BYTES = 8;
const MAX_FIELDS = 2 ** 20;
const TYPE = /^[a-z0-9 /-]{1,64}$/;

export interface ProtocolMessage {
  number: number;
  /** Up to 64 small letters, digits, spaces, hyphens and slashes. */
  type: string;
  fields: readonly Uint8Array[];
}

export function invalidMessage(fault: string, cause?: unknown): BlindsumError {
  const problem = `The other party's message ${fault}.`;
  const hint =
    'Check that both run the same protocol with the same keys and options, and run it again over a new channel.';
  return new BlindsumError('INVALID_MESSAGE', problem, { hint, cause });
}

/** Refuses a message of so many fields, each of about `size` bytes, before any is worked out. */
export function checkFits(fields: number, size: number): void {
  if (fields <= MAX_FIELDS && fields * (4 + size) <= MAX_MESSAGE_BYTES) return;
  const problem = `A message may have ${MAX_MESSAGE_BYTES} bytes and ${MAX_FIELDS} fields at most.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Split the batch.');
}

export function encodeMessage({ number, type, fields }: ProtocolMessage): Bytes {
  checkFits(fields.length, 0);
  const bytes = concatenate(MAGIC, [VERSION], bigEndian(number, 4), framed([type, ...fields]));
  checkFits(1, bytes.length - 4);
  return bytes;
}

/** Parses a message, whose fields are views of `source`. */
export function decodeMessage(source: unknown): ProtocolMessage {
  if (!isBytes(source) || source.length < HEAD_BYTES || !startsWith(source, MAGIC))
    throw invalidMessage('is not one of a blindsum protocol');
  if (source[3] !== VERSION) {
    const problem = `The other party speaks version ${source[3]} of the protocols, and this one ${VERSION}.`;
    throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Update the older of the two.');
  }
  const { buffer, byteOffset, length } = source;
  const body = new Uint8Array(buffer, byteOffset + HEAD_BYTES, length - HEAD_BYTES);
  const fields = unframed(body, MAX_FIELDS + 1);
  if (!fields) throw invalidMessage('is cut short, or has too many fields');
  const type = new TextDecoder().decode(fields.shift()?.slice(0, 65));
  if (!TYPE.test(type)) throw invalidMessage('has no type');
  return { number: new DataView(buffer, byteOffset).getUint32(4), type, fields };
}
