/**
 * The clients of a server of boards and of the decryption service, for browsers and Node:
 * `blindsum/client`.
 *
 * @module
 */
export {
  type ConnectOptions,
  connectBoard,
  connectHost,
  type RemoteBoard,
  type RemoteHost,
} from './board.js';
export { Client, type ClientOptions, createClient } from './decryptor.js';
