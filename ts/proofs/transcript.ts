// How a list of fields becomes the bytes that are hashed, such that no two lists give the same.
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

/** Text counts as its UTF-8, and an integer as the text of its decimal digits. */
export type Field = Uint8Array | string | number | bigint;

/** What a proof is about, beyond its statement: an election, a sender, a position. */
export type Context = Uint8Array | string;

const LENGTH_BYTES = 4;
const MAX_CONTEXT_BYTES = 2 ** 24;
const LONE_SURROGATE = /\p{Surrogate}/u;
const utf8 = new TextEncoder();

/** Each field in turn, after its length in four bytes, big-endian. */
export function framed(fields: readonly Field[]): Uint8Array {
  const parts = fields.map((field) => (isBytes(field) ? field : utf8.encode(String(field))));
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + LENGTH_BYTES + part.length, 0));
  const view = new DataView(whole.buffer);
  let at = 0;
  for (const part of parts) {
    view.setUint32(at, part.length);
    whole.set(part, at + LENGTH_BYTES);
    at += LENGTH_BYTES + part.length;
  }
  return whole;
}

/** The fields of {@link framed}, as views, or `undefined` if the bytes are not such a list. */
export function unframed(bytes: Uint8Array, maxFields: number): Uint8Array[] | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const fields: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    if (at + LENGTH_BYTES > bytes.length || fields.length === maxFields) return undefined;
    const end = at + LENGTH_BYTES + view.getUint32(at);
    if (end > bytes.length) return undefined;
    fields.push(bytes.subarray(at + LENGTH_BYTES, end));
    at = end;
  }
  return fields;
}

/** Half a surrogate pair has no UTF-8, so texts that differ only there would hash alike. */
export function isWellFormed(text: string): boolean {
  return !LONE_SURROGATE.test(text);
}

/** A copy of a caller's context, as bytes. */
export function readContext(context: unknown, name = 'context'): Uint8Array {
  if (!isBytes(context) && typeof context !== 'string')
    throw wrongType(name, 'a string or bytes that say what this is for', context);
  if (context.length > MAX_CONTEXT_BYTES) {
    const reason = `The ${name} may be ${MAX_CONTEXT_BYTES} long at most. Pass a hash of it.`;
    throw new BlindsumError('LIMIT_EXCEEDED', reason);
  }
  if (isBytes(context)) return new Uint8Array(context);
  if (isWellFormed(context)) return utf8.encode(context);
  throw new BlindsumError('INVALID_ARGUMENT', `The ${name} has half a character. Pass whole text.`);
}

/** A proof's context as bytes. `null` stands for none, which hashes as the empty context. */
export function readProofContext(context: unknown): Uint8Array {
  return context === null ? new Uint8Array() : readContext(context);
}
