// The terms on which an auction's outcome depends, and the amounts that they allow.
import { asChoice, asCount, asFlag, asInteger, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';

/** What winners pay: the best bid, the second best, or the best that wins no unit. */
const RULES = ['first-price', 'second-price', 'uniform-price'] as const;
/** What winners pay: the best bid, the second best, or the best that wins no unit. */
export type Rule = (typeof RULES)[number];

export const MAX_BIDS = 10_000;
export const MAX_BITS = 40;
const MAX_UNITS = 1_000_000;
const MAX_DECIMALS = 18;

/** Who wins, and what they pay. */
export interface PricingInput {
  /** The winners pay the best bid, the second best, or the best that wins no unit. */
  rule: Rule;
  /** Whether the lowest bid is the best, as in a tender. Default: false. */
  lowest?: boolean | undefined;
  /** How many bids win under `uniform-price`, one unit each. Default: 1. */
  units?: number | undefined;
  /**
   * The worst bid that can win, and the worst price. It is public, and may be given as digits. Unless the rule is `first-price`
   * it must be given, and `null` states that where no bid loses, a winner's own bid is the price.
   */
  reserve?: Integer | string | null | undefined;
  /** Amounts are below 2 to this power. Default: 40, which is the most. */
  bits?: number | undefined;
  /** How to show amounts: with 2, the amount 1250 stands for 12.50. Default: 0. */
  decimals?: number | undefined;
}

/** Who wins and what they pay, checked and complete. */
export interface Pricing {
  /** How the price is set. */
  readonly rule: Rule;
  /** Whether the lowest bid is the best. */
  readonly lowest: boolean;
  /** How many bids win. */
  readonly units: number;
  /** The worst bid that can win, as the digits of a whole number, or null if there is none. */
  readonly reserve: string | null;
  /** Amounts are below 2 to this power. */
  readonly bits: number;
  /** How many of an amount's digits stand after the point. */
  readonly decimals: number;
}

export const PRICING_FIELDS = ['rule', 'lowest', 'units', 'reserve', 'bits', 'decimals'] as const;

export function asAmount(value: unknown, name: 'amount' | 'reserve', bits: number): bigint {
  const amount = asInteger(value, name);
  if (amount === BigInt.asUintN(bits, amount)) return amount;
  const problem = phrase`${[name]} must be from 0 to 2^${bits} - 1, counted in the auction's smallest unit.`;
  throw new BlindsumError('OUT_OF_RANGE', problem);
}

/** Checks these terms, and fills in the defaults. */
export function readPricing(input: PricingInput): Pricing {
  const rule = asChoice(input.rule, 'rule', RULES);
  const units = asCount(input.units ?? 1, 'units', 1, MAX_UNITS);
  if (units > 1 && rule !== 'uniform-price') {
    const hint = phrase`For more, set ${['rule']} to uniform-price.`;
    throw invalid(`A ${rule} auction sells one unit.`, { hint, path: ['units'] });
  }
  if (input.reserve === undefined && rule !== 'first-price')
    throw invalid(
      phrase`A ${rule} auction needs a ${['reserve']}: with none, a lone bidder pays their own bid, and everyone sees it.`,
      'Give one, which may be 0, or state that there is none with null.',
    );
  const bits = asCount(input.bits ?? MAX_BITS, 'bits', 1, MAX_BITS);
  const { reserve = null } = input;
  const given =
    typeof reserve === 'string' && /^\d{1,20}$/.test(reserve) ? BigInt(reserve) : reserve;
  return {
    rule,
    lowest: asFlag(input.lowest ?? false, 'lowest'),
    units,
    reserve: given === null ? null : String(asAmount(given, 'reserve', bits)),
    bits,
    decimals: asCount(input.decimals ?? 0, 'decimals', 0, MAX_DECIMALS),
  };
}

/** Whether a bid of this amount meets the reserve, if there is one. Warn a bidder if it does not. */
export function canWin(terms: Pricing, amount: Integer): boolean {
  const { reserve, lowest, bits } = readPricing(terms);
  const bid = asAmount(amount, 'amount', bits);
  return reserve === null || (lowest ? bid <= BigInt(reserve) : bid >= BigInt(reserve));
}
