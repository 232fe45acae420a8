// All that differs between ElGamal and Paillier: how much decrypts, and how a masked value comes
// back to its owner. A mask is uniform over all residues, so the keys are modular.
import type { KeyPair, PublicKey } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { badMessage } from './link.js';
import { at } from './lists.js';
import type { Settings } from './settings.js';

export interface Keys extends KeyPair {
  /** What the key's holder returns for ciphertexts of masked values. */
  answer(masked: Uint8Array[]): Promise<Uint8Array[]>;
}

/** The last step of a decryption, for whichever party is to learn the value. */
export interface Finisher {
  table?: DlogTable;
  removeMasks(answers: Uint8Array[], masks: bigint[]): Promise<bigint[]>;
}

/** What decrypts under a key: every m with |m| < 2^`bits`, and quickly up to `quickBits`. */
interface Room {
  bits: number;
  quickBits: number;
}

export interface Scheme {
  generateKeys(settings: Settings): Promise<Keys>;
  importPublicKey(bytes: Uint8Array): Promise<PublicKey>;
  room(publicKey: PublicKey): Room;
  /** Makes the table or other means to decrypt values with |m| < 2^bits. */
  finisher(publicKey: PublicKey, bits: number): Promise<Finisher>;
}

export const bitLength = (value: bigint): number => value.toString(2).length;

export const toInteger = (bytes: Uint8Array): bigint =>
  BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

export const residueBytes = (publicKey: PublicKey): number =>
  Math.ceil(bitLength(publicKey.plaintextModulus) / 8);

// Nobody can search for m + mask, so the key's holder stops at the point (m + mask)·G.
const ELGAMAL: Scheme = {
  async generateKeys() {
    const keys = await elgamal.generateKeys({ modular: true });
    return { ...keys, answer: (masked) => keys.secretKey.unmaskMany(masked) };
  },
  importPublicKey: elgamal.importPublicKey,
  // A search takes time in proportion to the value, so past 32 bits two short ones beat a long one.
  room: () => ({ bits: 48, quickBits: 32 }),
  async finisher(_, bits) {
    // Sums lie far below their bound as a rule, and a search starts at zero.
    const maxBytes = Math.min(2 ** Math.max(20, Math.ceil(bits / 2) + 3), 2 ** 27);
    const table = await DlogTable.create({ bits, maxBytes });
    return {
      table,
      async removeMasks(points, masks) {
        const negated = masks.map((mask) => -mask);
        return table.solveMany(await elgamal.addToPoints(points, negated));
      },
    };
  },
};

const PAILLIER: Scheme = {
  async generateKeys({ keyBits }) {
    const keys = await paillier.generateKeys({ bits: keyBits, modular: true });
    const digits = 2 * residueBytes(keys.publicKey);
    return {
      ...keys,
      async answer(masked) {
        const residues = await keys.secretKey.decryptMany(masked, { signed: false });
        return residues.map((m) => Buffer.from(m.toString(16).padStart(digits, '0'), 'hex'));
      },
    };
  },
  importPublicKey: paillier.importPublicKey,
  room({ plaintextRange }) {
    const bits = bitLength(plaintextRange.max) - 1;
    return { bits, quickBits: bits };
  },
  async finisher(publicKey) {
    const n = publicKey.plaintextModulus;
    return {
      async removeMasks(answers, masks) {
        return answers.map((answer, i) => {
          if (answer.length !== residueBytes(publicKey)) throw badMessage('a damaged answer');
          const m = (toInteger(answer) - at(masks, i) + n) % n;
          return m > publicKey.plaintextRange.max ? m - n : m;
        });
      },
    };
  },
};

export const SCHEME: Record<Settings['scheme'], Scheme> = { elgamal: ELGAMAL, paillier: PAILLIER };
