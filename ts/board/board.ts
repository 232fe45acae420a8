// A board: one append-only log with its terms, its trustees' messages and its entries. Any number of
// processes may serve the same log. It holds no secret but the key that signs its receipts.
import { sameBytes } from '../core/bytes.js';
import { readHeader } from '../core/header.js';
import { fromHex, fromText, toHex, toText } from '../core/text.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { sleep } from '../runtime/abort.js';
import { Activity } from '../runtime/activity.js';
import { asBytes, asCount, type Bytes, isBytes } from '../runtime/arguments.js';
import { BlindsumError, unavailable } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { Mutex } from '../runtime/mutex.js';
import { type Admitted, admit, screen } from './admission.js';
import type { ApplicationOf, CheckedTerms, Submission } from './application.js';
import { Archive } from './archive.js';
import { batchesAtOnce, type WorkersOption, workersIn } from './check.js';
import { checkOrder, readClosing, signSummary } from './closing.js';
import { Credential, GROUP, readPublicCredential } from './credential.js';
import { readCode } from './fields.js';
import { Finisher } from './finisher.js';
import { Intake } from './intake.js';
import { type Head, KEYS, type Ledger, stageOf } from './ledger.js';
import type {
  BoardLink,
  BoardState,
  Inclusion,
  Membership,
  OpeningJson,
  Stage,
  StateOptions,
} from './link.js';
import { codeKey, type EntryStatus, keysOf } from './list.js';
import { siblingsOf } from './merkle.js';
import { jsonIn, readNotice, writeNotice } from './notice.js';
import { OWN_NOTICES, PUBLIC_NOTICES, takeClosing, takeSummary } from './notices.js';
import { type Receipt, writeReceipt } from './receipt.js';
import { closedRecord, recordEnding } from './record/write.js';
import { type Handler, takeTrusteeMessage } from './relay.js';
import type { RollPage } from './roll.js';
import { checkIntact, checkMayStop, summaryOf } from './stopping.js';
import type { BoardLog } from './storage.js';
import { deadlineOf, type Terms } from './terms.js';
import { membershipOf, openingJsonOf, stateOf } from './views.js';
import { Watch } from './watch.js';

export const MAX_MESSAGE_BYTES = 2 ** 20;
/** The most that may wait to be checked, past which a board tells senders to try again later. */
const MAX_WAITING_BYTES = 2 ** 28;
const MAX_WAIT_SECONDS = 25;
const MAX_CONFLICTS = 100;

/** The options of opening a board in this process. */
export interface BoardOptions extends WorkersOption {
  /** The credential that the terms name as `board`. Without it, such a board takes no entries. */
  credential?: Credential | undefined;
}

/** The handler of a message that anyone may post. */
export function handlerOf(terms: CheckedTerms, message: Uint8Array): Handler | undefined {
  const { kind } = readHeader(message);
  if (kind === 'trustee message') return takeTrusteeMessage;
  if (kind === 'closing message') return takeClosing;
  return kind === 'notice' ? PUBLIC_NOTICES[readNotice(terms, message).type] : undefined;
}

export class Board implements BoardLink {
  readonly id: string;
  readonly archive: Archive;
  /** The head as this process last saw it. */
  head!: Head; // `open` reads it
  readonly #options: BoardOptions;
  readonly #signer: Credential | undefined;
  readonly #writing = new Mutex();
  readonly #finisher: Finisher;
  #waitingBytes = 0;
  readonly #watch = new Watch(() => this.#current());

