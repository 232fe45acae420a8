// From a checked list and the trustees' releases to the result, and the last lines of the record.
import { sameBytes } from '../../core/bytes.js';
import type { Solver } from '../../core/search.js';
import { toText } from '../../core/text.js';
import type { Activity, CallOptions } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { withTableUpTo } from '../../schemes/elgamal/fitted-table.js';
import { solverFor } from '../../schemes/elgamal/solver.js';
import { combineQuorum, readRequest } from '../../threshold/decryption.js';
import { loadDecryption } from '../../threshold/elgamal/key.js';
import { TrusteeError } from '../../threshold/errors.js';
import { openRun } from '../../threshold/joint/open-run.js';
import { exchangeOver } from '../../threshold/joint/parts.js';
import type { Release } from '../release.js';
import { runFrom } from '../turns.js';
import { writeLine } from './lines.js';
import type { CheckedList } from './read.js';

/** Checks the releases of a quorum against the list, and gives m·G for each total m. */
export async function unmaskTotals(
  list: CheckedList,
  releases: readonly Release[],
  activity: Activity,
): Promise<Uint8Array[]> {
  const { ceremony } = list.opening;
  const { threshold } = ceremony.committee;
  const { ciphertexts } = list.count.totals();
  for (const { trustee, listHash, share } of releases) {
    if (listHash && !sameBytes(listHash, list.hash))
      throw new TrusteeError(trustee, "'s release is for another list.", { cheated: false });
    if (share.length > 0 !== ciphertexts.length > 0)
      throw new TrusteeError(trustee, "'s release is malformed.", { cheated: true });
  }
  if (new Set(releases.map(({ trustee }) => trustee)).size < threshold) {
    const problem = `It takes ${threshold} trustees, but fewer sent their decryption share.`;
    throw new BlindsumError('WRONG_STATE', problem, 'Ask another trustee.');
  }
  if (ciphertexts.length === 0) return [];
  const options = { context: list.hash };
  const request = await readRequest(loadDecryption, ceremony, ciphertexts, options, activity);
  const shares = releases.map(({ share }) => share);
  return (await combineQuorum(request, shares, activity)).opened;
}

/** Finds the totals. Those that may pass 32 bits get a table of their own, unless one is given. */
export async function solveTotals(
  list: CheckedList,
  points: Uint8Array[],
  { table, signal }: CallOptions & { table?: Solver | undefined },
): Promise<number[]> {
  if (points.length === 0) return [];
  const { max } = list.count.totals();
  const { group } = list.opening.algebra;
  const totals = await withTableUpTo(group.name, max, { table, signal }, (fitted) =>
    solverFor(group, { table: fitted, min: 0, max })(points, { signal }),
  );
  return totals.map(Number);
}

/** Checks every turn of a run, as one who is not a trustee, and gives what it opened. */
export async function replayRun(
  list: CheckedList,
  offers: readonly Uint8Array[],
  get: (trustee: number, number: number, name: string) => Promise<Uint8Array>,
  activity: Activity,
): Promise<{ joint: unknown; acting: number[] }> {
  const { ceremony } = list.opening;
  const { id, acting } = await runFrom(ceremony.committee, list.hash, offers, activity);
  const exchange = exchangeOver(ceremony.committee, id, { get }, activity);
  const run = openRun({ ceremony, acting, id, shares: new Map(), exchange, activity });
  return { joint: await list.count.joint?.(run), acting };
}

export const shareLine = (trustee: number, release: Uint8Array): string =>
  writeLine({ type: 'share', trustee, bytes: toText(release) });
