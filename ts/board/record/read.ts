// Reads a record up to its closing line. It checks every line, and hands the entries that count to
// the application as it goes. Trustees, the board and the verifier all start with this.
import { sameBytes } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import { asArray, type Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { Mutex } from '../../runtime/mutex.js';
import type { ApplicationOf, CheckedTerms, Closing, Count, Sent } from '../application.js';
import { inBatches } from '../batches.js';
import { type BallotWorkers, batchesAtOnce, checkProofs, checkSignatures } from '../check.js';
import { checkClosing, readClosing, shortfallOf } from '../closing.js';
import type { Objection } from '../complaint.js';
import { checkCanonical } from '../fields.js';
import {
  List,
  type ListSize,
  type Notes,
  readReplacement,
  type Standing,
  senderFrom,
  senderKey,
} from '../list.js';
import { leafHash, MerkleTree } from '../merkle.js';
import { type KeyJson, type Opening, readKeyJson } from '../opening.js';
import { PackedMap } from '../packed-map.js';
import { checkRoll, type Member, PAGE_SIZE, type Roll } from '../roll.js';
import type { Terms } from '../terms.js';
import { type LineReader, onLine } from './line-reader.js';
import { bytesIn, type Line, mismatch } from './lines.js';

/** The longest line after the first, but for entries and the result: the key of 100 trustees. */
const SPARE_LINE_LENGTH = 2 ** 21;

/** What a record says before its list. */
export interface RecordHead {
  opening: Opening;
  roll: Roll | undefined;
}

/** A closed list, all of it checked. */
export interface CheckedList extends RecordHead {
  closing: Closing;
  /** What trustees endorse, and what their shares are bound to. */
  hash: Uint8Array;
  size: ListSize;
  list: List;
  notes: Notes;
  tree: MerkleTree;
  count: Count;
  /** The codes of the entries that would count, but whose senders signed a proof that fails. */
  voided: ReadonlySet<string>;
  audits: number;
  /** The number of each member whose credential was replaced. */
  replacedMembers: ReadonlySet<number>;
}

/** An entry with its line's number, and the name that an error calls it, such as "ballot 3". */
interface Listed extends Sent {
  counts: boolean;
  position: number;
  line: number;
  what: string;
}

async function readTermsLine(
  reader: LineReader,
  applicationOf: ApplicationOf,
): Promise<CheckedTerms> {
  const line = (await reader.nextIf('manifest')) ?? (await reader.next('terms'));
  const json = (line.type === 'terms' ? line.terms : line.manifest) as Terms | undefined;
  return reader.blaming(line.type, async () => {
    const terms = await (await applicationOf(json?.kind)).readTerms(json);
    if (terms.json.version !== 1) {
      if (line.type !== 'terms') throw mismatch(['type'], '"terms"');
      checkCanonical(json, terms.json, 'terms');
    }
    if (line.id === toHex(terms.id)) return terms;
    throw mismatch(['id'], `the hash of its ${line.type}: one of them was changed`);
  });
}

async function readRollLines(reader: LineReader, terms: CheckedTerms): Promise<Roll | undefined> {
  const summary = terms.json.roll;
  if (terms.roll || !summary) return terms.roll;
  const members: Member[] = [];
  while (members.length < summary.size) {
    const line = await reader.next('roll');
    const length = Math.min(PAGE_SIZE, summary.size - members.length);
    await reader.blaming('roll', () => {
      const page = asArray(line.members as Member[], 'members');
      if (page.length !== length) throw mismatch(['members'], `a list of ${length}`);
      members.push(...page);
    });
  }
  return reader.blaming('roll', () => checkRoll(terms.algebra, summary, members, 'members'));
}

/** Reads and checks the terms, the roll and the key. */
export async function readHead(
  reader: LineReader,
  applicationOf: ApplicationOf,
  activity: Activity,
): Promise<RecordHead> {
  const terms = await readTermsLine(reader, applicationOf);
  reader.maxLength = SPARE_LINE_LENGTH;
  reader.upgrade = terms.upgradeLine;
  const roll = await readRollLines(reader, terms);
  const line = await reader.next('key');
  const opening = await reader.blaming('key', () => readKeyJson(terms, line as KeyJson, activity));
  reader.maxLength += 2 * opening.rules.maxBytes;
  return { opening, roll };
}

/** Notes in memory, in which a member has a standing from the start. */
function notesOver(roll: Roll | undefined): Notes {
  const notes = new PackedMap<unknown>();
  const member = (key: string): Standing | undefined => {
    const number = key.startsWith('s') ? roll?.numbers.get(key.slice(1)) : undefined;
    return number === undefined ? undefined : senderFrom(roll?.members[number] as Member, number);
  };
  return {
    get: (key) => notes.get(key) ?? member(key),
    set: (key, value) => notes.set(key, value),
  };
}

/** The state of a reader who is going through a list. */
class ListReader {
  readonly size: ListSize = { size: 0, count: 0, replacements: 0, standIns: 0 };
  readonly notes: Notes;
  readonly list: List;
  readonly tree: MerkleTree;
  readonly count: Count;
  /** The position of each void entry, by its code. */
  readonly voided = new Map<string, number>();
  audits = 0;
  readonly replacedMembers = new Set<number>();
  /** The hash chain of version 1. */
  chain: Uint8Array;
  /** The line of each sender's last entry, where that line says that a later one counts. */
  readonly awaited = new Map<string, number>();
  readonly #head: RecordHead;
  readonly #inOrder = new Mutex();

  constructor(head: RecordHead) {
    const { terms, algebra, rules, id } = head.opening;
    this.#head = head;
    this.notes = notesOver(head.roll);
    this.list = new List(terms, this.notes, this.size);
    this.tree = new MerkleTree(algebra.engine);
    this.count = rules.startCount();
    this.chain = id;
  }

  async addReplacement(line: Line<'replacement'>, number: number): Promise<void> {
    const { terms, algebra } = this.#head.opening;
    const replacement = await readReplacement(terms, bytesIn(line));
    this.list.replace(replacement, number);
    this.replacedMembers.add(replacement.number);
    this.tree.add(leafHash(algebra.engine, replacement.digest));
  }

  /** Applies the list's rules to a line. Its `counts` lets a reader add up as it goes. */
  addEntry(line: Line<'ballot' | 'bid' | 'report'>, number: number, what: string): Listed {
    const { rules, algebra } = this.#head.opening;
    const submission = rules.read(bytesIn(line));
    const { code, point, isAudit } = submission;
    if (line.code !== toHex(code))
      throw mismatch(['code'], 'the code of its bytes: one of them was changed');
    const { counts } = line;
    if (typeof counts !== 'boolean' || (counts && isAudit))
      throw mismatch(['counts'], isAudit ? 'false' : 'true or false');
    const position = this.size.size;
    const sender = this.list.add(submission, number);
    if (isAudit) this.audits++;
    else {
      if (sender.last && !this.awaited.delete(senderKey(point))) {
        const earlier = this.list.placementOf(sender.last.code)?.source as number;
        throw onLine(mismatch(['counts'], `false, though line ${number} replaces it`), earlier);
      }
      if (!counts) this.awaited.set(senderKey(point), number);
    }
    this.tree.add(leafHash(algebra.engine, code));
    if (rules.legacy && (counts || isAudit))
      this.chain = rules.legacy.chain(this.chain, submission);
    return { submission, sender, counts, position, line: number, what };
  }

  /** Batches are checked side by side, and reach the count in their order. */
  check(batch: Listed[], activity: Activity, workers: BallotWorkers | undefined): Promise<void> {
    const checked = this.#validAmong(batch, activity, workers);
    checked.catch(() => {}); // it is awaited in its turn
    return this.#inOrder.run(async () => {
      const valid = await checked;
      if (valid.length > 0) await this.count.add(valid, activity);
      activity.advance(valid.length / (this.#head.roll?.members.length ?? Infinity));
    });
  }

  async #validAmong(
    batch: Listed[],
    activity: Activity,
    workers: BallotWorkers | undefined,
  ): Promise<(Sent & { points: Uint8Array })[]> {
    const { opening } = this.#head;
    const submissions = batch.map(({ submission }) => submission);
    // Nothing depends on what a replaced entry holds, so its signature is enough.
    const proved = batch.filter(({ counts, submission }) => counts || submission.isAudit);
    const [forgeries, findings] = await Promise.all([
      checkSignatures(opening, submissions, activity),
      checkProofs(opening, proved, { activity, wantsPoints: true }, workers),
    ]);
    const findingOf = new Map(proved.map((entry, at) => [entry, findings[at]]));
    return batch.flatMap((entry, at) => {
      const { error, points } = findingOf.get(entry) ?? {};
      const fault = forgeries[at] ?? (opening.rules.legacy && error);
      if (fault) throw onLine(fault, entry.line, entry.what);
      if (error) this.voided.set(toHex(entry.submission.code), entry.position);
      return entry.counts && !error ? [{ ...entry, points: points as Uint8Array }] : [];
    });
  }
}

