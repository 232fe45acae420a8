// "Bids" in docs/formats/auction.md.
import type { Vector } from './joint.js';
import { check, G, H, header, KIND, type Point, Reader, readCredential } from './notation.js';
import { isSignedBy } from './notice.js';
import { readProof } from './proof.js';

/** A bid whose signature holds. */
export interface Bid {
  readonly sender: Point;
  /** In base64. */
  readonly credential: string;
  readonly name: string;
  readonly code: Buffer;
  /** The ciphertexts of its bits. It throws if the bid is void. */
  open(): Vector;
}

export const nameKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

export function checkName(name: string): void {
  const isPlain = name === name.trim() && !/[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(name);
  check(isPlain && nameKey(name) !== '', 'a name is not valid');
}

/** The fields of a bid, and its hashes as they should be. Nothing is checked. */
export function splitBid(id: Buffer, bytes: Buffer) {
  const reader = new Reader(bytes);
  const [head, credential] = [reader.take(14), reader.take(47).toString('base64')];
  const [statedHash, signature] = [reader.take(32), reader.take(97)];
  const [name, seal] = [reader.take(reader.take(1).readUInt8()), reader.rest()];
  const [binding, sealHash] = [H('bid', [id, credential, name]), H('bid/seal', [seal])];
  const code = H('bid/ticket', [binding, sealHash]);
  return { head, credential, statedHash, signature, name, seal, binding, sealHash, code };
}

export function readBid({ id, key }: { id: Buffer; key: Point }, bits: number, bytes: Buffer): Bid {
  const { credential, code, seal, ...parts } = splitBid(id, bytes);
  const [sender, name] = [readCredential(credential), String(parts.name)];
  check(parts.head.equals(header(KIND.bid, id)), 'wrong header');
  check(Buffer.from(name).equals(parts.name), 'a name is not UTF-8');
  check(seal.length === bits * (66 + 2 * 130), 'a seal has the wrong length');
  check(parts.statedHash.equals(parts.sealHash), 'wrong hash of a seal');
  check(isSignedBy(sender, code, parts.signature), "wrong signature of a bidder's");
  const open = (): Vector => {
    const reader = new Reader(seal);
    const ciphertexts = reader.ciphertexts(bits);
    const claims = ciphertexts.map(([C1, C2]) => ({
      equations: [
        { image: C1, base: G },
        { image: C2, base: key },
      ],
      values: [0n, 1n],
    }));
    readProof(reader, { prefix: parts.binding, points: ciphertexts.flat(), claims });
    return ciphertexts;
  };
  return { sender, credential, name, code, open };
}