  readonly #intake = memoizeAsync<void, Intake<Submission, BlindsumError | undefined, Admitted>>(
    async () => {
      const { workers } = this.#options;
      return new Intake(this.#writing, {
        batchSize: (await this.archive.opening()).rules.batchSize,
        batchesAtOnce: () => batchesAtOnce(workers),
        check: (batch) => screen(this.archive, batch, workers),
        admit: async (batch, check) => {
          const faults = await check();
          const keys = batch.filter((_, at) => !faults[at]).flatMap(keysOf);
          return this.#transact(keys, (ledger) =>
            batch.map((submission, at) => faults[at] ?? admit(ledger, submission)),
          );
        },
      });
    },
  );

  private constructor(terms: CheckedTerms, log: BoardLog, options: BoardOptions) {
    const { credential } = options;
    const point = credential === undefined ? undefined : Credential.pointOf(credential);
    this.id = toHex(terms.id);
    this.archive = new Archive(terms, log);
    this.#options = { workers: workersIn(options) };
    const isNamed = point && terms.boardPoint && sameBytes(point, terms.boardPoint);
    this.#signer = isNamed ? credential : undefined;
    this.#finisher = new Finisher(this.archive, (notice) =>
      this.#apply(OWN_NOTICES[readNotice(terms, notice).type] as Handler, notice),
    );
  }

  /** The board of these terms in this log. It starts the log if that is empty. */
  static async create(terms: CheckedTerms, log: BoardLog, options: BoardOptions): Promise<Board> {
    const board = new Board(terms, log, options);
    const notice = writeNotice(terms, 'terms', { json: JSON.stringify(terms.json) });
    await board.#apply(OWN_NOTICES.terms as Handler, notice);
    return board;
  }

  /** The board with this id, unless its log is empty. */
  static async open(
    applicationOf: ApplicationOf,
    id: string,
    log: BoardLog,
    options: BoardOptions,
  ): Promise<Board | undefined> {
    const scope = { algebra: await PrimeOrderGroup.of(GROUP), id: fromHex(id) };
    let json: Terms | undefined;
    for await (const entry of log.read(0, 1))
      json = jsonIn(readNotice(scope, entry, 'terms')) as Terms;
    if (!json) return undefined;
    const board = new Board(await (await applicationOf(json.kind)).readTerms(json), log, options);
    await board.#read();
    return board;
  }

  get terms(): CheckedTerms {
    return this.archive.terms;
  }

  /** The stage of the head that this process last saw. */
  get stage(): Stage {
    return stageOf(this.terms, this.head, Date.now());
  }

  /** Whether it has the key that its terms name for receipts, or they name none. */
  get canSign(): boolean {
    return !this.terms.boardPoint || this.#signer !== undefined;
  }

  opening(): Promise<OpeningJson> {
    return openingJsonOf(this.archive);
  }

  async state({ after, seconds, signal }: StateOptions = {}): Promise<BoardState> {
    const ms = 1000 * Math.min(seconds ?? MAX_WAIT_SECONDS, MAX_WAIT_SECONDS);
    const first = await this.#current();
    const isDue = ({ head, stage }: Ledger): boolean =>
      head.length > (after ?? -1) || stage !== first.stage;
    if (isDue(first)) return stateOf(this.archive, first);
    if (first.head.run) this.#watch.hurry(); // a run is hundreds of short waits, one after another
    return stateOf(this.archive, await this.#watch.until(isDue, ms, signal));
  }

  async rollPage(page: number): Promise<RollPage> {
    const found = await this.archive.page(asCount(page, 'page', 0, Number.MAX_SAFE_INTEGER));
    if (found) return found;
    throw new BlindsumError('WRONG_STATE', `The board does not have page ${page} of the roll.`);
  }

  async membership(credential: string): Promise<Membership | undefined> {
    return membershipOf(this.archive, readPublicCredential(this.terms.algebra, credential).point);
  }

  async submit(entry: Uint8Array): Promise<Receipt> {
    return (await this.take(entry)).receipt;
  }

  /** Like `submit`, but it also says who sent the entry and what it replaces. */
  async take(entry: Uint8Array): Promise<Admitted & { receipt: Receipt }> {
    // The caller may change its bytes, so they are copied before the first wait.
    const bytes = isBytes(entry) && entry.length <= 2 ** 26 ? new Uint8Array(entry) : entry;
    const intake = await this.#intake();
    const submission = (await this.archive.opening()).rules.read(bytes);
    const { entry: noun } = this.terms.application.words;
    if (submission.isAudit) {
      const problem = "An audit shows its answers, so it stays on the voter's devices.";
      throw new BlindsumError('INVALID_BALLOT', problem, 'Check it there, and cast a new ballot.');
    }
    this.#checkCanSign();
    if (this.#waitingBytes > MAX_WAITING_BYTES)
      throw unavailable(`Too many ${noun}s are waiting to be checked.`, 'Try again shortly.');
    this.#waitingBytes += bytes.length;
    const admitted = await intake.submit(submission).finally(() => {
      this.#waitingBytes -= bytes.length;
    });
    return { ...admitted, receipt: await this.#receipt(submission.code, admitted) };
  }

  /** What became of the entry with this code, and the ledger that says so. */
  async find(code: string): Promise<{ ledger: Ledger; status: EntryStatus | undefined }> {
    const ledger = await this.#read([codeKey(code)]);
    const sender = ledger.list.placementOf(code)?.sender;
    await ledger.load(sender ? [sender] : []);
    return { ledger, status: ledger.list.statusOf(code) };
  }

  async lookup(given: string): Promise<Inclusion | undefined> {
    const code = readCode(given);
    const { ledger, status } = await this.find(code);
    if (!status) return undefined;
    const { list, stop } = ledger.head;
    const position = ledger.list.placementOf(code)?.position as number;
    const [root, ...path] = await this.archive.roots([
      [0, position + 1],
      ...siblingsOf(position, list.size),
    ]);
    return {
      receipt: await this.#receipt(fromHex(code), { position, status, root: root as Uint8Array }),
      size: list.size,
      path: path.map(toText),
      closing: stop?.isSigned ? stop.text : null,
    };
  }

  async post(message: Uint8Array): Promise<void> {
    const { length } = asBytes(message, 'A message', 'INVALID_MESSAGE');
    asCount(length, 'The length of a message', 0, MAX_MESSAGE_BYTES);
    const bytes = new Uint8Array(message);
    const handler = handlerOf(this.terms, bytes);
    if (handler) return this.#apply(handler, bytes);
    await checkOrder(this.terms, bytes); // the only other message that a board takes
    await this.stop(bytes);
  }

  async complaints(): Promise<string[]> {
    return this.archive.complaints((await this.#read()).head.complaints);
  }

  turn(run: string, trustee: number, part: number): Promise<Bytes | undefined> {
    return this.archive.entryAt(KEYS.part(readCode(run, "A run's id"), trustee, part));
  }

  async *record(): AsyncGenerator<string> {
    const { head, stage } = await this.#current();
    if (stage !== 'closed' && stage !== 'finished') {
      const { event } = this.terms.application.words;
      const problem =
        stage === 'cancelled'
          ? `The ${event} is cancelled, so it has no record.`
          : `There is no record until the ${event} is closed.`;
      throw new BlindsumError('WRONG_STATE', problem);
    }
    yield* closedRecord(this.archive, head);
    if (head.isFinished) yield* recordEnding(this.archive);
  }

  /**
   * Takes no more entries, for good, and gives the summary of the list. If the board may sign that
   * itself, on an organiser's `order` or because the time has come, it does.
   */
  async stop(order: Uint8Array = new Uint8Array()): Promise<Bytes> {
    const intake = await this.#intake();
    const opening = await this.archive.opening();
    intake.cut(); // what came before this call counts, and what comes after it does not
    await this.#writing.run(() => this.#stopList(order));
    const closing = readClosing(opening, fromText(this.head.stop?.text as string));
    const maySign = closing.order.length > 0 || closing.time >= deadlineOf(this.terms.json);
    if (this.#signer && maySign && closing.signature.length === 0)
      await this.close(await signSummary(opening, this.#signer, closing.summary));
    return new Uint8Array(closing.summary);
  }

  /** Takes the signature on what `stop` gave. */
  close(closing: Uint8Array): Promise<void> {
    return this.#apply(takeClosing, new Uint8Array(closing));
  }

  /** Resolves once no work is left in the background. Wait for it before closing the storage. */
  async idle(): Promise<void> {
    await this.#finisher.idle();
    await this.#writing.run(() => {});
  }

  async #stopList(order: Uint8Array): Promise<void> {
    const before = await this.#read();
    if (before.head.stop) return;
    checkMayStop(before);
    await checkIntact(this.archive, before.head);
    await this.#transact([], async (ledger) => {
      if (ledger.head.stop) return;
      checkMayStop(ledger);
      const bytes = await summaryOf(this.archive, ledger, order);
      await takeSummary({ archive: this.archive, ledger, bytes });
      ledger.append(bytes);
    });
  }

  #checkCanSign(): void {
    if (this.canSign) return;
    const problem = 'This board lacks the key that its terms name for signing receipts.';
    throw new BlindsumError('KEY_MISMATCH', problem, 'Open it with that credential.');
  }

  async #receipt(
    code: Uint8Array,
    { position, status, root }: Pick<Admitted, 'position' | 'status' | 'root'>,
  ): Promise<Receipt> {
    const [own] = root ? [root] : await this.archive.roots([[0, position + 1]]);
    const fields = { code, position, root: own as Uint8Array, status };
    return writeReceipt(this.terms, this.#signer, fields);
  }

  #saw(head: Head): void {
    if (head.length < (this.head?.length ?? 0)) return;
    this.head = head;
    this.#finisher.prompt(head);
  }

  async #read(keys: readonly string[] = []): Promise<Ledger> {
    const ledger = await this.archive.ledger(keys);
    this.#saw(ledger.head);
    return ledger;
  }

  /** Reads the head, once the list is stopped if its time has come. */
  async #current(): Promise<Ledger> {
    const ledger = await this.#read();
    const isDue = ledger.stage === 'stopped' && (!ledger.head.stop || this.#signer);
    if (!isDue) return ledger;
    await this.stop();
    return this.#read();
  }

  /** Runs `work` on the latest ledger and commits it, again and again while another writer wins. */
  async #transact<T>(
    keys: readonly string[],
    work: (ledger: Ledger) => Promise<T> | T,
  ): Promise<T> {
    for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      const ledger = await this.archive.ledger(keys);
      const { length } = ledger.head;
      let outcome: T;
      try {
        outcome = await work(ledger);
      } catch (error) {
        // The refusal may rest on a head that is older than what was read after it.
        if ((await this.archive.ledger()).head.length === length) throw error;
        if (conflicts > 0) throw error;
        continue;
      }
      if (ledger.hasEntries && !(await ledger.commit())) {
        await sleep(Math.min(conflicts, 20));
        continue;
      }
      this.#saw(ledger.hasEntries ? ledger.head : (await this.archive.ledger()).head);
      if (ledger.hasEntries) this.#watch.prompt();
      return outcome;
    }
    throw unavailable('Too many other processes are writing to this board.', 'Send it again.');
  }

  #apply(handler: Handler, bytes: Uint8Array): Promise<void> {
    const { archive } = this;
    const apply = (activity: Activity): Promise<void> =>
      this.#transact([], async (ledger) => {
        if (await handler({ archive, ledger, bytes, activity })) ledger.append(bytes);
      });
    return this.#writing.run(() => Activity.run({}, apply));
  }
}
