// The scheme's descriptors, as the one module that key.ts loads on first use.
export { sharing } from './deal.js';
export { decryption } from './shares.js';
