// A ballot or a bid is kept before it is sent. So a lost answer, a closed tab or a second tab can
// neither lose it nor count it twice.
import { toText } from 'blindsum';
import { type BoardLink, type Receipt, send } from 'blindsum/board';
import { isConnectionFailure } from './failure.js';
import { forget, keep, keepFirst, recall, recallAll } from './store.js';

interface Pending<Note> {
  bytes: Uint8Array;
  note: Note;
}

export interface Delivered<Note> {
  receipt: Receipt;
  /** Missing if the entry was sent from another browser. */
  note?: Note;
}

/** One sender's entries on one board. A note is what the page wants to remember of an entry. */
export class Outbox<Note = undefined> {
  readonly #board: BoardLink;
  readonly #pendingName: string;
  readonly #receiptPrefix: string;

  constructor(board: BoardLink, publicCredential: Uint8Array) {
    const sender = `${board.id}/${toText(publicCredential)}`;
    this.#board = board;
    this.#pendingName = `outbox/${sender}`;
    this.#receiptPrefix = `receipts/${sender}/`;
  }

  /** What has a receipt, the latest last. */
  async delivered(): Promise<Delivered<Note>[]> {
    const kept = await recallAll<Delivered<Note>>(this.#receiptPrefix);
    return [...kept.values()].sort((a, b) => a.receipt.position - b.receipt.position);
  }

  /** Fetches the receipt of an entry that was sent from another browser, by its membership's code. */
  async adopt(code: string): Promise<void> {
    // An entry in doubt may be this very one, and `resend` keeps its note.
    if ((await this.isInDoubt()) || (await recall(this.#receiptPrefix + code))) return;
    const receipt = (await this.#board.lookup(code))?.receipt;
    if (receipt?.trackingCode === code) await keepFirst(this.#receiptPrefix + code, { receipt });
  }

  /** Whether an entry was sent with no answer, so that the board may or may not have it. */
  async isInDoubt(): Promise<boolean> {
    return (await recall(this.#pendingName)) !== undefined;
  }

  /** Keeps an entry and sends it. After a connection's failure it stays, for `resend`. */
  async deliver(bytes: Uint8Array, note: Note): Promise<void> {
    const held = await keepFirst(this.#pendingName, { bytes, note });
    await this.resend();
    if (toText(held.bytes) !== toText(bytes))
      throw new Error('This browser was still sending an earlier one, and has sent that instead.');
  }

  /** Sends the entry that is in doubt, if there is one. A refusal is thrown, and ends the doubt. */
  async resend(): Promise<void> {
    const pending = await recall<Pending<Note>>(this.#pendingName);
    if (!pending) return;
    const receipt = await send(this.#board, pending.bytes).catch(async (error) => {
      if (!isConnectionFailure(error)) await forget(this.#pendingName);
      throw error;
    });
    await keep(this.#receiptPrefix + receipt.trackingCode, { receipt, note: pending.note });
    await forget(this.#pendingName);
  }
}
