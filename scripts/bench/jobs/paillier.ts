// Paillier at 3072 bits. The peers get the same key and the same ciphertexts.
import { generateKeys, importSecretKey } from 'blindsum/paillier';
import { ciphertextFromBigInt, ciphertextToBigInt } from 'blindsum/paillier/interop';
import { bigintPower, plainBigintPower } from '../peers/bigint-power.js';
import { type Gmp, hasGmp, startGmp } from '../peers/gmp.js';
import { asPeerKey, peerDecrypt, peerKeygen } from '../peers/paillier-bigint.js';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  repeat,
  sized,
  thinned,
  uniformValues,
  withoutWarmUp,
} from '../timing.js';
import { ourPower, type Power, powers } from './power.js';

const BITS = sized(3072, 2048);
const COUNT = sized(10_000, 200);
const PEER_DOT_COUNT = 100;

const { publicKey, secretKey } = await generateKeys({ bits: BITS });
const { p, q } = secretKey.components();
const classic = await importSecretKey({ p, q });

// Encrypting them all would take longer than the benchmark. Item i holds i + 1.
const one = publicKey.encrypt(1);
const ciphertexts = [one];
while (ciphertexts.length < COUNT) ciphertexts.push(publicKey.add(ciphertexts.at(-1) ?? one, one));
const pairs = ciphertexts.slice(0, 63).map((c, i) => ({ c, m: BigInt(i + 1) }));
const weights = uniformValues(32, COUNT, false);
const shortWeights = weights.map((k) => k >> 20n);

const SUM = BigInt((COUNT * (COUNT + 1)) / 2);
const weighted = (ks: bigint[]): bigint =>
  ks.reduce((total, k, i) => total + k * BigInt(i + 1), 0n);

async function expectPlaintext(c: Uint8Array | bigint, m: bigint): Promise<void> {
  const ours = typeof c === 'bigint' ? ciphertextFromBigInt(publicKey, c) : c;
  expectSame(await secretKey.decrypt(ours), m);
}

const encrypting = (samples: number, key: { encrypt(m: bigint): Uint8Array | bigint }): Entrant =>
  checked(uniformValues(32, samples, false), (m) => key.encrypt(m), expectPlaintext);

const totalling = (
  samples: number,
  work: () => Promise<Uint8Array> | bigint,
  total: bigint,
  items?: number,
): Entrant => checked(repeat(samples), work, (c) => expectPlaintext(c, total), items);

/** `sum` has warmed up the products. */
const dotting = (ks: bigint[]): Entrant =>
  withoutWarmUp(totalling(3, () => publicKey.dot(ciphertexts, ks), weighted(ks), COUNT));

async function ours(otherPowers: Record<string, Power> = {}): Promise<Record<string, Entrant>> {
  const ways = { power: await ourPower(), ...otherPowers };
  return {
    decrypt: checked(
      pairs,
      ({ c }) => secretKey.decrypt(c),
      (result, { m }) => expectSame(result, m),
    ),
    encrypt: encrypting(42, publicKey),
    encryptClassic: encrypting(21, classic.publicKey),
    ownerEncrypt: encrypting(42, secretKey),
    ownerEncryptClassic: encrypting(21, classic),
    keygen: checked(
      repeat(20),
      () => generateKeys({ bits: BITS }),
      (keys) => expectSame(keys.publicKey.components().n.toString(2).length, BITS),
    ),
    sum: totalling(11, () => publicKey.sum(ciphertexts), SUM),
    dot: dotting(weights),
    shortDot: dotting(shortWeights),
    ...powers(3072, ways),
    ...powers(6144, ways),
    ...powers(6144, ways, true),
  };
}

async function paillierBigint(): Promise<Record<string, Entrant>> {
  const privateKey = await asPeerKey(secretKey);
  const peer = privateKey.publicKey;
  const integers = ciphertexts.map((c) => ciphertextToBigInt(publicKey, c));
  const some = integers.slice(0, PEER_DOT_COUNT);
  const dot = (): bigint =>
    peer.addition(...some.map((c, i) => peer.multiply(c, weights[i] as bigint)));
  return {
    peerDecrypt: peerDecrypt(privateKey),
    peerEncrypt: encrypting(11, peer),
    peerKeygen: peerKeygen(BITS),
    peerSum: totalling(7, () => peer.addition(...integers), SUM),
    peerDot: totalling(7, dot, weighted(weights.slice(0, PEER_DOT_COUNT)), PEER_DOT_COUNT),
  };
}

function gmpDecrypt(decrypt: Gmp['decrypt']): Entrant {
  return checked(
    pairs.map(({ c, m }) => ({ c: ciphertextToBigInt(publicKey, c), m })),
    ({ c }) => decrypt(c, p, q),
    (result, { m }) => expectSame(result, m),
  );
}

export const alone = async (): Promise<Figures> => race(thinned(await ours()));

export async function besidePeers(): Promise<Figures> {
  const gmp = hasGmp() ? startGmp() : undefined;
  try {
    return await race({
      ...(await ours({
        v8Power: bigintPower,
        plainPower: plainBigintPower,
        ...(gmp && { gmpPower: gmp.power, gmpPowerSec: gmp.powerSec }),
      })),
      ...(await paillierBigint()),
      ...(gmp && {
        gmpDecrypt: gmpDecrypt(gmp.decrypt),
        gmpDecryptSec: gmpDecrypt(gmp.decryptSec),
      }),
    });
  } finally {
    gmp?.close();
  }
}
