// Integers and decimals. With x the answer less the field's `min`, the slots are
//
//   the limbs of x | the limbs of x², for a variance | a flag for each bin, for a histogram
import { encodeDecimal } from '../../encoding/decimal.js';
import { formatScaled } from '../../encoding/digits.js';
import type { Constraint } from '../../proofs/aggregate/constraints.js';
import { asArray, asCount, asFlag, asInteger, checkOptions } from '../../runtime/arguments.js';
import { BlindsumError, invalid, located, type Path, phrase } from '../../runtime/errors.js';
import type { DecimalField, IntegerField } from '../fields.js';
import {
  bitsAt,
  type Codec,
  PRESENT,
  slotsFrom,
  sumOf,
  type Term,
  upTo,
  wholeBytes,
} from './codec.js';
import { Limbs } from './limbs.js';
import { momentsOf } from './moments.js';

const MAX_DECIMALS = 18;
const MAX_BINS = 1000;
/** It keeps every square far below the group's order. */
const MAX_UNITS = 10n ** 28n;

/** Exactly one flag is set, and x lies in its bin. `starts` begins with 0 and ends past the last x. */
function binConstraints(x: Limbs, flags: readonly number[], starts: bigint[]): Constraint[] {
  const reach = wholeBytes(starts.at(-1) as bigint);
  const lessStart = flags.map((flag, at): Term => [flag, -(starts[at] as bigint)]);
  const last = flags.map((flag, at): Term => [flag, (starts[at + 1] as bigint) - 1n]);
  const lessX = x.terms.map(([slot, weight]): Term => [slot, -weight]);
  return [
    ...bitsAt(flags),
    upTo([...sumOf(flags), [PRESENT, -1n]], 0n),
    upTo([...x.terms, ...lessStart], reach),
    upTo([...last, ...lessX], reach),
  ];
}

/** How a type of field reads a value into units, and writes one into its JSON. */
interface Notation {
  decimals: number;
  read(value: unknown): bigint;
  write(units: bigint): string | number;
  limit: bigint;
}

function notationOf(field: IntegerField | DecimalField): Notation {
  const common = ['type', 'min', 'max', 'variance', 'bins'] as const;
  if (field.type === 'integer') {
    checkOptions(field, common);
    const read = (value: unknown): bigint => asInteger(value, 'The value');
    return { decimals: 0, read, write: Number, limit: BigInt(Number.MAX_SAFE_INTEGER) };
  }
  checkOptions(field, [...common, 'decimals']);
  const decimals = asCount(field.decimals, 'decimals', 0, MAX_DECIMALS);
  return {
    decimals,
    read: (value) => encodeDecimal(value as string, { decimals }),
    write: (units) => formatScaled(units, decimals),
    limit: MAX_UNITS,
  };
}

function readBound({ read, write, limit }: Notation, value: unknown, path: Path): bigint {
  try {
    const units = read(value);
    if (units >= -limit && units <= limit) return units;
    throw new BlindsumError('LIMIT_EXCEEDED', `Its size must be at most ${write(limit)}.`);
  } catch (error) {
    throw error instanceof BlindsumError ? located(error.with({ path }), phrase`${path}`) : error;
  }
}

export function numberCodec(field: IntegerField | DecimalField): Codec {
  const notation = notationOf(field);
  const { decimals, read, write } = notation;
  const min = readBound(notation, field.min, ['min']);
  const max = readBound(notation, field.max, ['max']);
  if (min >= max) throw invalid(phrase`${['max']} must be greater than ${['min']}.`);
  const variance = asFlag(field.variance ?? false, 'variance');
  const bins = asArray<unknown>(field.bins ?? [], 'bins');
  asCount(bins.length, phrase`The number of ${['bins']}`, 0, MAX_BINS);
  const cuts = Array.from(bins, (cut, at) => readBound(notation, cut, ['bins', at]));
  const span = max - min;
  const starts = [0n, ...cuts.map((cut) => cut - min), span + 1n];
  if (starts.some((start, at) => start <= (starts[at - 1] ?? -1n)))
    throw invalid(phrase`${['bins']} must rise, from above ${['min']} to at most ${['max']}.`);

  const x = new Limbs(0, span);
  const square = variance ? new Limbs(x.slots.length, span * span) : undefined;
  const limbCount = x.slots.length + (square?.slots.length ?? 0);
  const flags = slotsFrom(limbCount, cuts.length > 0 ? cuts.length + 1 : 0);
  const { type } = field;
  const bounds = { min: write(min), max: write(max), bins: Object.freeze(cuts.map(write)) };
  return {
    json: { type, ...(type === 'decimal' && { decimals }), ...bounds, variance } as typeof field,
    width: limbCount + flags.length,
    constraints() {
      const all = x.ranges();
      const value = { terms: x.terms };
      if (square) {
        const product = { terms: square.terms };
        all.push(...square.limbRanges(), { type: 'product', left: value, right: value, product });
      }
      return flags.length > 0 ? [...all, ...binConstraints(x, flags, starts)] : all;
    },
    encode(answer) {
      const value = read(answer) - min;
      if (value < 0n || value > span)
        throw new BlindsumError('OUT_OF_RANGE', `It must be from ${bounds.min} to ${bounds.max}.`);
      const reaches = starts.map((start) => BigInt(value >= start));
      const inBin = flags.map((_, at) => (reaches[at] as bigint) - (reaches[at + 1] as bigint));
      return [...x.split(value), ...(square?.split(value * value) ?? []), ...inBin];
    },
    summarise(totals, count) {
      const [n, shifted] = [BigInt(count), x.join(totals)];
      const squares = square && square.join(totals) + 2n * min * shifted + n * min * min;
      return {
        ...momentsOf({ count, sum: shifted + n * min, squares }, decimals),
        ...(flags.length > 0 && { histogram: totals.slice(limbCount).map(Number) }),
      };
    },
  };
}
