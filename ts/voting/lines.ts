// The lines of a record (docs/formats/record.md): each is one JSON object, and ends with a line
// feed.

/** The fields of each type of line, beside `type`, in the order in which the types come. */
export const LINE_FIELDS = {
  manifest: ['id', 'manifest'],
  key: ['id', 'deals', 'confirmations'],
  ballot: ['code', 'bytes'],
  audit: ['code', 'bytes'],
  close: ['ballots', 'bytes'],
  share: ['trustee', 'bytes'],
  result: ['questions'],
} as const;

export type LineType = keyof typeof LINE_FIELDS;
export type Line<Type extends LineType = LineType> = Type extends LineType
  ? { type: Type } & Record<(typeof LINE_FIELDS)[Type][number], unknown>
  : never;

/** The outcome of one question, in which each ballot counts by its voter's weight. */
export interface QuestionResult {
  /** The points of each option. */
  totals: number[];
  /** The count of blank votes, which is 0 where they are not allowed. */
  blank: number;
}

export const writeLine = (line: Line): string => `${JSON.stringify(line)}\n`;
