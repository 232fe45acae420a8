// It imports nothing, so that the command line can list the methods without loading any.
/** The ways to count rankings. */
export const RANKED_METHODS = ['irv', 'stv', 'schulze'] as const;

/** Instant runoff, the single transferable vote, or Schulze's method. */
export type RankedMethod = (typeof RANKED_METHODS)[number];
