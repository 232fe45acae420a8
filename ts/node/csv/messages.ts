// How messages show a table's names and places. None repeats a cell of data, which may be a secret.

/** A user's text within a message: short, and with no control characters for a terminal to obey. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cf}]/gu, ' ')}"`;
}

export function quotedList(names: readonly string[]): string {
  return names.slice(0, 20).map(quoted).join(', ') + (names.length > 20 ? ' and more' : '');
}

export function placeOf(source: string, row: number, column: string): string {
  return `${source}, row ${row}, column ${quoted(column)}`;
}
