// What version 1 stored of an auction (docs/formats/auction-version-1.md): its terms under one
// holder's key, and that holder's note of the list and of the outcome.
import { GROUP } from '../../board/credential.js';
import { headerOf } from '../../board/submission.js';
import { concatenateAll, sameBytes, startsWith } from '../../core/bytes.js';
import { unframed } from '../../core/framing.js';
import { HEADER_BYTES, readHeader } from '../../core/header.js';
import type { KeySource } from '../../core/key-source.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import { decodeText, toHex } from '../../core/text.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { Transcript } from '../../proofs/transcript.js';
import { asBytes, type Bytes } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { asStore, recall, settle, type TrusteeStore, within } from '../../threshold/store.js';
import { MAX_BIDS, type Pricing, type Rule, readPricing } from '../pricing.js';
import type { Bidder } from '../ticket.js';

const FIXED_FIELDS = 9;

/** The terms of a stored auction. */
export interface StoredTerms extends Pricing {
  /** What is bought or sold. */
  readonly title: string;
  /** Who may bid, or null if anyone may. */
  readonly bidders: readonly Bidder[] | null;
}

export interface Version1 {
  algebra: PrimeOrderGroup;
  id: Uint8Array;
  /** The point of the holder's key. */
  key: Uint8Array;
  terms: StoredTerms;
}

export async function readVersion1(source: KeySource): Promise<Version1> {
  const bytes = new Uint8Array(
    typeof source === 'string'
      ? decodeText(source.replace(/\s/g, ''), 'The auction', 'INVALID_ARGUMENT')
      : asBytes(source, 'The auction'),
  );
  readHeader(bytes, 'auction');
  const algebra = await PrimeOrderGroup.of(GROUP);
  const fields = unframed(bytes.subarray(HEADER_BYTES), FIXED_FIELDS + 2 * MAX_BIDS) ?? [];
  const id = Transcript.hash(algebra, 'auction', fields);
  if (fields.length < FIXED_FIELDS || !startsWith(bytes, headerOf(algebra, 'auction', id)))
    throw invalid('The auction is cut or damaged.', 'Get it again.');
  const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
  const [title = '', rule, lowest, units, reserve, bits, decimals, ...roll] = fields
    .slice(2)
    .map((field) => utf8.decode(field));
  const pricing = readPricing({
    rule: rule as Rule,
    lowest: lowest === '1',
    units: Number(units),
    reserve: reserve || null,
    bits: Number(bits),
    decimals: Number(decimals),
  });
  const bidders = Array.from({ length: roll.length >> 1 }, (_, at) => ({
    name: roll[2 * at] as string,
    credential: roll[2 * at + 1] as string,
  }));
  const terms = { title, ...pricing, bidders: bidders.length > 0 ? bidders : null };
  return { algebra, id, key: fields[1] as Uint8Array, terms };
}

export const listIdOf = ({ algebra, id }: Version1, codes: readonly Uint8Array[]): Bytes =>
  Transcript.hash(algebra, 'auction/list', [id, ...codes]);

/** What the key's holder has noted of one auction. Each note is written once. */
export class HolderNotes {
  readonly #store: TrusteeStore;
  readonly #auction: Version1;

  constructor(store: TrusteeStore, auction: Version1) {
    this.#store = within(asStore(store), `auction-${toHex(auction.id)}`);
    this.#auction = auction;
  }

  async recall(name: 'list' | 'outcome'): Promise<Uint8Array | undefined> {
    const entry = await recall(this.#store, name);
    return entry && this.#valueIn(name, entry);
  }

  /** Notes a list unless there is one, and gives the id of the list that is then noted. */
  async pinList(listId: Uint8Array): Promise<Uint8Array> {
    return this.#valueIn('list', await settle(this.#store, 'list', this.#entryOf('list', listId)));
  }

  #entryOf(name: string, value: Uint8Array): Bytes {
    const { algebra, id } = this.#auction;
    const checksum = Transcript.hash(algebra, 'auction/store', [id, name, value]);
    return concatenateAll([headerOf(algebra, 'auction', id), value, checksum]);
  }

  #valueIn(name: string, entry: Uint8Array): Uint8Array {
    readHeader(entry, 'auction');
    const value = entry.subarray(HEADER_BYTES, -SHA256_BYTES);
    if (sameBytes(entry, this.#entryOf(name, value))) return value;
    const problem = `The key holder's store has a damaged ${name}.`;
    throw new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
  }
}

/** Reads a noted outcome, which has a byte for each bit of the price and then of each winner's tag. */
export function openingOf(
  { rule, lowest, units, reserve, bits }: Pricing,
  count: number,
  opening: Uint8Array,
): { price: bigint | null; places: number[] } {
  const sold = Math.min(units, count);
  const reserves = reserve === null ? 0 : sold + Number(rule !== 'first-price' && count > 0);
  const rows = count + reserves;
  const tagBits = Math.max(rows - 1, 1).toString(2).length;
  const numberAt = (start: number, length: number): number =>
    opening.subarray(start, start + length).reduceRight((value, bit) => 2 * value + bit, 0);
  const places = Array.from({ length: sold }, (_, at) => numberAt(bits + at * tagBits, tagBits))
    .map((tag) => (lowest ? tag : rows - 1 - tag))
    .filter((place) => place >= 0 && place < count)
    .sort((a, b) => a - b);
  return { price: places.length > 0 ? BigInt(numberAt(0, bits)) : null, places };
}
