// The shape of a kangaroo table, and the odds of its searches (docs/contributing/algorithms.md).
import { type GroupName, hasKangaroos, MAX_TABLE_BITS } from '../core/groups.js';
import { BlindsumError, invalid, optionSetTo, phrase, type Text } from '../runtime/errors.js';
import {
  bytesFor,
  DEFAULT_MAX_BYTES,
  entriesWithin,
  type TablePlan,
  type TableRequest,
  type TableShape,
} from './layout.js';

/** The time of a hop, on either curve. */
const HOP_SECONDS = 200e-9;

const FAILURE_BITS = 40;
/** Fewer tame walks would cover some values much better than others. */
const MIN_WALKS = 2 ** 14;
/** More tame walks would leave too many to each hint. */
const MAX_WALKS = 2 ** 27;
const MIN_WALK_STEPS = 4;
const MIN_BUILD_STEPS = MIN_WALKS * MIN_WALK_STEPS;
/** Longer walks fall into cycles too often. */
const MAX_WALK_STEPS = 4096;
/** About half an hour of one thread, for a value in range. */
const MAX_MEAN_STEPS = 2 ** 33;
/** The costs, counted in hops, of an inversion and of starting a walk and looking up its end. */
const INVERSION_COST = 16;
const WALK_COST = 3;

const clamp = (value: number, min: number, max: number): number =>
  Math.max(min, Math.min(value, max));

/** A table of few bits is laid out as one of 24, to give its walks room. */
export const spanBits = (bits: number): number => Math.max(bits, 24);

/** The walk length past which the tame walks would run into each other. */
const longestWalk = (bits: number, walks: number): number =>
  Math.min(MAX_WALK_STEPS, Math.floor(Math.sqrt(2 ** spanBits(bits) / (8 * walks))));

/** The end of a message about a table of baby steps that is too large or too slow. */
export const kangarooAdvice = (group: GroupName): Text =>
  hasKangaroos(group) ? phrase`, or use ${optionSetTo('method', 'kangaroo')}` : '';

/** The mean number of wild walks until one meets a tame walk. */
export function meanWalks({ bits, entries, walkSteps }: TableShape): number {
  return 1 + ((17 / 16) * 2 ** spanBits(bits)) / (entries * walkSteps ** 2);
}

/**
 * The wild walks after which a search gives up. Each is taken to have two thirds of its mean chance,
 * which allows for walks that merge or are lost, and for values where the tame ones lie thin.
 */
export function maxWalks(shape: TableShape): number {
  return Math.ceil(FAILURE_BITS * Math.LN2 * 1.5 * meanWalks(shape));
}

/** How many walks run abreast. More share an inversion better, but all run until the lucky one ends. */
export function widthFor(walks: number): number {
  return clamp(4 * Math.round(Math.sqrt(INVERSION_COST * walks) / 4), 16, 256);
}

/** The plan of this shape, or `undefined` if it is past the limits. */
export function kangarooPlanOf(shape: TableShape): TablePlan | undefined {
  const { group, bits, entries, shards, walkSteps } = shape;
  const mean = meanWalks(shape);
  const allowed =
    hasKangaroos(group) &&
    bits >= 1 &&
    bits <= MAX_TABLE_BITS.kangaroo &&
    shards === 1 &&
    entries >= MIN_WALKS &&
    entries <= MAX_WALKS &&
    walkSteps >= MIN_WALK_STEPS &&
    walkSteps <= longestWalk(bits, entries) &&
    mean * walkSteps <= MAX_MEAN_STEPS;
  if (!allowed) return undefined;
  const width = widthFor(mean);
  const seconds = (walks: number, abreast: number): number =>
    walks * (walkSteps * (1 + INVERSION_COST / abreast) + WALK_COST) * HOP_SECONDS;
  return {
    ...shape,
    byteLength: bytesFor(entries),
    maxSteps: maxWalks(shape) * walkSteps,
    buildSeconds: seconds(entries, 256),
    // The tame walk that is run again is twice the mean, since long ones are met more often.
    searchSeconds: seconds(mean + width, width) + seconds(2, 1),
    missSeconds: seconds(maxWalks(shape), width),
    failureProbability: 2 ** -FAILURE_BITS,
  };
}

/** The default work of a build: what gives a search of 2^17 steps, up to 2^31, and at least √range. */
function usualBuildSteps(range: number): number {
  const root = Math.sqrt(range);
  return Math.max(root, Math.min(Math.max(32 * root, range / 2 ** 17), 2 ** 31));
}

/** What bounds the size of a table. */
type Room = Pick<TableRequest, 'group' | 'bits' | 'maxBytes'>;

