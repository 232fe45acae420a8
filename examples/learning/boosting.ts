// SecureBoost: boosted trees for the logistic loss. For each tree the guest encrypts every row's
// slope p − y and curvature p·(1 − p), and then asks the host two kinds of question:
//
//     histogram  for these rows, the encrypted totals in each bin of each of your columns
//     split      which of these rows lie in this bin of this column, or above
//
// The guest keeps the trees, with the host's columns and bins as bare numbers. The host keeps the
// edges of its bins.
import { sumMany } from 'blindsum/vectors';
import { Evaluator, KeyHolder, type Plan } from './exchange.js';
import { FixedPoint } from './fixed-point.js';
import {
  bestSplit,
  binner,
  type Histogram,
  leafValue,
  maySplit,
  rowsByBin,
  rowsRightOf,
  type Split,
  type Totals,
} from './histogram.js';
import { badMessage, readRows, writeRows } from './link.js';
import { at, upTo } from './lists.js';
import type { Finisher } from './schemes.js';
import { type Columns, type Learner, type Model, type Session, sigmoid } from './session.js';

/** The guest's columns are numbered first, and then the host's. */
type Tree = { value: number } | { split: Split; left: Tree; right: Tree };

/** Some rows of the training, or rows to predict: this party's bins, and each row's log-odds. */
interface Sheet {
  binned: Uint8Array[];
  scores: number[];
}

const SPLIT_BYTES = 4;

function planDerivatives({ settings, rows }: Session): [FixedPoint, Plan] {
  const derivative = new FixedPoint(1, settings.precision);
  return [derivative, { bound: BigInt(rows) * derivative.bound, tuple: 2 }];
}

class Guest implements Learner<number[]> {
  readonly #session: Session;
  readonly #labels: ArrayLike<number>;
  readonly #holder: KeyHolder;
  readonly #finisher: Finisher;
  readonly #derivative: FixedPoint;
  readonly #toBins: (columns: Columns) => Uint8Array[];
  readonly #training: Sheet;
  readonly #trees: Tree[] = [];
  /** Slope and curvature, row by row. Both parties' sums are of these integers, and so are exact. */
  #derivatives: number[] = [];

  constructor(session: Session, labels: ArrayLike<number>, holder: KeyHolder, finisher: Finisher) {
    this.#session = session;
    this.#labels = labels;
    this.#holder = holder;
    this.#finisher = finisher;
    [this.#derivative] = planDerivatives(session);
    this.#toBins = binner(session.columns, session.settings.bins);
    this.#training = this.#sheet(session.columns, session.rows);
  }

  async iterate(): Promise<void> {
    this.#derivatives = this.#training.scores.flatMap((score, row) => {
      const p = sigmoid(score);
      return [p - at(this.#labels, row), p * (1 - p)].map((x) => this.#derivative.encode(x));
    });
    await this.#holder.sendValues(this.#derivatives);
    const rows = upTo(this.#session.rows);
    this.#trees.push(await this.#grow(rows, 0, () => this.#histogram(rows)));
    await this.#session.link.send('done');
  }

  async predict(columns: Columns, rows: number): Promise<number[]> {
    const sheet = this.#sheet(columns, rows);
    for (const tree of this.#trees) await this.#apply(tree, sheet, upTo(rows));
    await this.#session.link.send('done');
    return sheet.scores;
  }

  #sheet(columns: Columns, rows: number): Sheet {
    return { binned: this.#toBins(columns), scores: new Array(rows).fill(0) };
  }

  async #grow(rows: number[], depth: number, ask: () => Promise<Histogram>): Promise<Tree> {
    const { settings } = this.#session;
    const totals = this.#totals(rows);
    const histogram = depth < settings.depth && maySplit(totals) ? await ask() : [];
    const split = bestSplit(histogram, totals, settings.bins);
    if (!split) {
      const leaf = { value: settings.rate * leafValue(totals) };
      await this.#apply(leaf, this.#training, rows);
      return leaf;
    }
    // Only the smaller child's histogram is asked for, and once: the other is what the parent has left.
    const [left, right] = await this.#divide(split, this.#training, rows);
    const smaller = left.length <= right.length ? left : right;
    let asked: Histogram | undefined;
    const growChild = (child: number[]): Promise<Tree> =>
      this.#grow(child, depth + 1, async () => {
        asked ??= await this.#histogram(smaller);
        return child === smaller ? asked : asked.map((sum, i) => at(histogram, i) - sum);
      });
    return { split, left: await growChild(left), right: await growChild(right) };
  }

