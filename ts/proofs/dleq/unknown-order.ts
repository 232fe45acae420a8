// DLEQ (Chaum-Pedersen) in a group of unknown order: "I know an x with power = base^x, for each pair".
//
//     commit    a = base^r for each pair, and e is the Fiat-Shamir challenge
//     respond   z = r + e·x over the integers, where r is long enough to hide e·x
//     verify    e is the challenge for a = base^z / power^e
//
// A proof is (e, z). It is sound only among elements where none of small order can be found, so
// callers pass squares.
import { fromBigEndian, Natural, toBigEndian } from '../../bignum/natural.js';
import { evaluateRow } from '../../bignum/rows.js';
import type { Workspace } from '../../bignum/workspace.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { NumberLayout } from '../number-layout.js';

export interface DleqStatement<Element> {
  /** A hash of everything else that the proof is bound to. */
  hash: Uint8Array;
  pairs: readonly (readonly [base: Element, power: Element])[];
}

/** A secret integer as big-endian bytes, and the workspace that wipes whatever is derived from it. */
interface SecretExponent {
  workspace: Workspace;
  bytes: Uint8Array;
}

/** What the proof needs of a group. */
export interface UnknownOrderGroup<Element> {
  /** Each base to the power of a secret exponent. */
  powers(bases: Element[], exponent: SecretExponent, part: Part): Promise<Element[]>;
  /** base^z / power^e for each pair. Everything in it is public. */
  quotients(
    statement: DleqStatement<Element>,
    z: bigint,
    e: bigint,
    part: Part,
  ): Promise<Element[]>;
  challenge(statement: DleqStatement<Element>, commitments: Element[]): bigint;
}

export class UnknownOrderDleq<Element> {
  readonly proofBytes: number;
  readonly #group: UnknownOrderGroup<Element>;
  readonly #nonceBits: number;
  readonly #layout: NumberLayout;

  /** `bits` gives the lengths of e, r and z. */
  constructor(
    group: UnknownOrderGroup<Element>,
    bits: Record<'challenge' | 'nonce' | 'response', number>,
  ) {
    this.#group = group;
    this.#nonceBits = bits.nonce;
    this.#layout = new NumberLayout([bits.challenge, bits.response]);
    this.proofBytes = this.#layout.length;
  }

  /** r and x pass through formulas as bytes, so that time shows nothing of their leading zeros. */
  async prove(
    statement: DleqStatement<Element>,
    { workspace, bytes: x }: SecretExponent,
    part: Part,
  ): Promise<Bytes> {
    const { activity } = part;
    const { r } = await evaluateRow(
      workspace,
      {},
      (_, formula) => ({ r: Natural.random(workspace, this.#nonceBits, formula) }),
      { activity },
    );
    const bases = statement.pairs.map(([base]) => base);
    const commitments = await this.#group.powers(bases, { workspace, bytes: r }, part);
    const e = this.#group.challenge(statement, commitments);
    const { z } = await evaluateRow(
      workspace,
      { r, e: toBigEndian(e, SHA256_BYTES), x },
      (row) => ({ z: row.r.plus(row.e.times(row.x)) }),
      { activity },
    );
    return this.#layout.write([e, fromBigEndian(z)]);
  }

  async verify(statement: DleqStatement<Element>, proof: Uint8Array, part: Part): Promise<boolean> {
    const [e, z] = this.#layout.read(proof) ?? [];
    if (e === undefined || z === undefined) return false;
    const commitments = await this.#group.quotients(statement, z, e, part);
    return this.#group.challenge(statement, commitments) === e;
  }
}
