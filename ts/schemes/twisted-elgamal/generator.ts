// H, the generator that blinds a commitment. Each is a hash of G, so nobody knows its logarithm.
import type { GroupName } from '../../core/groups.js';
import type { Bytes } from '../../runtime/arguments.js';
import { invalid } from '../../runtime/errors.js';

const GENERATORS: Readonly<Record<string, string>> = {
  // As in BIP 341: x is the SHA-256 of G uncompressed, and y is even.
  secp256k1: '0250929b74c1a04954b78b4b6035e97a5e078a5a0f28ec96d547bfee9ace803ac0',
  // As in @solana/zk-sdk: the map of RFC 9496 on the SHA3-512 of G.
  ristretto255: '8c9240b456a9e6dc65c377a1048d745f94a08cdb7f44cbcd7b46f34048871134',
};

/** The generator H of a group, in the compact form. */
export function blindingGenerator(group: GroupName): Bytes {
  const digits = GENERATORS[group]?.match(/../g);
  if (digits) return Uint8Array.from(digits, (pair) => Number.parseInt(pair, 16));
  const hint = `Use ${Object.keys(GENERATORS).join(' or ')}.`;
  throw invalid(`Twisted ElGamal has no group ${group}.`, hint);
}
