// The part of a page that shows somebody their own ballot or bid, and sees that it arrives.
import { checkReceipt } from 'blindsum/board';
import { type Content, focusOn, setContent } from './dom.js';
import { isConnectionFailure } from './failure.js';
import { type Delivered, Outbox } from './outbox.js';
import { doubtCard, type ReceiptSubject, receiptCard } from './receipt.js';
import { complain } from './status.js';

export interface SenderParts<Note> {
  /** Shown once something has been sent. Its last child takes the receipt. */
  section: HTMLElement;
  /** The form, which is hidden once something has been sent. */
  form: HTMLElement;
  /** What to say above the receipt. */
  describe?(note: Note | undefined): Content;
}

/** For a board that takes one entry from each sender. */
export class Sender<Note = undefined> {
  /** Called after each attempt to send. It should have the page call `refresh` until that succeeds. */
  onSent: () => unknown = () => {};
  readonly #subject: ReceiptSubject;
  readonly #parts: SenderParts<Note>;
  readonly #outbox: Outbox<Note>;

  constructor(subject: ReceiptSubject, publicCredential: Uint8Array, parts: SenderParts<Note>) {
    [this.#subject, this.#parts] = [subject, parts];
    this.#outbox = new Outbox(subject.board, publicCredential);
  }

  /** Sends an entry, and then shows its receipt, or that it is in doubt. A refusal is thrown. */
  async send(bytes: Uint8Array, note: Note): Promise<void> {
    try {
      await this.#outbox.deliver(bytes, note);
    } catch (error) {
      if (!isConnectionFailure(error)) throw error;
    } finally {
      this.onSent();
    }
    await this.#draw();
    this.#parts.form.hidden = true;
    focusOn(this.#parts.section);
  }

  /**
   * Sends again whatever is in doubt, and checks the receipt against the board's list. `code` is
   * that of the sender's membership, for an entry that came from another browser.
   */
  async refresh(code?: string | null): Promise<Delivered<Note> | undefined> {
    await this.#outbox.resend().catch(async (error) => {
      if (!isConnectionFailure(error)) return complain(error);
      await this.#draw();
      throw error;
    });
    if (code) await this.#outbox.adopt(code);
    return this.#draw({ isChecked: true });
  }

  async #draw({ isChecked = false } = {}): Promise<Delivered<Note> | undefined> {
    const { section, describe } = this.#parts;
    const holder = section.lastElementChild as Element;
    const latest = (await this.#outbox.delivered()).at(-1);
    const isInDoubt = await this.#outbox.isInDoubt();
    if (latest) {
      const { receipt, note } = latest;
      const standing = isChecked ? await checkReceipt(this.#subject.board, receipt) : undefined;
      setContent(holder, describe?.(note) ?? '', receiptCard(this.#subject, receipt, standing));
    } else if (isInDoubt) {
      setContent(
        holder,
        doubtCard(this.#subject.noun, () => this.refresh()),
      );
    }
    section.hidden = !latest && !isInDoubt;
    return latest;
  }
}
