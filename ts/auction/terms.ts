// What an auction sells, to whom and by which rule. It is fixed before the key is made.
import type { Application, ApplicationOf, CheckedTerms } from '../board/application.js';
import { GROUP } from '../board/credential.js';
import { asName, asText, checkCanonical, inField, nameKey } from '../board/fields.js';
import { type Roll, type RollSummary, readRoll, readRollSummary } from '../board/roll.js';
import {
  type TermsInput as BoardInput,
  readCommonTerms,
  TERMS_FIELDS,
  TERMS_VERSION,
  type Terms,
  termsIdOf,
} from '../board/terms.js';
import type { KeySource } from '../core/key-source.js';
import { laterVersion } from '../core/later-version.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import {
  asCount,
  asFlag,
  asList,
  checkOptions,
  copyFields,
  wrongType,
} from '../runtime/arguments.js';
import { type BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { bidSpecOf } from './bid.js';
import {
  MAX_BIDS,
  PRICING_FIELDS,
  type Pricing,
  type PricingInput,
  readPricing,
} from './pricing.js';
import { bidRulesOf } from './rules.js';
import type { Bidder } from './ticket.js';
import { type Resumption, readResumption, resumedRulesOf } from './version-1/resumption.js';

const MAX_CURRENCY_LENGTH = 16;

/** What `createTerms` takes. The seller is the `organiser`. Keys are bytes or base64. */
export interface AuctionInput extends BoardInput, PricingInput {
  /** What amounts are in, such as "EUR". Default: nothing is said. */
  currency?: string | undefined;
  /** Who may bid, each by name and public credential. Default: anyone. */
  bidders?: Iterable<{ name: string; credential: KeySource }> | null | undefined;
  /** Whether the seller may close before `closesAt`, while some could still bid. Default: false. */
  mayCloseEarly?: boolean | undefined;
}

/** An auction's terms: plain data that goes through JSON unchanged, with keys in base64. */
export interface AuctionTerms extends Terms, Pricing {
  /** What amounts are in. It may be empty. */
  readonly currency: string;
  /** Whether the seller may close before `closesAt`. */
  readonly mayCloseEarly: boolean;
  /** The stored auction of version 1 that this one finishes, if it does. */
  readonly resumes: Resumption | null;
  /** The invited bidders. A board's copy lacks them, since `roll` stands for them. */
  readonly bidders?: readonly Readonly<Bidder>[];
}

export interface CheckedAuction extends CheckedTerms {
  json: AuctionTerms;
  /** The same with its bidders, if it came with them. */
  whole: AuctionTerms;
}

const INPUT_FIELDS = [
  ...TERMS_FIELDS,
  ...PRICING_FIELDS,
  'currency',
  'bidders',
  'mayCloseEarly',
] as const;

async function readBidders(
  algebra: PrimeOrderGroup,
  given: AuctionInput['bidders'],
): Promise<Roll | undefined> {
  if (given === undefined || given === null) return undefined;
  const list = asList(given, 'bidders');
  asCount(list.length, phrase`The number of ${['bidders']}`, 1, MAX_BIDS);
  const names = new Map<string, number>();
  const readBidder = (bidder: (typeof list)[number], at: number): typeof bidder => {
    checkOptions(bidder, ['name', 'credential']);
    const name = asName(bidder.name, 'name');
    const earlier = names.get(nameKey(name));
    if (earlier !== undefined) {
      const problem = phrase`The name is that of ${['bidders', earlier]}.`;
      throw invalid(problem, { hint: 'Tell them apart.', path: ['name'] });
    }
    names.set(nameKey(name), at);
    return { name, credential: bidder.credential };
  };
  const members = list.map((bidder, at) =>
    inField(['bidders', at], () => readBidder(bidder, at), ['bidders', at]),
  );
  return readRoll(algebra, members, 'bidders');
}

export const biddersOf = ({ members }: Roll): readonly Bidder[] =>
  Object.freeze(members.map(({ name = '', credential }) => Object.freeze({ name, credential })));

function disclosuresOf({ rule, units, reserve, closesAt, mayCloseEarly, resumes }: AuctionTerms) {
  const few = units === 1 ? 'If yours is the only bid' : `If there are at most ${units} bids`;
  const price = units === 1 ? 'it' : 'the worst of them';
  return [
    'The winners and the price are published, and whether a winner bid exactly the price.',
    ...(rule !== 'first-price' && reserve === null
      ? [`There is no reserve. ${few}, ${price} is the price, and is published.`]
      : []),
    ...(closesAt === null || mayCloseEarly
      ? ['The seller may close the auction at any time.']
      : []),
    ...(resumes
      ? ['Whoever held the key of this auction can open every bid, unless they destroyed it.']
      : []),
  ];
}

/** What terms that were made earlier have beside their input. `roll` is that of a board's copy. */
interface Made {
  nonce?: string;
  roll?: RollSummary | undefined;
  resumes?: Resumption | null;
}

/** `input` must be a copy that the caller cannot change. */
export async function buildTerms(
  input: AuctionInput | AuctionTerms,
  made: Made,
): Promise<CheckedAuction> {
  const algebra = await PrimeOrderGroup.of(GROUP);
  const pricing = readPricing(input);
  const roll = await readBidders(algebra, input.bidders);
  const summary = roll?.summary ?? made.roll ?? null;
  const common = await readCommonTerms(input, {
    kind: 'auction',
    roll: summary,
    nonce: made.nonce,
  });
  const { currency = '', mayCloseEarly = false } = input;
  const json: AuctionTerms = Object.freeze({
    ...common.json,
    ...pricing,
    currency:
      currency === '' ? '' : asName(asText(currency, 'currency', MAX_CURRENCY_LENGTH), 'currency'),
    mayCloseEarly: asFlag(mayCloseEarly, 'mayCloseEarly'),
    resumes: made.resumes ? readResumption(algebra, made.resumes) : null,
  });
  // A resumed auction's entries are exactly its stored bids and the deal of its key.
  const exactly = json.resumes ? json.resumes.codes.length + 1 : undefined;
  return {
    ...common,
    application: AUCTIONS,
    json,
    whole: roll ? Object.freeze({ ...json, bidders: biddersOf(roll) }) : json,
    id: termsIdOf(algebra, json),
    roll,
    minCount: exactly ?? 0,
    maxCount: exactly ?? MAX_BIDS,
    replace: false,
    mayCloseEarly: json.mayCloseEarly,
    hasRun: true,
    disclosures: disclosuresOf(json),
    rulesUnder: (key) =>
      json.resumes
        ? resumedRulesOf(json, json.resumes, key)
        : bidRulesOf(json, bidSpecOf(key, json.bits, !summary)),
  };
}

/**
 * Checks what a seller wants, and fills in the defaults. `publish` of `blindsum/board` then puts the
 * terms on a board.
 *
 * @example
 * const terms = await createTerms({ title, rule: 'second-price', reserve: 0, organiser, trustees, threshold: 2 });
 */
export async function createTerms(input: AuctionInput): Promise<AuctionTerms> {
  if (typeof input === 'object' && input !== null && 'publicKey' in input)
    throw invalid(
      phrase`An auction has no ${['publicKey']} of one holder: its trustees make the key.`,
      phrase`Give ${['trustees']} and a ${['threshold']}.`,
    );
  checkOptions(input, INPUT_FIELDS);
  return (await buildTerms(copyFields(input, INPUT_FIELDS), {})).whole;
}

/** Checks terms, which may have come through JSON. They must be as `createTerms` gave them. */
export async function checkTerms(terms: AuctionTerms): Promise<CheckedAuction> {
  if (typeof terms !== 'object' || terms === null) throw wrongType('The terms', 'an object', terms);
  if (terms.kind !== 'auction') throw notAnAuction();
  if (terms.version > TERMS_VERSION) throw laterVersion('The auction');
  const fields = ['version', 'kind', 'nonce', 'roll', 'resumes', ...INPUT_FIELDS] as const;
  checkOptions(terms, fields);
  const given = copyFields(terms, fields);
  const checked = await buildTerms(given, {
    nonce: asText(given.nonce, 'nonce'),
    roll: given.roll === null ? undefined : readRollSummary(given.roll),
    resumes: given.resumes,
  });
  checkCanonical(given, checked.whole, 'terms');
  return checked;
}

const notAnAuction = (): BlindsumError => invalid("These terms are not an auction's.");

export const AUCTIONS: Application = {
  words: { event: 'auction', entry: 'bid', sender: 'bidder' },
  duplicateCode: 'DUPLICATE_BID',
  readTerms: (json) => checkTerms(json as AuctionTerms),
};

export const onlyAuctions: ApplicationOf = async (kind) => {
  if (kind === 'auction') return AUCTIONS;
  throw notAnAuction();
};
