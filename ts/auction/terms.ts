// What an auction sells, to whom and by which rule. Its id is the hash of these bytes:
//
//   auction   header | nonce, key, title, rule, lowest, units, reserve, bits, decimals, bidders
import { readPublicCredential } from '../board/credential.js';
import { asText, inField } from '../board/fields.js';
import { headerOf } from '../board/submission.js';
import { concatenateAll } from '../core/bytes.js';
import { type Field, framed, unframed } from '../core/framing.js';
import { HEADER_BYTES } from '../core/header.js';
import { withJson } from '../core/json.js';
import type { KeySource } from '../core/key-source.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { Transcript } from '../proofs/transcript.js';
import {
  asChoice,
  asCount,
  asFlag,
  asInteger,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, phrase } from '../runtime/errors.js';

/** What winners pay: the best bid, the second best, or the best that wins no unit. */
export const RULES = ['first-price', 'second-price', 'uniform-price'] as const;
/** How the price is set. */
export type Rule = (typeof RULES)[number];

const MAX_BITS = 40;
export const MAX_BIDS = 10_000;
const MAX_UNITS = 1_000_000;
const MAX_DECIMALS = 18;
const MAX_NAME_BYTES = 255;
const FIXED_FIELDS = 9;

/** An auction's terms, of which all but the title and the rule have defaults. */
export interface TermsInput {
  /** What is bought or sold. */
  title: string;
  /** The winners pay the best bid, the second best, or the best that wins no unit. */
  rule: Rule;
  /** Whether the lowest bid is the best, as in a tender. Default: false. */
  lowest?: boolean | undefined;
  /** How many bids win under `uniform-price`, one unit each. Default: 1. */
  units?: number | undefined;
  /** The worst bid that can win, and the worst price. It is public. */
  reserve?: Integer | null | undefined;
  /** Amounts are below 2 to this power. Default: 40, which is the most. */
  bits?: number | undefined;
  /** How to show amounts: with 2, the amount 1250 stands for 12.50. Default: 0. */
  decimals?: number | undefined;
  /** Who may bid, by public credential. Default: anyone. */
  bidders?: Iterable<{ name: string; credential: KeySource }> | null | undefined;
}

/** An auction's terms, checked and complete. */
export interface Terms {
  /** What is bought or sold. */
  readonly title: string;
  /** How the price is set. */
  readonly rule: Rule;
  /** Whether the lowest bid is the best. */
  readonly lowest: boolean;
  /** How many bids win. */
  readonly units: number;
  /** The worst bid that can win, if there is one. */
  readonly reserve: bigint | null;
  /** Amounts are below 2 to this power. */
  readonly bits: number;
  /** How many of an amount's digits stand after the point. */
  readonly decimals: number;
  /** Who may bid, with credentials in base64. It is null if anyone may. */
  readonly bidders: readonly Readonly<{ name: string; credential: string }>[] | null;
}

export const TERM_NAMES = [
  'title',
  'rule',
  'lowest',
  'units',
  'reserve',
  'bits',
  'decimals',
  'bidders',
] as const;

export const textOf = (bytes: Uint8Array): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(new Uint8Array(bytes));

export function asAmount(value: unknown, name: 'amount' | 'reserve', bits: number): bigint {
  const amount = asInteger(value, name);
  if (amount === BigInt.asUintN(bits, amount)) return amount;
  const problem = phrase`${[name]} must be from 0 to 2^${bits} - 1, counted in the auction's smallest unit.`;
  throw new BlindsumError('OUT_OF_RANGE', problem);
}

export function asName(value: unknown): string {
  const name = asText(value, "A bidder's name");
  const { length } = new TextEncoder().encode(name);
  asCount(length, "The length of a bidder's name, in bytes,", 1, MAX_NAME_BYTES);
  const hasControl = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(name);
  if (name === name.trim() && !hasControl && asSeen(name)) return name;
  const problem = "A bidder's name has a control character or a space at one end, or is invisible.";
  throw invalid(problem, 'Type it again.');
}

/** A text without what a reader cannot see: invisible characters, kinds of space and encodings. */
export const asSeen = (text: string): string =>
  text
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

/** What two names share if they differ only invisibly, or in the case or width of their letters. */
export const nameKey = (name: string): string => asSeen(name.normalize('NFKC').toLowerCase());

