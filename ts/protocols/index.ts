/**
 * Two-party protocols: `blindsum/protocols`.
 *
 * @module
 */
export {
  type Channel,
  memoryChannels,
  type PortLike,
  portChannel,
  type SocketLike,
  webSocketChannel,
} from '../two-party/channel.js';
export type { SessionOptions } from '../two-party/session.js';
export {
  type CompareOptions,
  type DivideOptions,
  type Evaluator,
  type EvaluatorOptions,
  type Extreme,
  runEvaluator,
} from './evaluator.js';
export { type KeyHolderOptions, runKeyHolder } from './key-holder.js';
export type { BitKey, ModularKey, SecretKeyOf, ValueKey, WideKey } from './keys.js';
export {
  compareAsEvaluator,
  compareAsKeyHolder,
  type PrivateOptions,
  type PrivateResult,
} from './private.js';
export type { Relation } from './relations.js';
