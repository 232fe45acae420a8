// An auction: its terms and the key holder's public key. All of it is public.
import { GROUP } from '../board/credential.js';
import { headerOf, newNonce, type SubmissionSpec } from '../board/submission.js';
import { sameBytes } from '../core/bytes.js';
import { readHeader } from '../core/header.js';
import type { KeySource } from '../core/key-source.js';
import { PublicKey } from '../core/public-key.js';
import { decodeText, toHex } from '../core/text.js';
import { SCHEME } from '../group/module.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { asBytes, type Bytes, checkOptions, copyFields, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { createBackend, type PublicComponents } from '../schemes/elgamal/public-key.js';
import { PLAIN } from '../schemes/elgamal/variant.js';
import {
  type AuctionFields,
  decodeAuction,
  encodeAuction,
  readTerms,
  TERM_NAMES,
  type Terms,
  type TermsInput,
} from './terms.js';

/** What `Auction.create` takes. */
export interface AuctionInput extends TermsInput {
  /** The key holder's public key: ElGamal on secp256k1, best made for this auction alone. */
  publicKey: PublicKey;
}

/** Everything that an auction fixes. Its `rules` say that each ciphertext holds 0 or 1. */
export interface AuctionSpec extends SubmissionSpec {
  terms: Terms;
  bytes: Uint8Array;
  publicKey: PublicKey;
  /** Each listed bidder's name, by the base64 of the credential. */
  roll: Map<string, string> | undefined;
  headers: Record<'auction' | 'bid', Uint8Array>;
}

function specFrom(algebra: PrimeOrderGroup, contents: AuctionFields): AuctionSpec {
  const { terms } = contents;
  const { id, bytes } = encodeAuction(algebra, contents);
  const publicKey = new PublicKey(
    createBackend({ variant: PLAIN, module: algebra.module }, contents.key),
  );
  const key = algebra.pointOf(publicKey);
  const eachIsBit = Array.from({ length: terms.bits }, (_, place) => ({
    sum: [[place, 1] as const],
    allowed: [0n, 1n],
  }));
  const listed = terms.bidders?.map(({ name, credential }) => [credential, name] as const);
  return {
    terms,
    algebra,
    id,
    bytes,
    publicKey,
    key,
    rules: new ConstraintRelation(algebra, key, terms.bits, eachIsBit),
    roll: listed && new Map(listed),
    headers: { auction: headerOf(algebra, 'auction', id), bid: headerOf(algebra, 'bid', id) },
  };
}

function pointOf(publicKey: PublicKey): Uint8Array {
  if (typeof publicKey?.components !== 'function' || typeof publicKey.scheme !== 'string')
    throw wrongType('publicKey', "the key holder's public key", publicKey);
  const { group, point } = publicKey.components() as PublicComponents;
  if (publicKey.scheme === SCHEME.name && group === GROUP) return point;
  const problem = `An auction's key must be ElGamal on ${GROUP}, which is that scheme's default.`;
  throw new BlindsumError('INVALID_KEY', problem, { path: ['publicKey'] });
}

/** An auction's terms and key. It is public, and every party holds the same one. */
export class Auction {
  /**
   * The hash of the terms and the key, in hex. Anyone can make an auction that looks like this one,
   * under a key of their own, so bidders compare it with an id that they have from the key holder.
   */
  readonly id: string;
  /** The auction's terms, with the defaults filled in. */
  readonly terms: Terms;
  /** The key holder's public key, under which bids are sealed. */
  readonly publicKey: PublicKey;
  readonly #spec: AuctionSpec;

  private constructor(spec: AuctionSpec) {
    this.id = toHex(spec.id);
    this.terms = spec.terms;
    this.publicKey = spec.publicKey;
    this.#spec = spec;
  }

  /**
   * Checks the terms, and makes an auction with a new id.
   *
   * @example
   * const auction = await Auction.create({ title: 'A telescope', rule: 'second-price', publicKey });
   */
  static async create(input: AuctionInput): Promise<Auction> {
    checkOptions(input, ['publicKey', ...TERM_NAMES]);
    const key = pointOf(input.publicKey);
    const given = copyFields(input, TERM_NAMES);
    const algebra = await PrimeOrderGroup.of(GROUP);
    const nonce = newNonce(algebra);
    return new Auction(specFrom(algebra, { nonce, key, terms: readTerms(algebra, given) }));
  }

  /** Takes `toBytes()`, or its text. */
  static async import(source: KeySource): Promise<Auction> {
    const given =
      typeof source === 'string'
        ? decodeText(source.replace(/\s/g, ''), 'The auction', 'INVALID_ARGUMENT')
        : asBytes(source, 'The auction');
    readHeader(given, 'auction');
    const bytes = new Uint8Array(given);
    const algebra = await PrimeOrderGroup.of(GROUP);
    const contents = decodeAuction(algebra, bytes);
    if (contents && sameBytes(encodeAuction(algebra, contents).bytes, bytes))
      return new Auction(specFrom(algebra, contents));
    throw invalid('The auction is cut or damaged.', 'Get it again.');
  }

  /** The auction as bytes, which bidders and the key holder `import`. */
  toBytes(): Bytes {
    return this.#spec.bytes.slice();
  }

  /** @internal */
  static specOf(auction: unknown): AuctionSpec {
    if (auction instanceof Auction) return auction.#spec;
    throw wrongType('The auction', 'an Auction', auction);
  }
}
