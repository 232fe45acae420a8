// Which totals may be decrypted. Groups and missing answers are encrypted too, so it goes in steps:
//
//   1. the size of each group
//   2. in each group that is large enough, how many answered each optional field
//   3. in such a group, each field that enough have answered
//
// No total over several groups is decrypted. The overall figures are sums of what step 3 opened, so
// nothing that is withheld follows from them by subtraction.
import { slotsFrom } from './codecs/codec.js';
import type { Layout } from './layout.js';

export interface Decryption<Opened> {
  /** Decrypts the totals at these places, of which there is at least one. */
  open(places: number[], kind: 'counts' | 'values'): Promise<Opened[]>;
  /** Whether a count is below the minimum, and not 0. The totals of nobody hide nothing. */
  isTooFew(count: Opened): boolean;
}

/** Opens all that may be opened of the total of `count` reports, and gives it by place. */
export async function openAllowed<Opened>(
  { groups, blocks, columns, json }: Layout,
  count: number,
  { open, isTooFew }: Decryption<Opened>,
): Promise<Map<number, Opened>> {
  const opened = new Map<number, Opened>();
  if (count > 0 && count < json.minCount) return opened;
  const step = async (places: number[], kind: 'counts' | 'values'): Promise<void> => {
    const values = places.length > 0 ? await open(places, kind) : [];
    for (const [at, place] of places.entries()) opened.set(place, values[at] as Opened);
  };
  const isEnough = (place: number): boolean => !isTooFew(opened.get(place) as Opened);

  await step(slotsFrom(0, groups.length), 'counts');
  const large = blocks.filter((_, flag) => groups.length === 0 || isEnough(flag));
  const presences = columns.flatMap(({ presence }) => presence ?? []);
  await step(
    large.flatMap((block) => presences.map((slot) => block + slot)),
    'counts',
  );
  const answeredIn = (block: number): number[] =>
    columns
      .filter(({ presence }) => presence === undefined || isEnough(block + presence))
      .flatMap(({ slots }) => slots.map((slot) => block + slot));
  await step(large.flatMap(answeredIn), 'values');
  return opened;
}
