// Gathers the items that reach a board into batches, which share a check and a write to the log.
import { BlindsumError } from '../runtime/errors.js';
import type { Mutex } from '../runtime/mutex.js';

/** What a board does with the items that it is sent. */
interface Admission<Item, Finding, Receipt> {
  batchSize: number;
  /** How many batches may be under check at once. */
  batchesAtOnce(): number;
  /** Checks signatures and proofs. It may start before earlier batches have been admitted. */
  check(items: Item[]): Promise<Finding[]>;
  /**
   * Stores the items that pass, under the log's lock, and gives each a receipt or a refusal. The
   * batch grows until `findings` is called.
   */
  admit(items: Item[], findings: () => Promise<Finding[]>): Promise<(Receipt | BlindsumError)[]>;
}

interface Batch<Item, Receipt> {
  items: Item[];
  startCheck(): void;
  outcomes: Promise<(Receipt | BlindsumError)[]>;
}

export class Intake<Item, Finding, Receipt> {
  readonly #writing: Pick<Mutex, 'run'>;
  readonly #admission: Admission<Item, Finding, Receipt>;
  readonly #recentChecks: Promise<unknown>[] = [];
  #open: Batch<Item, Receipt> | undefined;

  /** `writing` is the lock under which this process appends to the log. */
  constructor(writing: Pick<Mutex, 'run'>, admission: Admission<Item, Finding, Receipt>) {
    this.#writing = writing;
    this.#admission = admission;
  }

  /** Resolves once the item is durable. A refusal waits too: it may be due to an earlier item. */
  async submit(item: Item): Promise<Receipt> {
    this.#open ??= this.#newBatch();
    const { items, startCheck, outcomes } = this.#open;
    const place = items.push(item) - 1;
    if (items.length === this.#admission.batchSize) startCheck();
    const outcome = (await outcomes)[place] as Receipt | BlindsumError;
    if (outcome instanceof BlindsumError) throw outcome;
    return outcome;
  }

  /** Ends the open batch, so that later items go to a new one. */
  cut(): void {
    this.#open = undefined;
  }

  #newBatch(): Batch<Item, Receipt> {
    const items: Item[] = [];
    let findings: Promise<Finding[]> | undefined;
    const startCheck = (): Promise<Finding[]> => {
      if (this.#open?.items === items) this.cut();
      findings ??= this.#checkWhenFree(items);
      return findings;
    };
    const outcomes = this.#writing.run(() => this.#admission.admit(items, startCheck));
    outcomes.catch(() => this.cut());
    return { items, startCheck, outcomes };
  }

  #checkWhenFree(items: Item[]): Promise<Finding[]> {
    const isFree = this.#recentChecks.length < this.#admission.batchesAtOnce();
    const oldest = isFree ? undefined : this.#recentChecks.shift();
    const findings = Promise.resolve(oldest).then(() => this.#admission.check(items));
    this.#recentChecks.push(findings.then(ignore, ignore));
    return findings;
  }
}

const ignore = (): void => {};
