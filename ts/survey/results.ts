// From the totals that were opened to a survey's results.
import type { Results, Summary } from './fields.js';
import type { Column, Layout } from './layout.js';

/** One block of a total, and the number of reports in its group. */
interface Group {
  block: number;
  size: number;
}

type Opened = ReadonlyMap<number, bigint>;

/** A field's result over those of these groups in which it was opened. */
function resultOf(
  { codec, slots, presence }: Column,
  groups: readonly Group[],
  opened: Opened,
): { result: unknown; missing: number } | undefined {
  const shown = groups.filter(({ block }) => opened.has(block + (slots[0] as number)));
  const totalAt = (slot: number): bigint =>
    shown.reduce((sum, { block }) => sum + (opened.get(block + slot) as bigint), 0n);
  const reports = shown.reduce((sum, { size }) => sum + size, 0);
  const count = presence === undefined ? reports : Number(totalAt(presence));
  // Groups without an answer must not pass off a withheld field as one that nobody answered.
  if (count === 0 && shown.length < groups.length) return undefined;
  return { result: codec.summarise(slots.map(totalAt), count), missing: reports - count };
}

/** `opened` is what `openAllowed` gave for the total of `count` reports. */
export function resultsOf(layout: Layout, count: number, opened: Opened): Results {
  const { json, columns, blocks, groups: names } = layout;
  const { groupBy } = json;
  const hasSizes = names.length > 0 && opened.has(0);
  const all = blocks.map((block, flag) => ({
    block,
    size: hasSizes ? Number(opened.get(flag)) : count,
  }));
  const groupCounts = (groups: readonly Group[]): unknown => {
    const sizes = all.map((group) => (groups.includes(group) ? group.size : 0));
    const isBoolean = json.fields[groupBy as string]?.type === 'boolean';
    return isBoolean ? { yes: sizes[1], no: sizes[0] } : sizes;
  };
  const summaryOf = (groups: readonly Group[], size: number): Summary => {
    const results = new Map<string, unknown>();
    const missing: [string, number][] = [];
    for (const column of columns) {
      const found = resultOf(column, groups, opened);
      results.set(column.name, found?.result);
      if (found && column.presence !== undefined) missing.push([column.name, found.missing]);
    }
    if (hasSizes) results.set(groupBy as string, groupCounts(groups));
    const hasOptional = columns.some(({ presence }) => presence !== undefined);
    return {
      count: size,
      ...Object.fromEntries(
        Object.keys(json.fields).map((name) => [name, results.get(name) ?? null]),
      ),
      ...(hasOptional && { missing: Object.fromEntries(missing) }),
    } as Summary;
  };
  const overall = summaryOf(all, count);
  if (groupBy === null) return overall;
  const groups = hasSizes ? all.map((one, at) => [names[at], summaryOf([one], one.size)]) : [];
  return Object.assign(overall, { groups: Object.fromEntries(groups) });
}
