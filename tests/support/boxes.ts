// Boxes as the first release wrote them.

/** The same rows as a box of version 1, which has no hash and says nothing of its origin. */
export function asVersion1(box: string): string {
  const [header, ...rest] = box
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const rows = rest.filter(Array.isArray);
  return [{ ...header, version: 1 }, ...rows, { rows: rows.length }]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}
