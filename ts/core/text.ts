// The text form of every object: standard base64, which is safe in JSON.
import { asBytes, type Bytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

// Keys pass through here, so characters are worked out rather than looked up by secret index.
const within = (code: number, first: number, last: number): number =>
  ((first - 1 - code) & (code - last - 1)) >> 31;

function characterOf(digit: number): number {
  return (
    (within(digit, 0, 25) & (digit + 65)) |
    (within(digit, 26, 51) & (digit + 71)) |
    (within(digit, 52, 61) & (digit - 4)) |
    (within(digit, 62, 62) & 43) |
    (within(digit, 63, 63) & 47)
  );
}

/** The value of a base64 digit, or -1 for a character outside the alphabet. */
function digitOf(code: number): number {
  const successor =
    (within(code, 65, 90) & (code - 64)) |
    (within(code, 97, 122) & (code - 70)) |
    (within(code, 48, 57) & (code + 5)) |
    (within(code, 43, 43) & 63) |
    (within(code, 47, 47) & 64);
  return successor - 1;
}

const PADDING = 61;
const ascii = new TextDecoder();

/** The base64 of a key, ciphertext or point. */
export function toText(bytes: Uint8Array): string {
  const { length } = asBytes(bytes, 'bytes');
  const codes = new Uint8Array(4 * Math.ceil(length / 3));
  for (let from = 0, to = 0; from < length; from += 3) {
    const group =
      ((bytes[from] ?? 0) << 16) | ((bytes[from + 1] ?? 0) << 8) | (bytes[from + 2] ?? 0);
    for (let shift = 18; shift >= 0; shift -= 6) codes[to++] = characterOf((group >> shift) & 63);
  }
  const text = ascii.decode(codes.fill(PADDING, Math.ceil((4 * length) / 3)));
  codes.fill(0);
  return text;
}

/** Like {@link fromText}, but a fault has the code and the name of the object that was expected. */
export function decodeText(text: unknown, name: string, code: ErrorCode): Bytes {
  if (typeof text !== 'string') throw wrongType(name, 'a base64 string', text, code);
  const digits = text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
  const bytes = new Uint8Array(Math.floor((3 * digits) / 4));
  let faults = text.length % 4 === 0 ? 0 : -1;
  let pending = 0;
  let pendingBits = 0;
  for (let from = 0, to = 0; from < digits; from++) {
    const digit = digitOf(text.charCodeAt(from));
    faults |= digit;
    pending = (pending << 6) | (digit & 63);
    pendingBits += 6;
    if (pendingBits >= 8) {
      pendingBits -= 8;
      bytes[to++] = pending >> pendingBits;
      pending &= (1 << pendingBits) - 1;
    }
  }
  if (faults >= 0 && pending === 0) return bytes;
  bytes.fill(0);
  const problem = `${name} is not base64 with padding.`;
  throw new BlindsumError(code, problem, 'Check that it was copied whole.');
}

/** The bytes of a text from {@link toText}. Only that one spelling of them is accepted. */
export function fromText(text: string): Bytes {
  return decodeText(text, 'The text', 'INVALID_ARGUMENT');
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The text of a file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark. */
export function encodingOf(start: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  return start[0] === 0xfe && start[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** Whether a text is pairs of hex digits, in either case. */
export function isHex(text: string): boolean {
  let holds = text.length % 2 === 0 ? -1 : 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    holds &= within(code, 48, 57) | within(code | 32, 97, 102);
  }
  return holds !== 0;
}

/** The bytes of hex digits that the caller has checked. */
export function fromHex(hex: string): Bytes {
  const digit = (at: number): number => (hex.charCodeAt(at) & 15) + 9 * (hex.charCodeAt(at) >> 6);
  return Uint8Array.from(
    { length: hex.length >> 1 },
    (_, i) => 16 * digit(2 * i) + digit(2 * i + 1),
  );
}