  async #apply(tree: Tree, sheet: Sheet, rows: number[]): Promise<void> {
    if ('value' in tree) {
      for (const row of rows) sheet.scores[row] = at(sheet.scores, row) + tree.value;
    } else if (rows.length > 0) {
      const [left, right] = await this.#divide(tree.split, sheet, rows);
      await this.#apply(tree.left, sheet, left);
      await this.#apply(tree.right, sheet, right);
    }
  }

  #totals(rows: number[]): Totals {
    const total = (part: number): number =>
      rows.reduce((sum, row) => sum + at(this.#derivatives, 2 * row + part), 0) /
      this.#derivative.one;
    return [total(0), total(1)];
  }

  async #histogram(rows: number[]): Promise<Histogram> {
    const { link, settings, peerColumns } = this.#session;
    await link.send('histogram', writeRows(rows, this.#session.rows));
    const own = this.#training.binned.flatMap((column) =>
      rowsByBin(column, rows, settings.bins).flatMap((bin) => this.#totals(bin)),
    );
    const count = 2 * peerColumns * (settings.bins - 1);
    const sums = await this.#holder.receiveSums(count, this.#finisher);
    return own.concat(sums.map((sum) => sum / this.#derivative.one));
  }

  async #divide(split: Split, sheet: Sheet, rows: number[]): Promise<[number[], number[]]> {
    const hostColumn = split.column - sheet.binned.length;
    const right = new Set(
      hostColumn < 0
        ? rowsRightOf(split, sheet.binned, rows)
        : await this.#askSplit({ ...split, column: hostColumn }, rows, sheet.scores.length),
    );
    return [rows.filter((row) => !right.has(row)), rows.filter((row) => right.has(row))];
  }

  async #askSplit({ column, bin }: Split, rows: number[], count: number): Promise<number[]> {
    const { link } = this.#session;
    const head = Buffer.alloc(SPLIT_BYTES);
    head.writeUInt16BE(column, 0);
    head.writeUInt16BE(bin, 2);
    await link.send('split', head, writeRows(rows, count));
    return readRows((await link.receive('rows')).body, count);
  }
}

/** Answers the guest until it is done. While predicting there are no histograms to give. */
async function serve(
  { link }: Session,
  binned: Uint8Array[],
  count: number,
  sendHistogram?: (rows: number[]) => Promise<void>,
): Promise<void> {
  for (;;) {
    const { kind, body } = await link.receive('histogram', 'split', 'done');
    if (kind === 'done') return;
    if (kind === 'histogram') {
      if (!sendHistogram) throw badMessage('a request for a histogram after the training');
      await sendHistogram(readRows(body, count));
    } else {
      const rows = readRows(body.subarray(SPLIT_BYTES), count);
      const split = { column: body.readUInt16BE(0), bin: body.readUInt16BE(2) };
      if (split.column >= binned.length) throw badMessage('a split of a column that is not there');
      await link.send('rows', writeRows(rowsRightOf(split, binned, rows), count));
    }
  }
}

export const secureboost: Model = {
  async guest(session, labels) {
    const holder = await KeyHolder.open(session, planDerivatives(session)[1]);
    return new Guest(session, labels, holder, await holder.finisher());
  },

  async host(session) {
    const { columns, rows: count, settings } = session;
    const evaluator = await Evaluator.open(session, planDerivatives(session)[1]);
    const toBins = binner(columns, settings.bins);
    const binned = toBins(columns);
    return {
      async iterate() {
        const derivatives = await evaluator.receiveValues(2 * count);
        const parts = upTo(derivatives.length / count); // one if slope and curvature are packed
        const termsIn = (bin: number[]): Uint8Array[][] =>
          parts.map((part) => bin.map((row) => at(derivatives, parts.length * row + part)));
        await serve(session, binned, count, async (rows) => {
          const sums: Uint8Array[] = [];
          for (const column of binned) {
            const lists = rowsByBin(column, rows, settings.bins).flatMap(termsIn);
            sums.push(...(await sumMany(evaluator.publicKey, lists)));
          }
          await evaluator.sendSums(sums);
        });
      },
      predict: (unseen, rows) => serve(session, toBins(unseen), rows),
    };
  },
};
