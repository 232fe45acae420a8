/** Works on several batches of a stream at once. The earliest batch's failure is the one thrown. */
export class Pipeline<Item> {
  readonly #batchSize: number;
  readonly #batchesAtOnce: () => number;
  readonly #work: (batch: Item[]) => Promise<void>;
  readonly #running: Promise<void>[] = [];
  readonly #batch: Item[] = [];

  constructor(
    batchSize: number,
    batchesAtOnce: () => number,
    work: (batch: Item[]) => Promise<void>,
  ) {
    this.#batchSize = batchSize;
    this.#batchesAtOnce = batchesAtOnce;
    this.#work = work;
  }

  /** Resolves once there is room for another item. */
  async add(item: Item): Promise<void> {
    if (this.#batch.push(item) === this.#batchSize) this.#start();
    if (this.#running.length < this.#batchesAtOnce()) return;
    await this.#running[0]; // a batch that fails stays first, for `drain` to throw again
    this.#running.shift();
  }

  /** Starts the last batch, and waits for all. */
  async drain(): Promise<void> {
    this.#start();
    for (const batch of this.#running) await batch;
  }

  #start(): void {
    const done = this.#work(this.#batch.splice(0));
    done.catch(() => {}); // it is awaited in its turn, unless an earlier batch fails first
    this.#running.push(done);
  }
}
