import type { TableOptions } from '../dlog/plan.js';
import { type Needs, readNeeds } from './needs.js';
import type { Choice } from './offers.js';
import { bestOffer } from './rank.js';
import { refusal } from './refusal.js';
import { bitCount } from './words.js';

/** `scheme` is a subpath of the package, and `options` go to its `generateKeys` as they are. */
export type Recommendation = Choice & {
  /** The options of `DlogTable.create`, if decrypting needs a table beyond the built-in one. */
  table?: TableOptions;
  /** The worst case: every result m has |m| < 2^totalBits. */
  totalBits: number;
  /** A paragraph for a person, whose wording may change. */
  reason: string;
};

/**
 * Names the scheme and options that suit a job, and says why. It loads no WebAssembly. If no scheme
 * meets the needs, the error says which to ease.
 *
 * @example
 * const { scheme, options, table } = recommend({ valueBits: 20, additions: 1_000_000 });
 */
export function recommend(needs: Needs): Recommendation {
  return explainRecommendation(needs).recommendation;
}

/** The result of {@link recommend}, and its `reason` as a list of sentences. */
export function explainRecommendation(needs: Needs): {
  recommendation: Recommendation;
  sentences: string[];
} {
  const checked = readNeeds(needs);
  const offer = bestOffer(checked);
  if (!offer) throw refusal(checked);
  const { totalBits } = checked;
  const table = offer.table?.options;
  const sentences = [`The largest result has ${bitCount(totalBits)}.`, ...offer.sentences];
  const reason = sentences.join(' ');
  return {
    recommendation: { ...offer.choice, ...(table && { table }), totalBits, reason },
    sentences,
  };
}
