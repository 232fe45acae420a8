// What each scheme can offer for some needs: its options and its case, or `undefined` if it falls short.
//
// The schemes that are missing never come first. DGK is slower than ElGamal over the same range,
// and twisted ElGamal no faster. Okamoto-Uchiyama, Camenisch-Shoup and BCP hold no more than
// Paillier, and give their key away to whoever can ask for decryptions.
import { GROUPS, type Group } from '../core/groups.js';
import { GUARD_BITS } from '../core/plaintexts.js';
import { maxMessageBits } from '../schemes/joye-libert/shape.js';
import { LEVELS } from '../schemes/residue/levels.js';
import type { Security } from '../schemes/residue/size.js';
import type { CheckedNeeds } from './needs.js';
import { chooseTable, type TableChoice } from './table.js';
import { tableInWords } from './words.js';

/** A scheme, and the options of its `generateKeys`. */
export type Choice =
  | { scheme: 'elgamal'; options: { group: 'secp256k1' | 'ffdhe8192' } }
  | { scheme: 'bgn'; options: { security: 112 | 128 } }
  | {
      scheme: 'joye-libert';
      options: { security: Security; shape: 'balanced' | 'unbalanced'; messageBits: number };
    }
  | { scheme: 'paillier'; options: { security: Security; bits?: number; s?: number } }
  | { scheme: 'cl'; options: { security: Security; k?: number } }
  | { scheme: 'goldwasser-micali'; options: { security: Security; messageBits: number } }
  | { scheme: 'elgamal-multiplicative'; options: { security: 112 | 128 | 192 } };

export interface Offer {
  choice: Choice;
  table?: TableChoice;
  /** The case for the choice, a sentence to an item. */
  sentences: string[];
}

// These limits belong to code that brings WebAssembly with it. The tests hold each to its owner.
const MAX_RING_BITS = 32_768;
const MAX_CL_MODULUS_BITS = 4096;
const MAX_XOR_BITS = 256;
const MAX_XOR_CIPHERTEXT_BITS = 524_288;
const MAX_RANGE_PROOF_BITS = 64;

const CL_PRIME_BITS = 256;
/** An unbalanced key takes longer to make, which this many quicker decryptions repay. */
const MANY_DECRYPTIONS = 100;

const levelOf = ({ security }: CheckedNeeds): (typeof LEVELS)[number] =>
  LEVELS.find((level) => level.security === security) as (typeof LEVELS)[number];

const needsOnlyKeys = ({ proofs, threshold, interop }: CheckedNeeds): boolean =>
  proofs.length === 0 && !threshold && !interop;

// Shares are sealed under the trustees' identities, so a shared key is no stronger than their group.
const MAX_TRUSTEE_SECURITY = 192;
const outgrowsTrustees = ({ threshold, security }: CheckedNeeds): boolean =>
  threshold !== false && security > MAX_TRUSTEE_SECURITY;
const aboutIdentities = ({ threshold, security }: CheckedNeeds): string[] =>
  threshold && security > 128
    ? [
        'Open each trustee with the group ffdhe8192, since a key cannot be stronger than its trustees.',
      ]
    : [];

export function elgamal(needs: CheckedNeeds): Offer | undefined {
  const { operation, security, constantTime, interop, threshold, proofs, valueBits } = needs;
  if (operation !== 'add' || constantTime || interop || security > 192) return undefined;
  if (proofs.includes('range') && valueBits >= MAX_RANGE_PROOF_BITS) return undefined;
  const group = security > 128 ? 'ffdhe8192' : 'secp256k1';
  const table = chooseTable(group, needs);
  if (!table) return undefined;
  const sentences = [
    security > 128
      ? `No curve here has ${security}-bit security, so this is ElGamal modulo a prime.`
      : 'ElGamal on a curve is the fastest scheme to encrypt and add, and has the smallest ciphertexts.',
    tableInWords(table),
    'The time of a decryption can show the total.',
  ];
  if (proofs.length > 0) sentences.push('It has every type of proof.');
  if (threshold)
    sentences.push('Trustees make its key with no dealer: pass the options to Trustee.open.');
  return { choice: { scheme: 'elgamal', options: { group } }, table, sentences };
}

export function bgn(needs: CheckedNeeds): Offer | undefined {
  const { operation, security, constantTime } = needs;
  if (operation !== 'inner-product' || constantTime || !needsOnlyKeys(needs)) return undefined;
  if (security !== 112 && security !== 128) return undefined;
  const table = chooseTable('bls12-381-gt', needs);
  if (!table) return undefined;
  const sentences = [
    'BGN is the one scheme that both adds ciphertexts and multiplies two of them.',
    tableInWords(table),
    'Its curve is the standard one for 128-bit security, but is put at 120 to 126 bits.',
  ];
  return { choice: { scheme: 'bgn', options: { security } }, table, sentences };
}

