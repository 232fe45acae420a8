// Gathers what arrives one at a time into batches, and checks a few batches ahead of their turn.

/** Enough that threads have the next batch while JavaScript stores the last. */
const BATCHES_AHEAD = 3;

export interface Batch<Item, Result> {
  items: Item[];
  /** Takes no more items, and gives their results. A full batch may have started on them already. */
  results(): Promise<Result[]>;
}

export class Intake<Item, Result> {
  readonly #size: number;
  readonly #check: (items: Item[]) => Promise<Result[]>;
  readonly #ahead: () => number;
  readonly #recent: Promise<unknown>[] = [];
  #open: Batch<Item, Result> | undefined;

  constructor(
    size: number,
    check: (items: Item[]) => Promise<Result[]>,
    ahead = (): number => BATCHES_AHEAD,
  ) {
    this.#size = size;
    this.#ahead = ahead;
    this.#check = check;
  }

  /** Adds an item to the open batch. If it starts a new one, that is returned. */
  add(item: Item): Batch<Item, Result> | undefined {
    const isNew = !this.#open;
    const batch = this.#open ?? this.#start();
    if (batch.items.push(item) === this.#size) batch.results();
    return isNew ? batch : undefined;
  }

  /** Later items go to a new batch. */
  cut(): void {
    this.#open = undefined;
  }

  #start(): Batch<Item, Result> {
    let results: Promise<Result[]> | undefined;
    const batch: Batch<Item, Result> = {
      items: [],
      results: () => {
        if (this.#open === batch) this.cut();
        results ??= this.#inLine(batch.items);
        return results;
      },
    };
    this.#open = batch;
    return batch;
  }

  #inLine(items: Item[]): Promise<Result[]> {
    const room = this.#recent.length < this.#ahead() ? undefined : this.#recent.shift();
    const results = Promise.resolve(room).then(() => this.#check(items));
    this.#recent.push(
      results.then(
        () => {},
        () => {},
      ),
    );
    return results;
  }
}
