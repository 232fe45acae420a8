// "Notices" in docs/formats/record.md.
import { check, H, header, KIND, type Point, pointBytes, Reader } from './notation.js';
import { checkProof, signatureOf } from './proof.js';
import { remember } from './remember.js';

/** The number of fields after the type. */
const LENGTHS = { join: 2, replacement: 3, order: 0, closing: 5, receipt: 3, objection: 2 };

export const noticeDigest = (boardId: Buffer, signed: Buffer): Buffer =>
  H('notice', [boardId, signed]);

export function isSignedBy(key: Point | undefined, digest: Buffer, signature: Buffer): boolean {
  if (!key) return false;
  return remember(['signature', pointBytes([key]), digest, signature], () => {
    try {
      checkProof(signature, signatureOf(key, digest));
      return true;
    } catch {
      return false;
    }
  });
}

/** A notice, whose fields are taken in turn. */
export class Notice {
  readonly digest: Buffer;
  readonly #signature: Buffer;
  readonly #fields: Buffer[];

  constructor(boardId: Buffer, bytes: Buffer, type: keyof typeof LENGTHS) {
    const signed = bytes.subarray(0, -97);
    const reader = new Reader(signed);
    reader.expect(header(KIND.notice, boardId), 'header');
    check(String(reader.field()) === type, `a notice is no ${type}`);
    this.#fields = reader.fields();
    check(this.#fields.length === LENGTHS[type], 'a notice has the wrong number of fields');
    this.digest = noticeDigest(boardId, signed);
    this.#signature = bytes.subarray(-97);
  }

  bytes(): Buffer {
    return this.#fields.shift() as Buffer;
  }

  text(): string {
    const bytes = this.bytes();
    check(Buffer.from(String(bytes)).equals(bytes), 'a field is not UTF-8');
    return String(bytes);
  }

  number(): number {
    const digits = this.text();
    check(/^(0|[1-9]\d{0,14})$/.test(digits), 'a number is misspelt');
    return Number(digits);
  }

  isFrom(key: Point | undefined): boolean {
    return isSignedBy(key, this.digest, this.#signature);
  }
}
