/**
 * A server of boards for elections and auctions, to mount in your own: `blindsum/server`.
 * docs/guides/server.md says how to run one.
 *
 * @module
 */
export { type BoardServer, createBoard } from './server.js';
export type { BoardServerOptions } from './settings.js';
