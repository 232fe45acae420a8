// What `blindsum inspect` says of an election's or an auction's files.
import { StoredAuction } from '../../../auction/index.js';
import { CREDENTIAL } from '../../../board/credential.js';
import { readCode } from '../../../board/fields.js';
import { LineReader } from '../../../board/record/line-reader.js';
import { readHead } from '../../../board/record/read.js';
import type { Terms } from '../../../board/terms.js';
import type { Kind } from '../../../core/header.js';
import { textOfFile, unwrapKey } from '../../../core/key-source.js';
import { laterVersion } from '../../../core/later-version.js';
import { toHex } from '../../../core/text.js';
import { applicationOf } from '../../../parties/applications.js';
import { Activity } from '../../../runtime/activity.js';
import { asCount } from '../../../runtime/arguments.js';
import { IDENTITY } from '../../../threshold/identity.js';
import type { Manifest } from '../../../voting/index.js';
import { logVersionOf } from '../../log-format.js';
import { isBoardDatabase } from '../../sqlite-header.js';
import type { Source } from '../../text.js';
import { electionIn } from '../election/inputs.js';
import { signal } from '../terminal.js';
import { labelIn } from './box-folder.js';
import { RECORD_START, readJsonAs } from './json-file.js';
import { receiptIn } from './receipts.js';
import { checkRecordFile } from './records.js';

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

function factsOf(kind: string, id: string, terms: Terms): object {
  const { version, roll, trustees, threshold } = terms;
  const own =
    terms.kind === 'election'
      ? { questions: (terms as Manifest).questions.length, voters: roll?.size ?? 'anyone' }
      : { roll: roll?.size ?? 'anyone' };
  return { kind, version, id, ...own, trustees: trustees.length, threshold };
}

function describeRecord(source: Source): Promise<object> {
  return checkRecordFile(source, async (record) => {
    const reader = new LineReader(record, signal);
    const { opening } = await Activity.run({ signal }, (activity) =>
      readHead(reader, applicationOf, activity),
    );
    reader.close();
    const { json } = opening.terms;
    const verifier = json.kind === 'survey' ? 'verifySurvey' : `"blindsum ${json.kind} verify"`;
    const checked = `the terms and key only; ${verifier} checks the rest`;
    return { ...factsOf(`${json.kind} record`, toHex(opening.id), json), checked };
  });
}

async function describeTerms(json: unknown): Promise<object> {
  const terms = await (await applicationOf((json as Terms).kind)).readTerms(json);
  const { kind } = terms.json;
  return factsOf(kind === 'election' ? 'manifest' : `${kind} terms`, toHex(terms.id), terms.json);
}

function describeReceipt(json: unknown): object {
  const { version, board, trackingCode, position, signature } = receiptIn(json);
  if (version !== 1) throw laterVersion('The receipt');
  return {
    ...{ kind: 'receipt', version, board: readCode(board, "A receipt's board"), trackingCode },
    position: asCount(position, "A receipt's position", 0, 2 ** 31),
    signed: signature !== null,
    checked: 'its form only; "blindsum election find" checks the rest',
  };
}

/** Describes a file of a board. For any other file it gives `undefined`, and leaves `whole` unread. */
export async function describeBoardFile(
  start: Uint8Array,
  whole: Source,
): Promise<object | undefined> {
  const version = logVersionOf(start);
  if (version) return { kind: 'ballot log', version, checked: HEADER_ONLY };
  if (isBoardDatabase(start)) return { kind: 'database of boards', checked: HEADER_ONLY };
  const text = textOfFile(start.subarray(0, 256));
  if (RECORD_START.test(text)) return describeRecord(whole);
  if (/^\s*\{\s*"id":/.test(text)) {
    const { id, manifest } = await readJsonAs(whole, electionIn);
    return factsOf('election', id, manifest);
  }
  if (/^\s*\{\s*"box":\s*\d+,\s*"board":/.test(text))
    return readJsonAs(whole, (json) => ({ kind: "label of a box's folder", ...labelIn(json) }));
  const [, second] = /^\s*\{\s*"version":\s*\d+,\s*"(board|kind|nonce)":/.exec(text) ?? [];
  if (!second) return undefined;
  return readJsonAs(whole, second === 'board' ? describeReceipt : describeTerms);
}
