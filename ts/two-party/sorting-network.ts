// Batcher's odd-even merge sort (Knuth, TAOCP 5.3.4), cut down to its first few outputs. Which places
// are compared follows from the counts alone, and so shows nothing of the values.
import { at } from './lists.js';

/** Leaves the better of two places' values in the first, which on a tie keeps its own. */
export type Comparator = readonly [first: number, second: number];

export interface Network {
  /** The comparators of a layer share no place. */
  layers: Comparator[][];
  /** Where the best values end up, best first. */
  outputs: number[];
}

function merged(a: number[], b: number[], comparators: Comparator[]): number[] {
  if (a.length === 0 || b.length === 0) return [...a, ...b];
  if (a.length === 1 && b.length === 1) {
    comparators.push([at(a, 0), at(b, 0)]);
    return [...a, ...b];
  }
  const half = (parity: number): number[] => {
    const everyOther = (list: number[]): number[] =>
      list.filter((_, index) => index % 2 === parity);
    return merged(everyOther(a), everyOther(b), comparators);
  };
  const [evens, odds] = [half(0), half(1)];
  const places = evens.flatMap((place, index) => [place, ...odds.slice(index, index + 1)]);
  for (let index = 1; index + 1 < places.length && index < 2 * odds.length; index += 2)
    comparators.push([at(places, index), at(places, index + 1)]);
  return places;
}

/**
 * The network for the best `count` of `size` values. For one it is a knockout, with ties going
 * left.
 */
export function selectionNetwork(size: number, count: number): Network {
  const comparators: Comparator[] = [];
  const best = (start: number, end: number): number[] => {
    if (end - start <= 1) return end > start ? [start] : [];
    const middle = Math.ceil((start + end) / 2);
    return merged(best(start, middle), best(middle, end), comparators).slice(0, count);
  };
  const outputs = best(0, size);

  const needed = new Set(outputs);
  const kept = comparators.reverse().filter(([first, second]) => {
    if (!needed.has(first) && !needed.has(second)) return false;
    needed.add(first).add(second);
    return true;
  });

  const layers: Comparator[][] = [];
  const depths = new Uint32Array(size);
  for (const comparator of kept.reverse()) {
    const depth = Math.max(...comparator.map((place) => at(depths, place)));
    for (const place of comparator) depths[place] = depth + 1;
    layers[depth] ??= [];
    layers[depth].push(comparator);
  }
  return { layers, outputs };
}
