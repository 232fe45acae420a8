// The two parties, which share nothing but a channel. Both have the same rows in the same order.
import { BlindsumError } from 'blindsum';
import type { Channel } from 'blindsum/protocols';
import { secureboost } from './boosting.js';
import { badMessage, Link } from './link.js';
import { heterolr, vflwc } from './logistic.js';
import { type Columns, type Learner, type Model, type Session, sigmoid } from './session.js';
import { type Choices, readSettings, type Settings } from './settings.js';

export interface Holdings {
  training: Columns;
  /** This party's features for other rows, which the trained model predicts. */
  unseen: Columns;
}

export interface GuestHoldings extends Holdings {
  /** 0 or 1, for each row of the training. */
  labels: ArrayLike<number>;
}

/** Called with 0 once both parties are set up, and then after each iteration. */
export type Observer = (iterationsDone: number) => void;

const MODEL: Record<Settings['model'], Model> = { vflwc, heterolr, secureboost };
const VERSION = 1;
const MAX_ROWS = 1_000_000;
const MAX_COLUMNS = 16_384;
/** Squares of such values still add up in floating point. */
const MAX_FEATURE = 1e100;

/** Trains, and resolves to the probability of a 1 for each unseen row. */
export async function runGuest(
  channel: Channel,
  choices: Choices,
  { labels, ...holdings }: GuestHoldings,
  observe?: Observer,
): Promise<number[]> {
  const scores = await run(channel, choices, holdings, observe, (model, session) => {
    if (labels.length === session.rows && Array.from(labels).every((y) => y === 0 || y === 1))
      return model.guest(session, labels);
    throw new BlindsumError(
      'INVALID_ARGUMENT',
      'Each row of the training needs a label of 0 or 1.',
    );
  });
  return scores.map(sigmoid);
}

export function runHost(
  channel: Channel,
  choices: Choices,
  holdings: Holdings,
  observe?: Observer,
): Promise<void> {
  return run(channel, choices, holdings, observe, (model, session) => model.host(session));
}

/** It closes the channel however it ends, so that the other party never waits in vain. */
async function run<Prediction>(
  channel: Channel,
  choices: Choices,
  { training, unseen }: Holdings,
  observe: Observer | undefined,
  start: (model: Model, session: Session) => Promise<Learner<Prediction>>,
): Promise<Prediction> {
  const resources: Parameters<Session['own']>[0][] = [];
  try {
    const settings = readSettings(choices);
    const [rows, unseenRows] = [countRows(training), countRows(unseen)];
    if (rows === 0 || unseen.length !== training.length) {
      const reason = 'The training needs rows, and the unseen rows need the same features.';
      throw new BlindsumError('INVALID_ARGUMENT', reason);
    }
    const link = new Link(channel);
    const terms = { version: VERSION, ...settings, rows, unseenRows };
    const peerColumns = await greet(link, terms, training.length);
    const own: Session['own'] = (resource) => resources.push(resource);
    const session = { link, settings, columns: training, rows, peerColumns, own };
    const learner = await start(MODEL[settings.model], session);
    await link.send('ready');
    await link.receive('ready');

    observe?.(0);
    for (let iteration = 0; iteration < settings.iterations; iteration++) {
      await learner.iterate(iteration);
      observe?.(iteration + 1);
    }
    return await learner.predict(unseen, unseenRows);
  } finally {
    for (const resource of resources) resource?.dispose();
    channel.close();
  }
}

function countRows(columns: Columns): number {
  const rows = columns[0]?.length ?? 0;
  if (rows > MAX_ROWS || columns.length > MAX_COLUMNS) {
    const reason = `A party may have ${MAX_ROWS} rows and ${MAX_COLUMNS} features at most. Use fewer.`;
    throw new BlindsumError('LIMIT_EXCEEDED', reason);
  }
  const isSound = (column: ArrayLike<number>): boolean =>
    column.length === rows && Float64Array.from(column).every((x) => Math.abs(x) <= MAX_FEATURE);
  if (columns.length > 0 && columns.every(isSound)) return rows;
  const reason = `A party needs one feature or more, each with a number within ±${MAX_FEATURE} in every row.`;
  throw new BlindsumError('INVALID_ARGUMENT', reason);
}

/** Checks that the other party has the same terms, and gives its number of features. */
async function greet(link: Link, terms: object, columns: number): Promise<number> {
  await link.send('hello', Buffer.from(JSON.stringify({ ...terms, columns })));
  const { body } = await link.receive('hello');
  let theirs: Record<string, unknown>;
  try {
    theirs = Object(JSON.parse(body.toString()));
  } catch {
    throw badMessage('a damaged greeting');
  }
  for (const [name, value] of Object.entries(terms)) {
    if (theirs[name] === value) continue;
    const reason = `The other party has another value of ${name} than ${value}. Give both the same settings and rows.`;
    throw new BlindsumError('INVALID_MESSAGE', reason);
  }
  const count = theirs.columns;
  if (typeof count === 'number' && Number.isInteger(count) && count > 0 && count <= MAX_COLUMNS)
    return count;
  throw badMessage('an impossible number of features');
}
