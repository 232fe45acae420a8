// Ciphertexts under one key, between the caller's bytes and the C core's slots. A ciphertext is a
// header, a form byte and a body; its slot is the last two, padded to the size of the working form.
import { asBytes, type Bytes, isBytes } from '../runtime/arguments.js';
import { BlindsumError, eachItem } from '../runtime/errors.js';
import type { Writer } from '../runtime/job.js';
import { concatenate, startsWith } from './bytes.js';
import { COMPACT, type PointEncoding, WORKING } from './groups.js';
import { HEADER_BYTES, type Header, readHeader, writeHeader } from './header.js';
import { toHex } from './text.js';

const LEAD_BYTES = 16; // room for the first header, and aligned

let layout = new Uint8Array();

/** The buffer that serves every page. A fresh one would cost more in page faults than the copying. */
function layoutSpace(length: number): Bytes {
  if (layout.length < length) layout = new Uint8Array(length);
  return layout.subarray(0, length);
}

export class CiphertextCodec {
  readonly slotBytes: number;
  /** The smallest form that the scheme has. */
  readonly compactForm: PointEncoding;
  readonly #header: Uint8Array;
  readonly #fingerprint: string;
  readonly #bodyBytes: readonly number[];

  constructor(
    key: Omit<Header, 'kind'>,
    bodyBytes: readonly [working: number] | readonly [working: number, compact: number],
  ) {
    this.#header = writeHeader({ ...key, kind: 'ciphertext' });
    this.#fingerprint = toHex(key.fingerprint);
    this.#bodyBytes = bodyBytes;
    this.slotBytes = 1 + bodyBytes[0];
    this.compactForm = bodyBytes.length > 1 ? COMPACT : WORKING;
  }

  #lengthIn(form: number | undefined): number {
    return HEADER_BYTES + 1 + (this.#bodyBytes[form ?? -1] ?? Number.NaN);
  }

  /** Why a value is not the envelope of a ciphertext under this key. */
  #faultIn(value: unknown): BlindsumError {
    const bytes = asBytes(value, 'A ciphertext', 'INVALID_CIPHERTEXT');
    const { fingerprint } = readHeader(bytes, 'ciphertext');
    if (!startsWith(bytes, this.#header)) {
      const problem = `The ciphertext is for another key (${toHex(fingerprint)}) than this one (${this.#fingerprint}).`;
      return new BlindsumError('KEY_MISMATCH', problem, 'Use the key that it was encrypted under.');
    }
    const length = this.#lengthIn(bytes[HEADER_BYTES]);
    const fault = length ? `has ${bytes.length} bytes instead of ${length}` : 'has no known form';
    const hint = 'It was cut or damaged: get it again.';
    return new BlindsumError('INVALID_CIPHERTEXT', `The ciphertext ${fault}.`, hint);
  }

  /** Throws unless the envelope is of this key, and the length fits its form. */
  check(bytes: Uint8Array): void {
    if (
      isBytes(bytes) &&
      startsWith(bytes, this.#header) &&
      bytes.length === this.#lengthIn(bytes[HEADER_BYTES])
    )
      return;
    throw this.#faultIn(bytes);
  }

  // Engines copy to and from shared memory a byte at a time unless both ends are aligned. So a
  // batch is laid out in plain memory, and crosses in one piece.

  /** Checks the envelopes as it writes; the C core checks the bodies. */
  toSlots(ciphertexts: readonly Uint8Array[]): Writer {
    const write = (into: Uint8Array): void => {
      eachItem(ciphertexts, (bytes) => this.check(bytes));
      if (ciphertexts.length === 1) {
        into.set((ciphertexts[0] as Uint8Array).subarray(HEADER_BYTES));
        return;
      }
      into.set(this.#layOut(ciphertexts, layoutSpace(LEAD_BYTES + into.length)));
    };
    return { length: ciphertexts.length * this.slotBytes, write };
  }

  /** Checks the envelopes now, and copies the slots out: `size` of them to each page. */
  toPages(ciphertexts: readonly Uint8Array[], size: number): Uint8Array[] {
    eachItem(ciphertexts, (bytes) => this.check(bytes));
    return Array.from({ length: Math.ceil(ciphertexts.length / size) }, (_, number) => {
      const page = ciphertexts.slice(number * size, (number + 1) * size);
      return this.#layOut(page, new Uint8Array(LEAD_BYTES + page.length * this.slotBytes));
    });
  }

  /** Whole ciphertexts go in from the last, so each header is overwritten by the slot before it. */
  #layOut(ciphertexts: readonly Uint8Array[], space: Uint8Array): Uint8Array {
    for (let index = ciphertexts.length - 1; index >= 0; index--)
      space.set(
        ciphertexts[index] as Uint8Array,
        LEAD_BYTES - HEADER_BYTES + index * this.slotBytes,
      );
    return space.subarray(LEAD_BYTES);
  }

  /** The ciphertext in the first of some slots. */
  readonly fromSlot = (slots: Uint8Array, at = 0): Bytes => {
    const bytes = new Uint8Array(this.#lengthIn(slots[at]));
    bytes.set(this.#header);
    bytes.set(slots.subarray(at, at + bytes.length - HEADER_BYTES), HEADER_BYTES);
    return bytes;
  };

  readonly fromSlots = (output: Uint8Array): Bytes[] => {
    const slots = output.slice();
    return Array.from({ length: slots.length / this.slotBytes }, (_, index) =>
      this.fromSlot(slots, index * this.slotBytes),
    );
  };

  /** Puts a bare compact body in its envelope. */
  wrap(raw: Uint8Array): Bytes {
    const { length } = asBytes(raw, 'A raw ciphertext', 'INVALID_CIPHERTEXT');
    if (length !== this.#bodyBytes[this.compactForm]) {
      const problem = `A raw ciphertext has ${this.#bodyBytes[this.compactForm]} bytes, but this has ${length}.`;
      throw new BlindsumError('INVALID_CIPHERTEXT', problem, 'Check its encoding.');
    }
    return concatenate(this.#header, formByte(this.compactForm), raw);
  }

  unwrap(ciphertext: Uint8Array): Bytes {
    return ciphertext.slice(HEADER_BYTES + 1);
  }
}

export function formByte(form: PointEncoding): Bytes {
  return Uint8Array.of(form);
}
