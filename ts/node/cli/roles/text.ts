// Text for a person to read.

/** A stranger's text in full, as JSON in which nothing is hidden or obeyed by a terminal. */
export function shown(value: unknown): string {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}]/gu, (found) =>
    found.split('').map(escaped).join(''),
  );
}

export const asLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
