// "share" and "result" in docs/formats/record.md: from the totals to their numbers.
import { list, whole } from './json.js';
import { type Key, lagrange, MESSAGE, readTrusteeMessage, senderOf } from './key.js';
import {
  areDistinct,
  at,
  type Ciphertext,
  check,
  G,
  H,
  type Point,
  pointBytes,
  sum,
  times,
} from './notation.js';
import { checkProof, multiplesOf } from './proof.js';
import { remember } from './remember.js';

export class Shares {
  readonly request: Buffer;
  readonly #key: Key;
  readonly #listHash: Buffer;
  readonly #totals: readonly Ciphertext[];
  /** The multiples D of each trustee. */
  readonly #multiples = new Map<number, Point[]>();

  constructor(key: Key, listHash: Buffer, totals: readonly Ciphertext[]) {
    this.request = H('decryption-share', [key.transcript, listHash, pointBytes(totals.flat())]);
    this.#key = key;
    this.#listHash = listHash;
    this.#totals = totals;
  }

  #readShare(trustee: number, message: Buffer): Point[] {
    const reader = readTrusteeMessage(this.#key, message, MESSAGE.share, trustee);
    reader.expect(this.request, 'request');
    const bases = this.#totals.map(([C1]) => C1);
    const multiples = reader.points(bases.length);
    const key = at(this.#key.verificationPoints, trustee - 1);
    checkProof(reader.rest(), multiplesOf(this.request, key, bases, multiples));
    return multiples;
  }

  addShare(stated: unknown, message: Buffer): void {
    const least = 1 + Math.max(0, ...this.#multiples.keys());
    const trustee = whole(stated, least, this.#key.signers.length);
    const isEmpty = this.#totals.length === 0 && message.length === 0;
    const multiples = remember(['share', this.request, trustee, message], () =>
      isEmpty ? [] : this.#readShare(trustee, message),
    );
    check(isEmpty || this.#totals.length > 0, 'there is a share, but no total');
    this.#multiples.set(trustee, multiples);
  }

  addRelease(stated: unknown, message: Buffer): void {
    const [t, n] = [this.#key.terms.threshold, this.#key.signers.length];
    const reader = readTrusteeMessage(this.#key, message, MESSAGE.release, whole(stated, 1, n));
    const [gone, share, endorsements] = [[...reader.field()], reader.field(), reader.fields()];
    for (const [i, trustee] of gone.entries()) whole(trustee, 1 + (gone[i - 1] ?? 0), n);
    for (const endorsement of endorsements) {
      const body = readTrusteeMessage(this.#key, endorsement, MESSAGE.endorsement).rest();
      check(body.equals(this.#listHash), 'an endorsement is of another list');
    }
    const endorsers = endorsements.map(senderOf);
    const g = gone.filter((trustee) => !endorsers.includes(trustee)).length;
    const needed = Math.max(t, Math.floor(n / 2) + 1, Math.floor((n - g + t - 1) / 2) + 1);
    check(areDistinct(endorsers) && endorsers.length >= needed, 'too few endorsements');
    this.addShare(stated, share);
  }

  /** m·G for each total. */
  unmask(): Point[] {
    const quorum = [...this.#multiples].slice(0, this.#key.terms.threshold);
    check(quorum.length === this.#key.terms.threshold, 'too few shares');
    const numbers = quorum.map(([j]) => j);
    return remember(['unmask', this.request, ...numbers], () =>
      this.#totals.map(([, C2], place) =>
        C2.subtract(sum(quorum.map(([j, D]) => times(lagrange(j, numbers), at(D, place))))),
      ),
    );
  }
}

/** The numbers whose multiples of G are these points. */
export const readTotals = (value: unknown, points: readonly Point[]): number[] =>
  list(value, points.length, points.length).map((total, place) => {
    const m = whole(total, 0);
    check(at(points, place).equals(times(m, G)), 'a total is not what the shares decrypt to');
    return m;
  });
