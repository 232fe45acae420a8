// A batch of ballots and audits, checked by a worker.
import { WORKING } from '../../core/groups.js';
import type { Checking, Finding } from '../../voting/check.js';
import type { ElectionTerms } from '../../voting/election.js';
import type { Entry } from '../../voting/entry.js';
import type { Dispatcher } from './dispatcher.js';
import { decode, encode, errorOf, type Jobs, malformedReply } from './protocol.js';

export async function checkRemotely(
  dispatcher: Dispatcher,
  { id, key, manifest, algebra, width }: ElectionTerms,
  entries: readonly Entry[],
  { activity, wantsPoints = false }: Checking,
): Promise<Finding[]> {
  if (entries.length === 0) return [];
  const job = {
    election: { id: encode(id), key: encode(key.point), questions: manifest.questions },
    entries: entries.map(({ kind, bytes }) => ({ kind, bytes: encode(bytes) })),
    wantsPoints,
  };
  const sending = { signal: activity.delegate(0).signal, rank: 0 };
  const findings = (await dispatcher.run('ballots', job, sending)) as Jobs['ballots']['output'];
  if (!Array.isArray(findings) || findings.length !== entries.length) throw malformedReply();
  return entries.map(({ kind }, at): Finding => {
    const finding = findings[at];
    if (typeof finding !== 'object' || finding === null) throw malformedReply();
    if (finding.error !== undefined) return { error: errorOf(finding.error) };
    if (!wantsPoints || kind !== 'ballot') return {};
    // A ballot without its points would be left out of the sums.
    const points = decode(String(finding.points));
    if (points.length < 2 * width * algebra.group.pointBytes[WORKING]) throw malformedReply();
    return { points };
  });
}
