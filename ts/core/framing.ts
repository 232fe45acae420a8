// A list of fields as bytes, each after its length, so that no two lists give the same bytes.
import { type Bytes, isBytes } from '../runtime/arguments.js';

/** Text counts as its UTF-8, and an integer as the text of its decimal digits. */
export type Field = Uint8Array | string | number | bigint;

const LENGTH_BYTES = 4;
const utf8 = new TextEncoder();
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Writes each field in turn, after its length in four bytes, big-endian. */
export function framed(fields: readonly Field[]): Bytes {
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
