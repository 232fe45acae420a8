// Logistic regression by gradient descent. A row's log-odds are z = z_guest + z_host, each party's
// weights times its own features, and a party's gradient is Xᵀd for its features X and the errors d.
//
//     VFLwC     d = sigmoid(z) − y. The host sends z_host in the clear, and the guest encrypts d.
//     HeteroLR  d = (z_guest/4 + 1/2 − y) + z_host/4, by Taylor's series of the sigmoid. Each party
//               encrypts its own term under its own key.
//
// Whoever gets encrypted errors multiplies them by its features, and has the result decrypted behind
// a mask.
import { BlindsumError } from 'blindsum';
import { multiplyMatrix } from 'blindsum/vectors';
import { Evaluator, KeyHolder, type Plan } from './exchange.js';
import { FixedPoint } from './fixed-point.js';
import { badMessage, type Link } from './link.js';
import { at, upTo } from './lists.js';
import { type Columns, type Learner, type Model, type Session, sigmoid } from './session.js';

/** Features are standardised, and clipped this many standard deviations from their mean. */
const CLIP = 8;
const FEATURE = new FixedPoint(CLIP, 8);
/** A term of HeteroLR reaches this at log-odds of about ±64. */
const TERM_LIMIT = 16;

const dot = (a: number[], b: number[]): number => a.reduce((sum, x, i) => sum + x * at(b, i), 0);

function standardiser(column: ArrayLike<number>): (value: number) => number {
  // Counting from the first value gives a constant column a deviation of exactly 0.
  const origin = at(column, 0);
  const offsets = Float64Array.from(column).map((value) => value - origin);
  const mean = offsets.reduce((sum, x) => sum + x, 0) / offsets.length;
  const deviation = Math.sqrt(
    offsets.reduce((sum, x) => sum + (x - mean) ** 2, 0) / offsets.length,
  );
  return (value) =>
    deviation === 0 ? 0 : Math.max(-CLIP, Math.min(CLIP, (value - origin - mean) / deviation));
}

/** One party's weights. The guest has the intercept too, as the weight of a column of ones. */
class Weights {
  readonly #session: Session;
  readonly #standardisers: ((value: number) => number)[];
  readonly #hasIntercept: boolean;
  #weights: number[];

  constructor(session: Session, hasIntercept: boolean) {
    this.#session = session;
    this.#standardisers = session.columns.map(standardiser);
    this.#hasIntercept = hasIntercept;
    this.#weights = new Array(session.columns.length + Number(hasIntercept)).fill(0);
  }

