// What `blindsum inspect` says of an election's or an auction's files.
import { StoredAuction } from '../../../auction/index.js';
import { CREDENTIAL } from '../../../board/credential.js';
import { LineReader } from '../../../board/record/line-reader.js';
import { readHead } from '../../../board/record/read.js';
import type { Kind } from '../../../core/header.js';
import { textOfFile, unwrapKey } from '../../../core/key-source.js';
import { Activity } from '../../../runtime/activity.js';
import { IDENTITY } from '../../../threshold/identity.js';
import { electionOf } from '../../../voting/election.js';
import { type Manifest, manifestId } from '../../../voting/index.js';
import { onlyElections } from '../../../voting/manifest.js';
import { logVersionOf } from '../../log-format.js';
import type { Source } from '../../text.js';
import { electionIn, manifestIn, RECORD_START, readJsonAs } from '../election/inputs.js';
import { checkRecordFile } from '../election/record.js';
import { signal } from '../terminal.js';

const HEADER_ONLY = 'the header only';

/** Checks what can be checked without the election, and says how much that was. */
export async function checkObject(kind: Kind, file: Uint8Array): Promise<string> {
  if (kind === 'auction') {
    await StoredAuction.import(unwrapKey(file));
    return 'in full';
  }
  const isTrustee = kind === 'trustee identity' || kind === 'trustee secret';
  if (!isTrustee && !kind.endsWith('credential')) return HEADER_ONLY;
  const format = isTrustee ? IDENTITY : CREDENTIAL;
  const bytes = unwrapKey(file);
  try {
    if (kind.includes('secret'))
      (await Activity.run({}, (activity) => format.readSecret(bytes, activity))).release();
    else format.readPublic(await format.algebraOfPublic(bytes), bytes);
    return 'against its checksum';
  } finally {
    bytes.fill(0);
  }
}

function factsOf(kind: string, id: string, manifest: Manifest): object {
  const { version, questions, voters, trustees, threshold } = manifest;
  const sizes = { questions: questions.length, voters: voters.length, trustees: trustees.length };
  return { kind, version, id, ...sizes, threshold };
}

function describeRecord(source: Source): Promise<object> {
  return checkRecordFile(source, async (record) => {
    const reader = new LineReader(record, signal);
    const head = await Activity.run({ signal }, (activity) =>
      readHead(reader, onlyElections, activity),
    );
    reader.close();
    const { id, manifest } = electionOf(head);
    const checked = 'the manifest and key only; "blindsum election verify" checks the rest';
    return { ...factsOf('election record', id, manifest), checked };
  });
}

/** Describes a file of an election. For any other file it gives `undefined`, and leaves `whole` unread. */
export async function describeElectionFile(
  start: Uint8Array,
  whole: Source,
): Promise<object | undefined> {
  const version = logVersionOf(start);
  if (version) return { kind: 'ballot log', version, checked: HEADER_ONLY };
  const text = textOfFile(start.subarray(0, 256));
  if (RECORD_START.test(text)) return describeRecord(whole);
  if (/^\s*\{\s*"id":/.test(text)) {
    const { id, manifest } = await readJsonAs(whole, electionIn);
    return factsOf('election', id, manifest);
  }
  if (!/^\s*\{\s*"version":\s*\d+,\s*"nonce":/.test(text)) return undefined;
  const manifest = await readJsonAs(whole, manifestIn);
  return factsOf('manifest', await manifestId(manifest), manifest);
}
