// The ballots as the methods take them: candidates by number, with write-ins made into candidates.
import type { RankingCount } from './result.js';
import { fold } from './write-in.js';

/** It bounds the work of a count, whatever voters write. A ballot's other write-ins are passed over. */
const MAX_WRITE_IN_CANDIDATES = 50;

export interface Profile {
  candidates: string[];
  /** The ballots that are not blank. `choices` are places in `candidates`, the best first. */
  ballots: { choices: number[]; count: number }[];
  /** The number of those ballots. */
  total: number;
}

/** Orders texts by their UTF-16 code units, which is the same in every locale. */
export const compareTexts = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The texts from the most to the least counted. */
function mostCounted(counts: Map<string, number>): string[] {
  return [...counts]
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || compareTexts(a, b))
    .map(([text]) => text);
}

/** The write-ins that stand, the most named first, each in its commonest spelling. */
function standingWriteIns(options: Set<string>, rankings: readonly RankingCount[]): string[] {
  const [spellings, mentions] = [new Map<string, number>(), new Map<string, number>()];
  for (const { ranking, count } of rankings) {
    const text = ranking.find((name) => !options.has(name));
    if (text === undefined) continue;
    spellings.set(text, (spellings.get(text) ?? 0) + count);
    mentions.set(fold(text), (mentions.get(fold(text)) ?? 0) + count);
  }
  // The last entry for a key is the one that stays.
  const rarestFirst = mostCounted(spellings).reverse();
  const commonest = new Map(rarestFirst.map((text) => [fold(text), text]));
  return mostCounted(mentions)
    .slice(0, MAX_WRITE_IN_CANDIDATES)
    .map((folded) => commonest.get(folded) as string);
}

/** The rankings must be valid. */
export function profileOf(options: readonly string[], rankings: readonly RankingCount[]): Profile {
  const writeIns = standingWriteIns(new Set(options), rankings);
  const optionPlaces = new Map(options.map((name, at) => [name, at]));
  const writeInPlaces = new Map(writeIns.map((name, at) => [fold(name), options.length + at]));
  const ballots = rankings
    .filter(({ ranking }) => ranking.length > 0)
    .map(({ ranking, count }) => ({
      choices: ranking.flatMap(
        (name) => optionPlaces.get(name) ?? writeInPlaces.get(fold(name)) ?? [],
      ),
      count,
    }));
  const total = ballots.reduce((sum, { count }) => sum + count, 0);
  return { candidates: [...options, ...writeIns], ballots, total };
}
