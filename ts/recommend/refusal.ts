// The error for needs that no scheme meets. Each fix that it names has been tried.
import { lastPassing } from '../dlog/kangaroo-plan.js';
import { DEFAULT_MAX_BYTES } from '../dlog/layout.js';
import { subject } from '../runtime/arguments.js';
import { BlindsumError, joinPhrases, phrase, type Text } from '../runtime/errors.js';
import type { CheckedNeeds } from './needs.js';
import { bestOffer } from './rank.js';
import { bitCount } from './words.js';

const PAST_EVERY_SCHEME = 32_768;

/** One way to ease a need: the advice, as a verb and the rest, and what following it changes. */
type Change = [verb: string, rest: Text, change: Partial<CheckedNeeds>];

/** The longest total for which the other needs can be met, or 0. */
function mostBits(needs: CheckedNeeds): number {
  return lastPassing(0, Math.min(needs.totalBits, PAST_EVERY_SCHEME), (totalBits) => {
    const valueBits = Math.min(needs.valueBits, totalBits);
    return bestOffer({ ...needs, totalBits, valueBits }) !== undefined;
  });
}

/** The needs that narrow the choice, each with the ways to ease it, mildest first. */
function restrictions(needs: CheckedNeeds): { need: Text; changes: Change[] }[] {
  const { security, proofs, threshold, constantTime, interop, maxTableBytes } = needs;
  const lower = ([192, 128] as const).filter((level) => level < security);
  const leaveOut = (name: keyof CheckedNeeds, eased: unknown): Change => [
    'leave',
    phrase`out ${[name]}`,
    { [name]: eased },
  ];
  const all: [isAsked: boolean, need: Text, ...changes: Change[]][] = [
    [
      security > 128,
      phrase`${['security']} ${security}`,
      ...lower.map(
        (level): Change => ['lower', phrase`${['security']} to ${level}`, { security: level }],
      ),
    ],
    [
      proofs.length > 0,
      phrase`${['proofs']} (${proofs.join(', ')})`,
      ...proofs.map(
        (type): Change => [
          'leave',
          phrase`${type} out of ${['proofs']}`,
          { proofs: proofs.filter((other) => other !== type) },
        ],
      ),
      leaveOut('proofs', []),
    ],
    [
      threshold !== false,
      subject('threshold'),
      ['set', phrase`${['threshold']} to dealer`, { threshold: 'dealer' }],
      leaveOut('threshold', false),
    ],
    [constantTime, subject('constantTime'), leaveOut('constantTime', false)],
    [interop, subject('interop'), leaveOut('interop', false)],
    [
      maxTableBytes < DEFAULT_MAX_BYTES,
      phrase`${['maxTableBytes']} ${maxTableBytes}`,
      ['raise', subject('maxTableBytes'), { maxTableBytes: DEFAULT_MAX_BYTES }],
    ],
  ];
  return all.filter(([isAsked]) => isAsked).map(([, need, ...changes]) => ({ need, changes }));
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function refusal(needs: CheckedNeeds): BlindsumError {
  const { operation, totalBits, weightBits } = needs;
  const asked = restrictions(needs);
  const most = mostBits(needs);
  const weights = weightBits > 1 ? phrase`, ${['weightBits']}` : '';
  const levers = phrase`${['valueBits']}${operation === 'xor' ? '' : phrase`${weights} or ${['additions']}`}`;
  const fixes = asked.flatMap(({ changes }) =>
    changes.filter(([, , change]) => bestOffer({ ...needs, ...change })).slice(0, 1),
  );
  if (most > 0)
    fixes.unshift(['lower', phrase`${levers} until it has at most ${bitCount(most)}`, {}]);
  if (fixes.length === 0) fixes.push(['ask', 'for fewer of these at once', {}]);
  const advice = fixes.map(([verb, rest], at) => phrase`${at ? verb : capitalised(verb)} ${rest}`);
  const named = asked.map(({ need }) => need);
  if (operation !== 'add') named.unshift(phrase`${['operation']} ${operation}`);
  const size = Number.isSafeInteger(totalBits) ? bitCount(totalBits) : 'over 2^53 bits';
  return new BlindsumError(
    most > 0 ? 'LIMIT_EXCEEDED' : 'INVALID_ARGUMENT',
    phrase`No scheme holds a result of ${size}${named.length > 0 ? ' with ' : ''}${joinPhrases(named, ' and ')}.`,
    phrase`${joinPhrases(advice, ', or ')}.`,
  );
}
