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

function summaryOf({ json, columns }: Layout, groups: readonly Group[], opened: Opened): Summary {
  const found = new Map(columns.map((column) => [column.name, resultOf(column, groups, opened)]));
  const names = Object.keys(json.fields).filter((name) => found.has(name));
  const optional = names.filter((name) => json.fields[name]?.optional);
  const missing = optional.flatMap((name) => {
    const one = found.get(name);
    return one ? [[name, one.missing]] : [];
  });
  return {
    count: groups.reduce((sum, { size }) => sum + size, 0),
    ...Object.fromEntries(names.map((name) => [name, found.get(name)?.result ?? null])),
    ...(optional.length > 0 && { missing: Object.fromEntries(missing) }),
  } as Summary;
}

/** `opened` is what `openAllowed` gave for the total of `count` reports. */
export function resultsOf(layout: Layout, count: number, opened: Opened): Results {
  const { fields, groupBy } = layout.json;
  const whole = [{ block: layout.blocks[0] as number, size: count }];
  if (groupBy === null) return summaryOf(layout, whole, opened);
  // With too few reports in all, not even the groups' sizes are opened.
  if (!opened.has(0))
    return Object.assign(summaryOf(layout, whole, opened), { [groupBy]: null, groups: {} });

  const groups = layout.blocks.map((block, flag) => ({ block, size: Number(opened.get(flag)) }));
  const sizes = groups.map(({ size }) => size);
  const each = groups.map((one, at) => [layout.groups[at], summaryOf(layout, [one], opened)]);
  return Object.assign(summaryOf(layout, groups, opened), {
    [groupBy]: fields[groupBy]?.type === 'boolean' ? { yes: sizes[1], no: sizes[0] } : sizes,
    groups: Object.fromEntries(each),
  });
}
