// Signs whatever it is told to, with the secrets of a board's parties: for tests in which they cheat.
import { electionDigest } from './ballot.js';
import { splitBid } from './bid.js';
import { type Committee, senderOf, trusteeDigest } from './key.js';
import { at, type Field, framed, header, hex, join, KIND, merkleRoot } from './notation.js';
import { isSignedBy, noticeDigest } from './notice.js';
import { type KeyPair, Prover } from './prover.js';

const prover = new Prover();

export class Forger {
  readonly #committee: Committee;
  readonly #trustees: readonly KeyPair[];

  /** `trustees` has the signing key of each. */
  constructor(committee: Committee, trustees: readonly KeyPair[]) {
    this.#committee = committee;
    this.#trustees = trustees;
  }

  #signNotice(signer: KeyPair, bytes: Buffer): Buffer {
    return join(bytes, prover.sign(signer, noticeDigest(this.#committee.terms.id, bytes)));
  }

  #signAsTrustee(trustee: number, bytes: Buffer): Buffer {
    const digest = trusteeDigest(this.#committee, bytes);
    return join(bytes, prover.sign(at(this.#trustees, trustee - 1), digest));
  }

  notice(signer: KeyPair, type: string, ...fields: Field[]): Buffer {
    const head = header(KIND.notice, this.#committee.terms.id);
    return this.#signNotice(signer, join(head, framed([type, ...fields])));
  }

  /** The receipt for the last of these codes. */
  receipt(signer: KeyPair, codes: readonly Buffer[]): object {
    const [position, root] = [codes.length - 1, merkleRoot(codes)];
    const code = at(codes, position);
    const signature = this.notice(signer, 'receipt', code, position, root).subarray(-97);
    const fields = { trackingCode: hex(code), position, root: hex(root), status: 'counted' };
    const board = hex(this.#committee.terms.id);
    return { version: 1, board, ...fields, signature: signature.toString('base64') };
  }

  trusteeMessage(trustee: number, type: number, ...body: Uint8Array[]): Buffer {
    const head = header(KIND.trustee, this.#committee.committeeId);
    return this.#signAsTrustee(trustee, join(head, Buffer.of(type, trustee), ...body));
  }

  /**
   * `edited` with a new signature in the place of its old one, by whoever signed `original`: a
   * trustee, or one of `signers`. `keyId` is needed for a ballot or a bid.
   */
  signAgain(original: Buffer, edited: Buffer, signers: readonly KeyPair[], keyId: Buffer): Buffer {
    const unsigned = edited.subarray(0, -97);
    const signerOf = (digest: Buffer, signature: Buffer = original.subarray(-97)): KeyPair =>
      signers.find(({ point }) => isSignedBy(point, digest, signature)) as KeyPair;
    if (original[3] === KIND.trustee) return this.#signAsTrustee(senderOf(original), unsigned);
    if (original[3] === KIND.notice) {
      const digest = noticeDigest(this.#committee.terms.id, original.subarray(0, -97));
      return this.#signNotice(signerOf(digest), unsigned);
    }
    if (original[3] === KIND.ballot) {
      const voter = signerOf(electionDigest({ id: keyId }, original.subarray(0, -97)));
      return join(unsigned, prover.sign(voter, electionDigest({ id: keyId }, unsigned)));
    }
    const [before, after] = [splitBid(keyId, original), splitBid(keyId, edited)];
    const signature = prover.sign(signerOf(before.code, before.signature), after.code);
    return join(edited.subarray(0, 61), after.sealHash, signature, edited.subarray(190));
  }
}
