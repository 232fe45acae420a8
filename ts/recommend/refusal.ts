// The error for a demand that no scheme meets. Each fix that it names has been tried.
import { DEFAULT_MAX_BYTES } from '../dlog/layout.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Demand } from './needs.js';
import { bestOffer } from './rank.js';
import { bitCount } from './words.js';

const PAST_EVERY_SCHEME = 32_768;

type Change = [advice: string, change: Partial<Demand>];

/** The longest total for which the rest of the demand can be met, or 0. */
function mostBits(demand: Demand): number {
  let [fits, fails] = [0, Math.min(demand.totalBits, PAST_EVERY_SCHEME)];
  while (fails - fits > 1) {
    const totalBits = (fits + fails) >> 1;
    const valueBits = Math.min(demand.valueBits, totalBits);
    if (bestOffer({ ...demand, totalBits, valueBits })) fits = totalBits;
    else fails = totalBits;
  }
  return fits;
}

/** The needs that narrow the choice, each with the ways to ease it, mildest first. */
function restrictions(demand: Demand): { need: string; changes: Change[] }[] {
  const { security, proofs, threshold, constantTime, interop, maxTableBytes } = demand;
  const lower = ([192, 128] as const).filter((level) => level < security);
  const all: [isAsked: boolean, need: string, ...changes: Change[]][] = [
    [
      security > 128,
      `security ${security}`,
      ...lower.map((level): Change => [`lower security to ${level}`, { security: level }]),
    ],
    [
      proofs.length > 0,
      `proofs (${proofs.join(', ')})`,
      ...proofs.map(
        (type): Change => [
          `leave ${type} out of proofs`,
          { proofs: proofs.filter((other) => other !== type) },
        ],
      ),
      ['leave out proofs', { proofs: [] }],
    ],
    [
      threshold !== false,
      'threshold',
      ['set threshold to dealer', { threshold: 'dealer' }],
      ['leave out threshold', { threshold: false }],
    ],
    [constantTime, 'constantTime', ['leave out constantTime', { constantTime: false }]],
    [interop, 'interop', ['leave out interop', { interop: false }]],
    [
      maxTableBytes < DEFAULT_MAX_BYTES,
      `maxTableBytes ${maxTableBytes}`,
      ['raise maxTableBytes', { maxTableBytes: DEFAULT_MAX_BYTES }],
    ],
  ];
  return all.filter(([isAsked]) => isAsked).map(([, need, ...changes]) => ({ need, changes }));
}

export function refusal(demand: Demand): BlindsumError {
  const { operation, totalBits, weightBits } = demand;
  const asked = restrictions(demand);
  const most = mostBits(demand);
  const levers =
    operation === 'xor'
      ? 'valueBits'
      : `valueBits${weightBits > 1 ? ', weightBits' : ''} or additions`;
  const fixes = [
    ...(most > 0 ? [`lower ${levers} until it has at most ${bitCount(most)}`] : []),
    ...asked.flatMap(
      ({ changes }) => changes.find(([, change]) => bestOffer({ ...demand, ...change }))?.[0] ?? [],
    ),
  ];
  const needs = [
    ...(operation === 'add' ? [] : [`operation ${operation}`]),
    ...asked.map(({ need }) => need),
  ];
  const size = Number.isSafeInteger(totalBits) ? bitCount(totalBits) : 'over 2^53 bits';
  const cause = `No scheme holds a result of ${size}${needs.length > 0 ? ` with ${needs.join(' and ')}` : ''}.`;
  const fix = fixes.length > 0 ? fixes.join(', or ') : 'ask for fewer of these at once';
  return new BlindsumError(
    most > 0 ? 'LIMIT_EXCEEDED' : 'INVALID_ARGUMENT',
    `${cause} ${fix.charAt(0).toUpperCase()}${fix.slice(1)}.`,
  );
}
