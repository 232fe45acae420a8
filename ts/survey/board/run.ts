// What may be opened depends on counts that are encrypted, so the trustees decrypt in a run, step by
// step. A respondent needs none of this, so it is loaded on demand.
import type { ListSize } from '../../board/list.js';
import { concatenateAll, pieces } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import type { Points } from '../../proofs/aggregate/index.js';
import { decrypt } from '../../threshold/joint/decrypt.js';
import type { Run } from '../../threshold/joint/run.js';
import { slotsFrom } from '../codecs/codec.js';
import { openAllowed } from '../disclosure.js';
import type { ReportSpec } from '../report.js';

/** The point m·G of each total m that the run opened, by place and in the order of opening. */
export type Opened = Map<number, Uint8Array>;

type Senders = Pick<ListSize, 'count' | 'standIns'>;

/**
 * The fewest answers that may be opened. The organiser could have sent the reports of replaced
 * credentials itself, all into one group, so each of them raises the minimum. The whole list has
 * passed the board's own rule.
 */
const minimumFor = (minCount: number, { count, standIns }: Senders): number =>
  minCount === 1 ? 1 : Math.min(minCount + standIns, count);

export async function openInRun(
  spec: ReportSpec,
  sum: Points[],
  senders: Senders,
  run: Run,
): Promise<Opened> {
  const { algebra, layout } = spec;
  const { activity } = run;
  const proof = await spec.proof();
  const raws = pieces(proof.toRaw(await proof.sum(sum, { activity })), 2 * algebra.pointBytes);
  // A count that is too small is known by its point, so a verifier needs no table.
  const minimum = minimumFor(layout.json.minCount, senders);
  const few = slotsFrom(1, minimum - 1).map((n) => algebra.scalars.of(BigInt(n)));
  const points = few.length > 0 ? await algebra.timesGenerator(few, activity) : [];
  const tooFew = new Set(points.map(toHex));
  return openAllowed(layout, senders.count, {
    async open(places) {
      const ciphertexts = concatenateAll(places.map((place) => raws[place] as Uint8Array));
      return pieces(await decrypt(run, ciphertexts), algebra.pointBytes);
    },
    isTooFew: (point) => tooFew.has(toHex(point)),
  });
}
