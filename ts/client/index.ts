/**
 * The client of the decryption service, for browsers and Node: `blindsum/client`.
 *
 * @module
 */
export { Client, type ClientOptions, createClient } from './decryptor.js';
