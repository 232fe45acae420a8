// Every Fiat-Shamir challenge and every domain-separated hash of the protocols:
//
//     SHA-256(framed(["blindsum/1/" + label, …the domain's fields, …the transcript's fields]))
import { type Field, framed } from '../core/framing.js';
import { sha256 } from '../core/sha256.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';

/** The domain-separation labels. Each has one purpose, and stored proofs and records depend on it. */
// biome-ignore format: a row for each subject
export const LABELS = [
  'key-set', 'nonce',
  // Proofs about ciphertexts: ElGamal, Paillier and CL
  'proof/secret-key', 'proof/plaintext', 'proof/set', 'proof/range', 'proof/sum', 'proof/equal',
  'proof/decryption', 'proof/aggregate', 'proof/context',
  'paillier/plaintext', 'paillier/set', 'paillier/decryption', 'paillier/modulus',
  'proof/cl/plaintext', 'proof/cl/discrete-log',
  // Shuffles, and the generators of vector commitments
  'generators', 'shuffle', 'shuffle/piece', 'shuffle/challenge',
  // Threshold keys
  'committee', 'ceremony', 'trustee-message', 'deal', 'pad', 'complaint', 'transcript',
  'decryption-share',
  'paillier/transcript', 'paillier/share', 'paillier/share/weight', 'paillier/share/challenge',
  'cl/share', 'cl/weight', 'cl/logarithm',
  // Runs of the trustees
  'run', 'run/turn', 'run/context', 'run/nonces', 'vector/challenge', 'vector/dleq', 'vector/zeros', 'vector/sign-flip',
  'vector/blinding', 'run/trail', 'run/view',
  // Boards
  'terms', 'notice', 'list', 'offers',
  // Elections
  'manifest', 'trustees', 'questions', 'question', 'voters', 'election', 'election-message',
  'ballot', 'tracking', 'list/ballot', 'list/audit',
  // Auctions
  'auction', 'auction/list', 'auction/deal', 'auction/pad', 'auction/store', 'bid', 'bid/seal', 'bid/ticket',
  // Surveys
  'survey', 'survey/total', 'report', 'report/code',
  // Payments. wasm/payments/range.c also hashes "payments/generator", with no framing.
  'payments/terms', 'payments/ledger', 'payments/issue', 'payments/issue-id', 'payments/transfer',
  'payments/registration', 'payments/collection', 'payments/exact-collection',
] as const;

export type Label = (typeof LABELS)[number];

/** The group or key within which something is hashed, such as a curve or a Paillier key. */
export interface Domain {
  /** The module whose SHA-256 is used. */
  readonly engine: Engine;
  /** The fields that follow the label in every hash, and so bind it to this domain. */
  readonly domainFields: readonly Field[];
}

/** A labelled list of fields, to which a prover and a verifier each add the same commitments. */
export class Transcript {
  readonly #engine: Engine;
  readonly #fields: readonly Field[];

  constructor({ engine, domainFields }: Domain, label: Label, fields: readonly Field[]) {
    this.#engine = engine;
    this.#fields = [`blindsum/1/${label}`, ...domainFields, ...fields];
  }

  /** The 32-byte digest of a transcript to which nothing will be added. */
  static hash(domain: Domain, label: Label, fields: readonly Field[]): Bytes {
    return new Transcript(domain, label, fields).challenge([]);
  }

  /** The 32-byte digest of the fields and then these commitments. The transcript is unchanged. */
  challenge(commitments: readonly Field[]): Bytes {
    const message = framed(this.#fields.concat(commitments));
    try {
      return sha256(this.#engine, message);
    } finally {
      // A field may be a secret, such as a Diffie-Hellman point.
      message.fill(0);
    }
  }
}