function readBidders(algebra: PrimeOrderGroup, given: TermsInput['bidders']): Terms['bidders'] {
  if (given === undefined || given === null) return null;
  const list = asList(given, 'bidders');
  asCount(list.length, phrase`The number of ${['bidders']}`, 1, MAX_BIDS);
  const [names, credentials] = [new Set<string>(), new Set<string>()];
  const readBidder = (bidder: (typeof list)[number]): { name: string; credential: string } => {
    checkOptions(bidder, ['name', 'credential']);
    const name = inField(['name'], () => asName(bidder.name));
    const { text } = inField(['credential'], () =>
      readPublicCredential(algebra, bidder.credential),
    );
    if (names.has(nameKey(name)) || credentials.has(text))
      throw invalid("This is an earlier bidder's name or credential.", 'Give each their own.');
    names.add(nameKey(name));
    credentials.add(text);
    return Object.freeze({ name, credential: text });
  };
  const bidders = mapItems(list, (bidder) =>
    inField(['bidders', names.size], () => readBidder(bidder)),
  );
  return Object.freeze(bidders);
}

/** Checks terms, and fills in the defaults. */
export function readTerms(algebra: PrimeOrderGroup, input: TermsInput): Terms {
  const rule = asChoice(input.rule, 'rule', RULES);
  const units = asCount(input.units ?? 1, 'units', 1, MAX_UNITS);
  if (units > 1 && rule !== 'uniform-price') {
    const hint = phrase`For more, set ${['rule']} to uniform-price.`;
    const problem = `A ${rule} auction sells one unit.`;
    throw invalid(problem, { hint, path: ['units'] });
  }
  const bits = asCount(input.bits ?? MAX_BITS, 'bits', 1, MAX_BITS);
  const { reserve = null } = input;
  const terms = {
    title: asText(input.title, 'title'),
    rule,
    lowest: asFlag(input.lowest ?? false, 'lowest'),
    units,
    reserve: reserve === null ? null : asAmount(reserve, 'reserve', bits),
    bits,
    decimals: asCount(input.decimals ?? 0, 'decimals', 0, MAX_DECIMALS),
    bidders: readBidders(algebra, input.bidders),
  };
  return Object.freeze(withJson(terms));
}

export interface AuctionFields {
  /** A random value, so that no two auctions are the same. */
  nonce: Uint8Array;
  /** The key holder's point. */
  key: Uint8Array;
  terms: Terms;
}

export function encodeAuction(
  algebra: PrimeOrderGroup,
  { nonce, key, terms }: AuctionFields,
): { id: Bytes; bytes: Bytes } {
  const { title, rule, lowest, units, reserve, bits, decimals, bidders } = terms;
  const fields: Field[] = [
    ...[nonce, key, title, rule, Number(lowest), units, reserve ?? '', bits, decimals],
    ...(bidders ?? []).flatMap(({ name, credential }) => [name, credential]),
  ];
  const id = Transcript.hash(algebra, 'auction', fields);
  return { id, bytes: concatenateAll([headerOf(algebra, 'auction', id), framed(fields)]) };
}

/** Parses an auction. The caller encodes the result again, to see that the bytes were canonical. */
export function decodeAuction(
  algebra: PrimeOrderGroup,
  bytes: Uint8Array,
): AuctionFields | undefined {
  const [nonce, key, ...fields] =
    unframed(bytes.subarray(HEADER_BYTES), FIXED_FIELDS + 2 * MAX_BIDS) ?? [];
  const [title = '', rule, lowest, units, reserve, bits, decimals, ...roll] = fields.map(textOf);
  if (!nonce || !key) return undefined;
  const bidders = Array.from({ length: roll.length >> 1 }, (_, index) => ({
    name: roll[2 * index] as string,
    credential: roll[2 * index + 1] as string,
  }));
  try {
    const terms = readTerms(algebra, {
      title,
      rule: rule as Rule,
      lowest: lowest === '1',
      units: Number(units),
      reserve: reserve === '' ? null : Number(reserve),
      bits: Number(bits),
      decimals: Number(decimals),
      bidders: bidders.length > 0 ? bidders : null,
    });
    return { nonce, key, terms };
  } catch (error) {
    if (error instanceof BlindsumError) return undefined;
    throw error;
  }
}
