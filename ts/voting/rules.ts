// An election's ballots, as the board sees them.
import type { BoardKey, Rules } from '../board/application.js';
import { startsWith } from '../core/bytes.js';
import { WORKING } from '../core/groups.js';
import { toText } from '../core/text.js';
import { pageSize } from '../proofs/sigma/verifier.js';
import { isBytes } from '../runtime/arguments.js';
import { checkBallots } from './check.js';
import { startCount } from './count.js';
import { digestOf, type Entry, entryBytes, readEntry } from './entry.js';
import type { Manifest } from './manifest-fields.js';
import { type BallotSpec, ballotSpecOf } from './spec.js';
import { legacyListOf } from './version-1.js';

export interface BallotRules extends Rules<Entry> {
  spec: BallotSpec;
}

export function ballotRulesOf({ version, questions, roll }: Manifest, key: BoardKey): BallotRules {
  const { algebra, id } = key;
  const spec = ballotSpecOf(algebra, key.key, id, questions);
  const isAudit = (bytes: Uint8Array): boolean =>
    version === 1 && isBytes(bytes) && startsWith(bytes, spec.headers['ballot audit']);
  const job = {
    spec: { id: toText(id), key: toText(key.key.point), questions },
    pointsBytes: 2 * spec.width * algebra.group.pointBytes[WORKING],
  };
  return {
    spec,
    maxBytes: entryBytes(spec, 'ballot'),
    batchSize: pageSize(spec.rules),
    read: (bytes) => readEntry(spec, isAudit(bytes) ? 'ballot audit' : 'ballot', bytes),
    digestOf: ({ bytes, signature }) => digestOf(spec, bytes.subarray(0, -signature.length)),
    checkProofs: (batch, checking) => checkBallots(spec, batch, checking),
    startCount: () => startCount(key, spec.sections, roll),
    // A list of version 1 cannot hold a void ballot, so no worker is believed.
    ...(version === 1 ? { legacy: legacyListOf(spec) } : { job }),
  };
}
