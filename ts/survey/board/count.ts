// Every trustee and verifier adds the reports up for itself.
import type { Count, Submission } from '../../board/application.js';
import type { Points } from '../../proofs/aggregate/index.js';
import { MAX_SLOT } from '../codecs/codec.js';
import type { ReportSpec } from '../report.js';
import { resultsOf } from '../results.js';
import type { Opened } from './run.js';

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
    joint: async (run) => (await import('./run.js')).openInRun(spec, sum, { count, standIns }, run),
    totalsOpened: (opened) => [...opened.values()],
    result(totals, opened) {
      const places = [...(opened as Opened).keys()];
      const values = new Map(places.map((place, at) => [place, BigInt(totals[at] as number)]));
      return resultsOf(spec.layout, count, values);
    },
  };
}
