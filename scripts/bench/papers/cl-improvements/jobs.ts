// Encryption and decryption under a conductor of the paper's form, and under its two rivals.
import type { SecretKey } from 'blindsum';
import * as bcp from 'blindsum/bcp';
import * as cl from 'blindsum/cl';
import type { Figures } from '../../timing.js';
import { cachedKey, classicPaillier, compositeParameters } from '../keys.js';
import { cipherOf, roundTrip, signedValues } from '../round-trip.js';
import type { Conductor, Exponents, Level, Rival } from './data.js';

export interface Setting {
  level: Level;
  messageBits: number;
  exponents: Exponents;
}

async function timeKey(
  secretKey: SecretKey,
  messageBits: number,
  samples: number,
): Promise<Figures> {
  // A modulus of b bits holds b - 1 signed ones for certain.
  return roundTrip(await cipherOf(secretKey), signedValues(messageBits - 1, samples));
}

export async function conductor({
  level,
  messageBits,
  exponents,
  variant,
  primes,
  t,
  crt,
}: Setting & Conductor): Promise<Figures> {
  const primeBits = Math.ceil(messageBits / (primes * t));
  const label = ['cl', level, messageBits, variant, primes, t, exponents, ...(crt ? [crt] : [])];
  const secretKey = await cl.importSecretKey(
    await cachedKey(label, () =>
      cl.generateKeys({ security: level, variant, primes, primeBits, t, crt, exponents }),
    ),
  );
  const modulusBits = secretKey.publicKey.parameters.modulus.toString(2).length;
  const samples = messageBits > 256 || level > 192 ? 3 : level > 128 ? 7 : 15;
  return {
    ...(await timeKey(secretKey, Math.min(messageBits, modulusBits), samples)),
    modulusBits,
  };
}

async function bcpKey(level: Level, exponents: Exponents): Promise<SecretKey> {
  const parameters = await compositeParameters(level);
  return (await bcp.generateKeys({ parameters, exponents })).secretKey;
}

export async function rival({
  name,
  level,
  messageBits,
  exponents,
}: Setting & { name: Rival }): Promise<Figures> {
  const secretKey = await (name === 'BCP' ? bcpKey(level, exponents) : classicPaillier(level));
  // The guard band takes the top bits of the longest messages, on which the time does not depend.
  const bits = Math.min(messageBits, secretKey.publicKey.plaintextRange.max.toString(2).length);
  return timeKey(secretKey, bits, level > 128 && exponents === 'full' ? 3 : 9);
}