const stepsOf = ({ entries, walkSteps }: TableShape): number => entries * walkSteps;

/**
 * The shape for a build of `steps`, or of fewer if those do not fit. With `mustReach` it shortens
 * its walks where that lets more steps fit.
 */
function shapeFor({ group, bits, maxBytes }: Room, steps: number, mustReach: boolean): TableShape {
  const range = 2 ** spanBits(bits);
  const withWalksOf = (wantedSteps: number): TableShape => {
    const entries = Math.min(
      clamp(Math.ceil(steps / wantedSteps), MIN_WALKS, MAX_WALKS),
      range / (8 * MIN_WALK_STEPS ** 2),
      entriesWithin(maxBytes ?? DEFAULT_MAX_BYTES),
    );
    const walkSteps = clamp(Math.ceil(steps / entries), MIN_WALK_STEPS, longestWalk(bits, entries));
    return { group, method: 'kangaroo', bits, entries, shards: 1, walkSteps };
  };
  // Short walks end sooner after they meet a tame one, but take more memory.
  const usual = withWalksOf(maxBytes === undefined ? clamp(range / steps / 256, 64, 512) : 64);
  if (!mustReach || stepsOf(usual) >= steps) return usual;
  // Where the tame walks are crowded, more steps fit if each walk is shorter.
  return withWalksOf(clamp(Math.floor(range / (8 * (steps + 64))), MIN_WALK_STEPS, 64));
}

/** Bisects to the last whole number that passes, on the way from one that does to one that fails. */
export function lastPassing(good: number, bad: number, passes: (value: number) => boolean): number {
  while (Math.abs(good - bad) > 1) {
    const middle = good + Math.trunc((bad - good) / 2);
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

const fits = (room: Room, steps: number): boolean => stepsOf(shapeFor(room, steps, true)) >= steps;

/** The most `buildSteps` that a table can take. */
export const mostBuildSteps = (room: Room): number =>
  lastPassing(MIN_BUILD_STEPS, Number.MAX_SAFE_INTEGER, (steps) => fits(room, steps));

/** Refuses `buildSteps` that no table within the request's memory would take. */
function checkBuildSteps(request: TableRequest, asked: number): void {
  if (asked < MIN_BUILD_STEPS) {
    const hint = phrase`Raise ${['buildSteps']} to at least ${MIN_BUILD_STEPS}.`;
    throw new BlindsumError('LIMIT_EXCEEDED', 'No kangaroo table is built in so few steps.', hint);
  }
  if (fits(request, asked)) return;
  const isEnough = (maxBytes: number): boolean => fits({ ...request, maxBytes }, asked);
  const [room, ample] = [request.maxBytes ?? DEFAULT_MAX_BYTES, bytesFor(MAX_WALKS)];
  const moreRoom = isEnough(ample)
    ? phrase`, or raise ${['maxBytes']} to at least ${lastPassing(ample, room, isEnough)}`
    : '';
  const problem = `A kangaroo table of ${request.bits} bits within ${room} bytes cannot hold ${asked} steps.`;
  const hint = phrase`Lower ${['buildSteps']} to at most ${mostBuildSteps(request)}${moreRoom}.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, hint);
}

export function planKangaroo(request: TableRequest): TablePlan {
  const { group, bits, maxBytes, shards = 1, buildSteps } = request;
  if (!hasKangaroos(group) || shards !== 1) {
    const fault =
      shards === 1 ? `There is no kangaroo table on ${group}` : 'A kangaroo table has one shard';
    throw invalid(`${fault}.`, phrase`Use ${optionSetTo('method', 'bsgs')}.`);
  }
  const range = 2 ** spanBits(bits);
  const steps = buildSteps ?? usualBuildSteps(range);
  const plan = kangarooPlanOf(shapeFor(request, steps, buildSteps !== undefined));
  if (plan) {
    if (buildSteps !== undefined) checkBuildSteps(request, buildSteps);
    return plan;
  }

  const leastSteps = Math.max(Math.ceil((1.1 * range) / MAX_MEAN_STEPS), MIN_BUILD_STEPS);
  const needed = bytesFor(Math.max(MIN_WALKS, Math.ceil(leastSteps / MAX_WALK_STEPS)));
  const advice =
    needed > (maxBytes ?? DEFAULT_MAX_BYTES)
      ? phrase`${['maxBytes']} to at least ${needed}`
      : phrase`${['buildSteps']} to at least ${leastSteps}`;
  const problem = `So small a kangaroo table cannot search ${bits} bits.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, phrase`Raise ${advice}.`);
}
