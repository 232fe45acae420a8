// A map for the members of a long roll or the notes of a long list, as lines of JSON outside
// JavaScript's heap. The collector lets a heap grow to several times what is alive in it.

const PAGE_BYTES = 2 ** 16;
const NEWLINE = 10;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** A hash table with linear probing, at most half full. `get` gives a copy of what was set. */
export class PackedMap<Value> {
  /** Random, so that no list can be made whose keys collide. */
  readonly #seed = crypto.getRandomValues(new Uint32Array(1))[0] as number;
  /** Each slot's hash, which is never 0 unless the slot is empty, and where its line starts. */
  #hashes = new Uint32Array(16);
  #addresses = new Float64Array(16);
  #size = 0;
  readonly #pages: Uint8Array[] = [];
  #used = PAGE_BYTES;

  get(key: string): Value | undefined {
    return this.#find(key, this.#hashOf(key)).line?.[1];
  }

  set(key: string, value: Value): void {
    const hash = this.#hashOf(key);
    const { slot, line } = this.#find(key, hash);
    this.#hashes[slot] = hash;
    this.#addresses[slot] = this.#store(encoder.encode(`${JSON.stringify([key, value])}\n`));
    if (!line && 2 * ++this.#size > this.#hashes.length) this.#grow();
  }

  #hashOf(key: string): number {
    let hash = this.#seed;
    for (let at = 0; at < key.length; at++) {
      hash = Math.imul(hash ^ key.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash >>> 0 || 1;
  }

  /** The slot that has this key, with its line, or else the empty one where the key belongs. */
  #find(key: string, hash: number): { slot: number; line?: [string, Value] } {
    const mask = this.#hashes.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (this.#hashes[slot] === 0) return { slot };
      const line = this.#hashes[slot] === hash && this.#lineAt(this.#addresses[slot] as number);
      if (line && line[0] === key) return { slot, line };
    }
  }

  #lineAt(address: number): [string, Value] {
    const page = this.#pages[Math.floor(address / PAGE_BYTES)] as Uint8Array;
    const start = address % PAGE_BYTES;
    return JSON.parse(decoder.decode(page.subarray(start, page.indexOf(NEWLINE, start))));
  }

  /** Gives the line's address. A line that is longer than a page gets one of its own. */
  #store(line: Uint8Array): number {
    if (this.#used + line.length > PAGE_BYTES) {
      this.#pages.push(new Uint8Array(Math.max(PAGE_BYTES, line.length)));
      this.#used = 0;
    }
    const start = this.#used;
    this.#pages.at(-1)?.set(line, start);
    this.#used += line.length;
    return (this.#pages.length - 1) * PAGE_BYTES + start;
  }

  #grow(): void {
    const [hashes, addresses] = [this.#hashes, this.#addresses];
    this.#hashes = new Uint32Array(2 * hashes.length);
    this.#addresses = new Float64Array(2 * hashes.length);
    const mask = this.#hashes.length - 1;
    for (const [old, hash] of hashes.entries()) {
      if (hash === 0) continue;
      let slot = hash & mask;
      while (this.#hashes[slot] !== 0) slot = (slot + 1) & mask;
      this.#hashes[slot] = hash;
      this.#addresses[slot] = addresses[old] as number;
    }
  }
}
