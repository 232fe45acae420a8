// The evaluator's box of bids. Its log holds the bids, and then the mark that closes it: the
// auction's header and the id of the list. All else is rebuilt from the log when the box opens.
import { Intake } from '../board/intake.js';
import { asLog, type BallotLog } from '../board/log.js';
import { concatenateAll, sameBytes, startsWith } from '../core/bytes.js';
import { toHex } from '../core/text.js';
import { pageSize } from '../proofs/sigma/verifier.js';
import { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Channel } from '../two-party/channel.js';
import { Auction, type AuctionSpec } from './auction.js';
import { type Bid, checkBids, readBid } from './bid.js';
import { settleAsEvaluator } from './evaluator.js';
import { BidList, type ListedBid } from './list.js';
import { LogGuard, readLog } from './log-guard.js';
import type { Outcome } from './plan.js';
import { MAX_BIDS } from './terms.js';
import { checkTickets } from './ticket.js';
import type { SettleOptions } from './wire.js';

type Fault = BlindsumError | undefined;

const RESTORE = "Check that it is this auction's, or restore it from a copy.";
const damaged = (fault: string): BlindsumError =>
  new BlindsumError('INVALID_RECORD', `The box's log ${fault}`, RESTORE);

/** The evaluator's box: it checks and stores sealed bids, and settles them after the close. */
export class BidBox {
  /** The auction whose bids it takes. */
  readonly auction: Auction;
  readonly #spec: AuctionSpec;
  readonly #log: BallotLog;
  readonly #guard: LogGuard;
  readonly #intake: Intake<Bid, Fault, ListedBid>;
  #list: BidList;
  /** How many of the list's bids are durable. */
  #size = 0;
  #isClosed = false;
  #waiting = 0;

  private constructor(auction: Auction, log: BallotLog) {
    const spec = Auction.specOf(auction);
    this.auction = auction;
    this.#spec = spec;
    this.#log = asLog(log);
    this.#guard = new LogGuard(log, () => this.#reload(), 'Try again.');
    this.#list = new BidList(spec);
    this.#intake = new Intake(this.#guard, {
      batchSize: pageSize(spec.rules),
      batchesAtOnce: () => 3,
      check: (bids) => Activity.run({}, (activity) => checkBids(spec, bids, activity)),
      admit: (bids, faults) => this.#admit(bids, faults),
    });
  }

  /** Opens an auction's box on whatever its log holds. It checks signatures again, not proofs. */
  static async open(auction: Auction, log: BallotLog): Promise<BidBox> {
    const box = new BidBox(auction, log);
    return box.#guard.run(() => box);
  }

  /** Whether it still takes bids. */
  get state(): 'open' | 'closed' {
    return this.#isClosed ? 'closed' : 'open';
  }

  /** The durable bids, in order. */
  list(): ListedBid[] {
    return this.#list.entries(this.#size);
  }

  /**
   * Resolves once the bid is checked and durable. Bids that arrive together share the work. Sending
   * the same bid again gives the same answer, even after the close.
   */
  async submit(bytes: Uint8Array): Promise<ListedBid> {
    const bid = readBid(this.#spec, bytes);
    if (this.#waiting >= 2 * MAX_BIDS)
      throw new BlindsumError('UNAVAILABLE', 'Too many bids are waiting.', 'Try again shortly.');
    this.#waiting++;
    return this.#intake.submit(bid).finally(() => this.#waiting--);
  }

  /** Takes no more bids, for good, and gives the id of the list in hex. It is safe to repeat. */
  close(): Promise<string> {
    this.#intake.cut();
    return this.#guard.run(async () => {
      if (!this.#isClosed) await this.#guard.append([this.#markOf(this.#list)]);
      this.#isClosed = true;
      return toHex(this.#list.id());
    });
  }

  /**
   * The evaluator's side of settling a closed auction, against `settleAsKeyHolder`. It changes
   * nothing in the box, so after a failure call it again with a new channel.
   */
  settle(channel: Channel, options: SettleOptions = {}): Promise<Outcome> {
    return settleAsEvaluator(channel, this.#spec, options, async () => {
      if (await this.#guard.run(() => this.#isClosed))
        return { list: this.#list, bids: () => this.#listed() };
      throw new BlindsumError('WRONG_STATE', 'The auction is still open.', 'Close it first.');
    });
  }

  #markOf(list: BidList): Bytes {
    return concatenateAll([this.#spec.headers.auction, list.id()]);
  }

  async #admit(bids: Bid[], check: () => Promise<Fault[]>): Promise<(ListedBid | BlindsumError)[]> {
    const list = this.#list;
    const faults = await check();
    const late = new BlindsumError('WRONG_STATE', 'The auction is closed, and takes no more bids.');
    const taken: Uint8Array[] = [];
    const outcomes = bids.map(({ ticket, bytes }, index) => {
      const placeOrFault =
        faults[index] ?? list.placeOf(ticket) ?? (this.#isClosed ? late : list.refusalOf(ticket));
      if (placeOrFault instanceof BlindsumError) return placeOrFault;
      if (placeOrFault === undefined) taken.push(bytes);
      return list.entryAt(placeOrFault ?? list.add(ticket));
    });
    await this.#guard.append(taken);
    this.#size = list.tickets.length;
    return outcomes;
  }

  /** The log's bids, and then its closing mark as bytes. */
  async *#entries(): AsyncGenerator<Bid | Uint8Array> {
    const parse = (bytes: Uint8Array): Bid | Uint8Array =>
      startsWith(bytes, this.#spec.headers.auction) ? bytes : readBid(this.#spec, bytes);
    try {
      for await (const [, entry] of readLog(this.#log, parse)) {
        yield entry;
        if (!('ticket' in entry)) return;
      }
    } catch (error) {
      if (!(error instanceof BlindsumError) || error.code === 'UNSUPPORTED_VERSION') throw error;
      const isDamage = error.cause instanceof BlindsumError;
      throw isDamage ? error.with({ code: 'INVALID_RECORD', hint: RESTORE }) : error;
    }
  }

  async #reload(): Promise<void> {
    const list = new BidList(this.#spec);
    let mark: Uint8Array | undefined;
    for await (const entry of this.#entries()) {
      if (!('ticket' in entry)) mark = entry;
      else if (!list.refusalOf(entry.ticket)) list.add(entry.ticket);
    }
    const faults = await Activity.run({}, (activity) =>
      checkTickets(this.#spec, list.tickets, activity),
    );
    if (faults.some(Boolean)) throw damaged(`has damaged bid ${faults.findIndex(Boolean) + 1}.`);
    const hasLost = this.list().some(({ code, place }) => list.tickets[place]?.code !== code);
    if (hasLost || (mark && !sameBytes(mark, this.#markOf(list))))
      throw damaged('no longer has the bids that it took.');
    [this.#list, this.#size, this.#isClosed] = [list, list.tickets.length, mark !== undefined];
  }

  /** The listed bids, each once and in order. */
  async *#listed(): AsyncGenerator<Bid> {
    let next = 0;
    for await (const entry of this.#entries()) {
      if (!('ticket' in entry) || this.#list.placeOf(entry.ticket) !== next) continue;
      next++;
      yield entry;
    }
    if (next < this.#size) throw damaged(`has lost bid ${next + 1}.`);
  }
}