async function checkCloseLine(
  opening: Opening,
  { size, tree, chain, voided }: ListReader,
  line: Line<'close'>,
): Promise<{ closing: Closing; hash: Uint8Array }> {
  const { terms, rules, algebra, id } = opening;
  const closing = readClosing(opening, bytesIn(line));
  await checkClosing(terms, closing);
  const root = rules.legacy ? chain : tree.root();
  const isOfList = closing.count === size.count && (closing.size ?? size.size) === size.size;
  if (!isOfList || !sameBytes(closing.root, root)) {
    const problem = 'Another list than this was closed: an entry was added, removed or moved.';
    throw new BlindsumError('INVALID_MESSAGE', problem);
  }
  if (line.count !== size.count) throw mismatch(['count'], `${size.count}, the number of senders`);
  const shortfall = shortfallOf(terms, { ...size, count: size.count - voided.size });
  if (shortfall) throw new BlindsumError('WRONG_STATE', shortfall);
  // A sender can sign the same ciphertexts with a good proof and with a bad one, under one code.
  const positions = [...voided.values()].sort((a, b) => a - b);
  const hash = rules.legacy ? root : Transcript.hash(algebra, 'list', [id, root, ...positions]);
  return { closing, hash };
}

/** Reads the list and its closing line. A failure is the earliest line's. */
export async function readClosedList(
  reader: LineReader,
  head: RecordHead,
  activity: Activity,
  workers?: BallotWorkers,
): Promise<CheckedList> {
  const { opening } = head;
  const { entry } = opening.terms.application.words;
  const state = new ListReader(head);
  const next = (): Promise<Line<typeof entry | 'replacement' | 'close'>> =>
    reader.next(entry, 'replacement', 'close');
  let line = await next();
  async function* entries(): AsyncGenerator<Listed> {
    for (; line.type !== 'close'; line = await next()) {
      const [given, { number }] = [line, reader];
      const what = `${entry} ${state.size.size - state.size.replacements + 1}`;
      if (given.type === 'replacement')
        await reader.blaming('replacement', () => state.addReplacement(given, number));
      else yield await reader.blaming(what, () => state.addEntry(given, number, what));
    }
  }
  const pace = { size: opening.rules.batchSize, atOnce: () => batchesAtOnce(workers) };
  await inBatches(entries(), pace, (batch) => state.check(batch, activity, workers));

  const closed = await reader.blaming('close', () =>
    checkCloseLine(opening, state, line as Line<'close'>),
  );
  for (const number of state.awaited.values())
    throw onLine(mismatch(['counts'], 'true, though no later line replaces it'), number);
  const { size, list, notes, tree, count, audits, replacedMembers } = state;
  const voided = new Set(state.voided.keys());
  return { ...head, ...closed, size, list, notes, tree, count, voided, audits, replacedMembers };
}

/** Reads the complaints that follow the closing line, and gives what `weigh` makes of them. */
export async function readComplaints(
  reader: LineReader,
  weigh: (bytes: Bytes) => Promise<Objection[]>,
): Promise<Objection[]> {
  const objections = new Map<string, Objection>();
  for (;;) {
    const line = await reader.nextIf('complaint');
    if (!line) return [...objections.values()];
    await reader.blaming('complaint', async () => {
      const [objection] = await weigh(bytesIn(line));
      if (!objection) throw new BlindsumError('INVALID_RECORD', 'The list bears this receipt out.');
      if (objections.has(objection.credential))
        throw new BlindsumError('INVALID_RECORD', 'This credential has complained already.');
      objections.set(objection.credential, objection);
    });
  }
}
