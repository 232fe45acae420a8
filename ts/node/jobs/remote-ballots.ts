// The proofs of a batch of ballots, checked by a worker.
import type { Checking, Finding, Rules, Sent } from '../../board/application.js';
import type { Dispatcher } from './dispatcher.js';
import { type BallotsJob, decode, encode, errorOf, type Jobs, malformedReply } from './protocol.js';

export async function checkRemotely(
  dispatcher: Dispatcher,
  { spec, pointsBytes }: NonNullable<Rules['job']>,
  batch: readonly Sent[],
  { activity, wantsPoints = false }: Checking,
): Promise<Finding[]> {
  const job: BallotsJob = {
    election: spec as BallotsJob['election'],
    entries: batch.map(({ submission, sender: { budget } }) => ({
      kind: 'ballot',
      bytes: encode(submission.bytes),
      ...(budget && { budget }),
    })),
    wantsPoints,
  };
  const sending = { signal: activity.delegate(0).signal, rank: 0 };
  const findings = (await dispatcher.run('ballots', job, sending)) as Jobs['ballots']['output'];
  if (!Array.isArray(findings) || findings.length !== batch.length) throw malformedReply();
  return findings.map((finding): Finding => {
    if (typeof finding !== 'object' || finding === null) throw malformedReply();
    if (finding.error !== undefined) return { error: errorOf(finding.error) };
    if (!wantsPoints) return {};
    // A ballot without its points would be left out of the sums.
    const points = decode(String(finding.points));
    if (points.length < pointsBytes) throw malformedReply();
    return { points };
  });
}