export function joyeLibert(needs: CheckedNeeds): Offer | undefined {
  if (needs.operation !== 'add' || !needsOnlyKeys(needs)) return undefined;
  const { security, bits, minPrimeBits } = levelOf(needs);
  const signedBits = needs.totalBits + 1;
  const room = {
    balanced: maxMessageBits(bits / 2, 1, security) - GUARD_BITS,
    unbalanced: maxMessageBits(minPrimeBits, 1, security) - GUARD_BITS,
  };
  // Some longer weights could carry a value across the guard band, and the key refuses those.
  if (signedBits > room.balanced || needs.weightBits >= GUARD_BITS) return undefined;
  // Above 128-bit security, the long prime of an unbalanced key takes minutes more to find.
  const isWorthIt = security <= 128 && needs.decryptions >= MANY_DECRYPTIONS;
  const shape = isWorthIt && signedBits <= room.unbalanced ? 'unbalanced' : 'balanced';
  const messageBits = Math.min(64 * Math.ceil(signedBits / 64), room[shape]);
  return {
    choice: { scheme: 'joye-libert', options: { security, shape, messageBits } },
    sentences: [
      `Joye-Libert holds ${messageBits} bits with the sign, and decrypts in constant time with no table.`,
      "Its ciphertexts are half as long as Paillier's, and its operations mostly faster.",
    ],
  };
}

/** The least s that holds the total under the level's modulus, or else the least longer modulus. */
function paillierSize(needs: CheckedNeeds): { bits: number; s: number } | undefined {
  const least = levelOf(needs).bits;
  // n^s is above 2^(s(bits - 1)). A sign takes half of it, and the guard band most of the rest.
  const spare = 1 + GUARD_BITS;
  const needed = (s: number): number => 2 * Math.ceil(((needs.totalBits + spare) / s + 1) / 2);
  const degrees = needs.interop ? 1 : Math.floor(MAX_RING_BITS / least) - 1;
  return Array.from({ length: degrees }, (_, i) => ({
    bits: Math.max(least, needed(i + 1)),
    s: i + 1,
  }))
    .filter(({ bits, s }) => (s + 1) * bits <= MAX_RING_BITS)
    .sort((a, b) => a.bits - b.bits)[0];
}

export function paillier(needs: CheckedNeeds): Offer | undefined {
  const { operation, security, proofs, threshold, interop } = needs;
  if (operation !== 'add' || threshold === true || proofs.includes('range')) return undefined;
  const size = paillierSize(needs);
  if (!size || outgrowsTrustees(needs)) return undefined;
  const { bits, s } = size;
  const options = { security, ...(bits > levelOf(needs).bits && { bits }), ...(s > 1 && { s }) };
  const sentences = [
    `Paillier${s > 1 ? ", in Damgård and Jurik's form," : ''} holds about ${s * bits - GUARD_BITS} bits with the sign, and decrypts in constant time with no table.`,
  ];
  if (interop) sentences.push('Its keys pass to python-paillier and paillier-bigint.');
  if (proofs.length > 0) sentences.push('It has the proofs that you need.');
  if (threshold)
    sentences.push(
      "Its trustees need a dealer, who sees the key: pass the options to a PaillierTrustee's deal.",
    );
  if (needsOnlyKeys(needs)) sentences.push('Joye-Libert does not hold this much.');
  return {
    choice: { scheme: 'paillier', options },
    sentences: [...sentences, ...aboutIdentities(needs)],
  };
}

/** Offered only to trustees, whose proofs keep a crafted ciphertext from taking the key. */
export function classGroup(needs: CheckedNeeds): Offer | undefined {
  const { operation, security, proofs, threshold, constantTime, interop, totalBits } = needs;
  if (operation !== 'add' || !threshold || constantTime || interop) return undefined;
  if (outgrowsTrustees(needs)) return undefined;
  const k = Math.ceil((totalBits + 2) / CL_PRIME_BITS); // the prime is a little below 2^256
  if (proofs.some((type) => type !== 'plaintext') || k * CL_PRIME_BITS > MAX_CL_MODULUS_BITS)
    return undefined;
  return {
    choice: { scheme: 'cl', options: { security, ...(k > 1 && { k }) } },
    sentences: [
      'In a class group, trustees make a key with no dealer and decrypt with no table: pass the options to generateParameters, and its result to ClTrustee.',
      ...aboutIdentities(needs),
      'Nothing in it is constant-time, and one crafted ciphertext can give a key away, so every ciphertext needs a proof.',
      'Its arithmetic is modular: a total past its range wraps around with no error.',
    ],
  };
}

export function goldwasserMicali(needs: CheckedNeeds): Offer | undefined {
  if (needs.operation !== 'xor' || !needsOnlyKeys(needs)) return undefined;
  const { security, bits } = levelOf(needs);
  const messageBits = needs.totalBits + 1;
  if (messageBits > MAX_XOR_BITS || messageBits * bits > MAX_XOR_CIPHERTEXT_BITS) return undefined;
  return {
    choice: { scheme: 'goldwasser-micali', options: { security, messageBits } },
    sentences: [
      'Goldwasser-Micali is the one scheme that XORs.',
      `A ciphertext takes ${bits / 8} bytes for each bit, and one bit is the sign.`,
    ],
  };
}

export function multiplicativeElgamal(needs: CheckedNeeds): Offer | undefined {
  if (needs.operation !== 'multiply' || !needsOnlyKeys(needs)) return undefined;
  const room = ({ pointBytes }: Group): number => 8 * pointBytes[0] - 2 - 2 * GUARD_BITS;
  const group = GROUPS.find(
    (known) =>
      known.family === 'modp' && known.security >= needs.security && room(known) >= needs.totalBits,
  );
  if (!group) return undefined;
  const security = group.security as 112 | 128 | 192;
  return {
    choice: { scheme: 'elgamal-multiplicative', options: { security } },
    sentences: [
      'Multiplicative ElGamal is the one scheme that multiplies any number of ciphertexts.',
      `Its group ${group.name} holds ${room(group)} bits.`,
      'Values must be positive.',
    ],
  };
}
