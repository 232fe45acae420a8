// What the section and its jobs agree on.

/** A range of 2^l values, and giant steps of 2^l1. */
export interface Range {
  l: number;
  l1: number;
}

export interface Search extends Range {
  threads: number;
}

/** The most that our DGK holds. */
export const DGK_BITS = 32;

/** Five bytes an entry, and room for a header and for each shard's last line. */
export const tableBytes = (l1: number): number => 5 * 2 ** (l1 - 1) + 256;
