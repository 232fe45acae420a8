// A box is a file of rows of ciphertexts as JSON Lines, between a header and a summary
// (docs/formats/files.md). Each block of rows is followed by a hash of all before it, so a reader
// can check rows before it uses them, and still hold only one block.
import { createHash } from 'node:crypto';
import { BATCH_BYTES, BATCH_CELLS } from '../sheet.js';

export const FORMAT = 'blindsum box';
/** The latest version. Only a box with groups, choices or counts needs it, and any other is written as 2. */
export const BOX_VERSION = 3;
/** The length of the id by which a total remembers a box. */
export const PART_BYTES = 8;

/** What the last line says of a box, beside its rows and its hash. Version 1 has none of it. */
export interface Summary {
  /** The currency sign of each column, or ''. */
  units?: string[] | undefined;
  /** Only in a total: how many rows went into it. */
  terms?: number | undefined;
  /** Only in a total: whether `terms` may be too low, since it counts a total of version 1 as one row. */
  atLeast?: true | undefined;
  /** Only under a modular key: how large a column's total can be, encrypted (bound.ts). */
  bound?: Uint8Array | undefined;
  /** Only in a total: the ids of the boxes that went into it. */
  parts?: Uint8Array | undefined;
}

/** Whether a block, or a batch of blocks, takes no more rows. */
export const isFull = (cells: number, bytes: number): boolean =>
  cells >= BATCH_CELLS || bytes >= BATCH_BYTES;

/** One UTF-16 code unit as an escape of JSON. */
export const jsonEscape = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * JSON with escapes for all but ASCII. A box is plain ASCII, so that its hash survives a shell that
 * changes the encoding.
 */
export const asciiJson = (value: object): string =>
  JSON.stringify(value).replace(/[^ -~]/g, jsonEscape);

/** A line with a hash ends in 64 hex digits and `"}`. */
const HASH_ENDING_LENGTH = 66;

/** The SHA-256 of a box's text so far. */
export class RunningHash {
  readonly #hash = createHash('sha256');

  add(text: string): string {
    this.#hash.update(text);
    return text;
  }

  #ending(start: string): string {
    return `${this.#hash.update(start).copy().digest('hex')}"}`;
  }

  /** A line of these fields, and then the hash of everything before it. */
  writeLine(fields: object): string {
    const start = asciiJson({ ...fields, sha256: '' }).slice(0, -2);
    return start + this.add(`${this.#ending(start)}\n`);
  }

  /** Whether a line is what `writeLine` gave at this point. */
  checkLine(line: string): boolean {
    const ending = this.#ending(line.slice(0, -HASH_ENDING_LENGTH));
    this.add(`${ending}\n`);
    return line.endsWith(ending);
  }
}

// Ciphertexts are public, so they can take Node's base64, which is faster than the constant-time one.
export const toBase64 = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');

/** Decodes canonical base64, and gives `undefined` for anything else. */
export function fromBase64(text: unknown): Uint8Array | undefined {
  const bytes = typeof text === 'string' ? Buffer.from(text, 'base64') : undefined;
  return bytes?.toString('base64') === text ? bytes : undefined;
}