  /** X, a list for each weight. */
  features(rows: number[], columns = this.#session.columns): number[][] {
    const lists = this.#standardisers.map((standardise, column) =>
      rows.map((row) => standardise(at(at(columns, column), row))),
    );
    return this.#hasIntercept ? [...lists, rows.map(() => 1)] : lists;
  }

  scores(features: number[][]): number[] {
    return at(features, 0).map((_, row) =>
      features.reduce((sum, list, i) => sum + at(list, row) * at(this.#weights, i), 0),
    );
  }

  scoresOf(columns: Columns, rows: number): number[] {
    return upTo(rows).flatMap((row) => this.scores(this.features([row], columns)));
  }

  descend(gradient: number[]): void {
    const step = this.#session.settings.rate / batchSize(this.#session);
    this.#weights = this.#weights.map((weight, i) => weight - step * at(gradient, i));
  }
}

const batchSize = ({ settings, rows }: Session): number => Math.min(settings.batch, rows);

/** Batches go round the rows in order. */
function batchOf(session: Session, iteration: number): number[] {
  const size = batchSize(session);
  return upTo(size).map((i) => (iteration * size + i) % session.rows);
}

/** Errors within ±`limit`, and their products with `weights` features over a batch. */
function planErrors(session: Session, limit: number, weights: number): [FixedPoint, Plan] {
  const size = batchSize(session);
  if (size <= weights) {
    const reason = `A gradient of ${weights} weights over ${size} rows can be solved for each row's error, which gives away labels or scores. Use a batch of many more than ${weights} rows, or fewer features.`;
    throw new BlindsumError('INVALID_ARGUMENT', reason);
  }
  const error = new FixedPoint(limit, session.settings.precision);
  return [error, { bound: BigInt(size) * FEATURE.bound * error.bound, tuple: 1 }];
}

/** The side that has errors, for the other party's `weights`. */
async function errorSender(session: Session, limit: number, weights: number) {
  const [error, plan] = planErrors(session, limit, weights);
  const holder = await KeyHolder.open(session, plan);
  return {
    send: (errors: number[]): Promise<void> =>
      holder.sendValues(errors.map((value) => error.encode(value))),
    answer: (): Promise<void> => holder.answerMasked(weights),
  };
}

/** The side that has features. It sends Xᵀd masked, and gives a function that waits for it. */
async function errorReceiver(
  session: Session,
  limit: number,
  weights: number,
): Promise<(features: number[][]) => Promise<() => Promise<number[]>>> {
  const [error, plan] = planErrors(session, limit, weights);
  const evaluator = await Evaluator.open(session, plan);
  const finisher = await evaluator.finisher();
  return async (features) => {
    const errors = await evaluator.receiveValues(batchSize(session));
    // The features are secret, so this is not the place for `multiplyMatrixVartime`.
    const matrix = features.map((list) => list.map((value) => FEATURE.encode(value)));
    const products = await multiplyMatrix(evaluator.publicKey, matrix, errors);
    const answers = await evaluator.sendMasked(products, finisher);
    return async () => (await answers()).map((sum) => sum / (FEATURE.one * error.one));
  };
}

function sendScores(link: Link, scores: number[]): Promise<void> {
  return link.sendList('scores', scores, (page) => {
    const bytes = Buffer.alloc(8 * page.length);
    for (const [i, score] of page.entries()) bytes.writeDoubleBE(score, 8 * i);
    return [bytes];
  });
}

/** Adds the host's scores to the guest's. */
async function withHostScores(link: Link, own: number[]): Promise<number[]> {
  const scores = await link.receiveList('scores', own.length, (item) => {
    if (item.length === 8 && Number.isFinite(item.readDoubleBE())) return item.readDoubleBE();
    throw badMessage('a score that is not a number');
  });
  return scores.map((score, row) => score + at(own, row));
}

type Iterate = Learner<unknown>['iterate'];

const asGuest = ({ link }: Session, weights: Weights, iterate: Iterate): Learner<number[]> => ({
  iterate,
  predict: (columns, rows) => withHostScores(link, weights.scoresOf(columns, rows)),
});

const asHost = ({ link }: Session, weights: Weights, iterate: Iterate): Learner<void> => ({
  iterate,
  predict: (columns, rows) => sendScores(link, weights.scoresOf(columns, rows)),
});

export const vflwc: Model = {
  async guest(session, labels) {
    const weights = new Weights(session, true);
    const sender = await errorSender(session, 1, session.peerColumns);
    return asGuest(session, weights, async (iteration) => {
      const rows = batchOf(session, iteration);
      const features = weights.features(rows);
      const scores = await withHostScores(session.link, weights.scores(features));
      const errors = rows.map((row, i) => sigmoid(at(scores, i)) - at(labels, row));
      await sender.send(errors);
      await sender.answer();
      weights.descend(features.map((list) => dot(list, errors)));
    });
  },

  async host(session) {
    const weights = new Weights(session, false);
    const askGradient = await errorReceiver(session, 1, session.columns.length);
    return asHost(session, weights, async (iteration) => {
      const features = weights.features(batchOf(session, iteration));
      await sendScores(session.link, weights.scores(features));
      const gradient = await askGradient(features);
      weights.descend(await gradient());
    });
  },
};

/** HeteroLR's parties differ only in that the guest's term holds the label. */
async function taylorSteps(
  session: Session,
  weights: Weights,
  labels?: ArrayLike<number>,
): Promise<Iterate> {
  const { columns, peerColumns } = session;
  const sender = await errorSender(session, TERM_LIMIT, peerColumns + (labels ? 0 : 1));
  const askGradient = await errorReceiver(session, TERM_LIMIT, columns.length + (labels ? 1 : 0));
  return async (iteration) => {
    const rows = batchOf(session, iteration);
    const features = weights.features(rows);
    const terms = weights
      .scores(features)
      .map((score, i) => score / 4 + (labels ? 1 / 2 - at(labels, at(rows, i)) : 0));
    await sender.send(terms);
    const gradient = await askGradient(features);
    await sender.answer();
    weights.descend((await gradient()).map((peers, i) => peers + dot(at(features, i), terms)));
  };
}

export const heterolr: Model = {
  async guest(session, labels) {
    const weights = new Weights(session, true);
    return asGuest(session, weights, await taylorSteps(session, weights, labels));
  },

  async host(session) {
    const weights = new Weights(session, false);
    return asHost(session, weights, await taylorSteps(session, weights));
  },
};
