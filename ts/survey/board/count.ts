// Every trustee and verifier adds the reports up for itself. What may be opened depends on counts
// that are encrypted, so the trustees decrypt in a run, step by step.
import type { Count, Submission } from '../../board/application.js';
import type { ListSize } from '../../board/list.js';
import { concatenateAll, pieces } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import type { Points } from '../../proofs/aggregate/index.js';
import type { Run } from '../../threshold/joint/run.js';
import { MAX_SLOT, slotsFrom } from '../codecs/codec.js';
import { openAllowed } from '../disclosure.js';
import type { ReportSpec } from '../report.js';
import { resultsOf } from '../results.js';

/** The point m·G of each total m that the run opened, by place and in the order of opening. */
type Opened = Map<number, Uint8Array>;

type Senders = Pick<ListSize, 'count' | 'standIns'>;

/**
 * The fewest answers that may be opened. The organiser could have sent the reports of replaced
 * credentials itself, all into one group, so each of them raises the minimum. The whole list has
 * passed the board's own rule.
 */
const minimumFor = (minCount: number, { count, standIns }: Senders): number =>
  minCount === 1 ? 1 : Math.min(minCount + standIns, count);

async function openInRun(
  spec: ReportSpec,
  sum: Points[],
  senders: Senders,
  run: Run,
): Promise<Opened> {
  // A respondent needs none of that code.
  const { decrypt } = await import('../../threshold/joint/decrypt.js');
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

export function startCount<S extends Submission>(spec: ReportSpec): Count<S, Opened> {
  /** Nothing, or the sum so far. */
  let sum: Points[] = [];
  let count = 0;
  let standIns = 0;
  return {
    async add(batch, activity) {
      const vectors = [...sum, ...batch.map(({ points }) => points)];
      sum = [await (await spec.proof()).sum(vectors, { activity })];
      count += batch.length;
      standIns += batch.filter(({ sender }) => sender.replacement).length;
    },
    totals: () => ({ ciphertexts: [], max: count * Number(MAX_SLOT) }),
    joint: (run) => openInRun(spec, sum, { count, standIns }, run),
    totalsOpened: (opened) => [...opened.values()],
    result(totals, opened) {
      const places = [...(opened as Opened).keys()];
      const values = new Map(places.map((place, at) => [place, BigInt(totals[at] as number)]));
      return resultsOf(spec.layout, count, values);
    },
  };
}
