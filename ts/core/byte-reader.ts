/** Takes the fields of a binary object in turn, as views of its bytes. */
export class ByteReader {
  readonly #bytes: Uint8Array;
  readonly #damaged: () => Error;
  #offset = 0;

  /** `damaged` makes the error for bytes that end too early or too late. */
  constructor(bytes: Uint8Array, damaged: () => Error) {
    this.#bytes = bytes;
    this.#damaged = damaged;
  }

  get remaining(): number {
    return this.#bytes.length - this.#offset;
  }

  /** Everything that has been read so far. */
  get consumed(): Uint8Array {
    return this.#bytes.subarray(0, this.#offset);
  }

  take(length: number): Uint8Array {
    if (length > this.remaining) throw this.#damaged();
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }

  /** An unsigned big-endian integer of at most six bytes. */
  uint(length: number): number {
    return this.take(length).reduce((value, byte) => 256 * value + byte, 0);
  }

  /** Throws unless every byte has been read. */
  end(): void {
    if (this.remaining > 0) throw this.#damaged();
  }
}
