// A public matrix times an encrypted vector, and the batch forms of a key's methods.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type KeyPair, type PublicKey, toText } from 'blindsum';
import * as elgamal from 'blindsum/elgamal';
import { BoundedPacking } from 'blindsum/encoding';
import * as paillier from 'blindsum/paillier';
import * as vectors from 'blindsum/vectors';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  sized,
  withoutWarmUp,
} from '../timing.js';

const keysOf = (subject: string): Promise<KeyPair> =>
  subject === 'paillier'
    ? paillier.generateKeys({ bits: sized(3072, 2048) })
    : elgamal.generateKeys({ group: subject as 'secp256k1' | 'ristretto255' });

const numbers = (count: number): number[] => repeat(count).map(() => Number(randomBits(12)));

/** The same key in the first release, if `BLINDSUM_RELEASE` names a built checkout of it. */
async function releasedKey(key: PublicKey): Promise<PublicKey | undefined> {
  const checkout = process.env.BLINDSUM_RELEASE;
  if (!checkout) return undefined;
  const release = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  release.configure({ threads: 1 });
  return release.importPublicKey(key.toBytes());
}

export async function matrices(subject: string): Promise<Figures> {
  const { publicKey: key, secretKey } = await keysOf(subject);
  const size = sized(200, 20);
  const values = numbers(size);
  const vector = await key.encryptMany(values);
  const matrix = repeat(size).map(() => numbers(size).map((k) => k - 2048));
  const [first = []] = matrix;
  const expected = await vectors.multiplyMatrix(key, matrix, vector);
  expectSame(
    await secretKey.decrypt(expected[0] as Uint8Array),
    BigInt(first.reduce((sum, k, j) => sum + k * (values[j] as number), 0)),
  );
  const samples = repeat(subject === 'paillier' ? 3 : 15);
  const ofMatrix = (work: () => Promise<Uint8Array[]>): Entrant => {
    const check = (rows: Uint8Array[]): void =>
      expectSame(rows.map(toText).join(), expected.map(toText).join());
    return checked(samples, work, check);
  };
  const ofRow = (work: (row: number[]) => Promise<Uint8Array>): Entrant =>
    checked(
      repeat(size),
      (row) => work(matrix[row] as number[]),
      (c, row) => expectSame(toText(c), toText(expected[row] as Uint8Array)),
    );
  const byDots = (some: PublicKey) => async (): Promise<Uint8Array[]> => {
    const rows: Uint8Array[] = [];
    for (const row of matrix) rows.push(await some.dot(vector, row));
    return rows;
  };
  const released = await releasedKey(key);
  return race({
    matrix: withoutWarmUp(ofMatrix(() => vectors.multiplyMatrix(key, matrix, vector))),
    matrixVartime: ofMatrix(() => vectors.multiplyMatrixVartime(key, matrix, vector)),
    dot: ofRow((row) => key.dot(vector, row)),
    dotVartime: ofRow((row) => vectors.dotVartime(key, vector, row)),
    ...(released && {
      releasedDot: ofRow((row) => released.dot(vector, row)),
      releasedMatrix: withoutWarmUp(ofMatrix(byDots(released))),
    }),
  });
}

/** Each batch as `name`, and a loop over the key's own method as `name singly`. */
export async function batches(subject: string): Promise<Figures> {
  const { publicKey: key, secretKey } = await keysOf(subject);
  const count = sized(subject === 'paillier' ? 64 : 1000, 8);
  const values = numbers(count);
  const list = await key.encryptMany(values);
  const raws = await vectors.toRawMany(key, list);
  const packing = new BoundedPacking({ publicKey: key, bound: 2 ** 32 });
  const pairs: Record<string, [batch: () => unknown, singly: () => unknown]> = {
    add: [() => vectors.addMany(key, list, list), () => list.map((c) => key.add(c, c))],
    scale: [() => vectors.scaleMany(key, list, 999), () => list.map((c) => key.scale(c, 999))],
    rerandomize: [
      () => vectors.rerandomizeMany(key, list),
      () => list.map((c) => key.rerandomize(c)),
    ],
    fromRaw: [() => vectors.fromRawMany(key, raws), () => raws.map((raw) => key.fromRaw(raw))],
  };
  if (secretKey.usesTable) {
    const own = secretKey as elgamal.ElGamalSecretKey;
    pairs.unmask = [() => own.unmaskMany(list), () => list.map((c) => own.unmask(c))];
  } else {
    const packed = async (): Promise<void> => {
      const joined = await vectors.packCiphertexts(key, list, packing);
      const opened = packing.unpackMany(await secretKey.decryptMany(joined), { length: count });
      expectSame(opened.join(), values.join());
    };
    pairs.packed = [packed, () => secretKey.decryptMany(list)];
  }
  const entrants = Object.entries(pairs).flatMap(([name, [batch, singly]]) => [
    [name, entrant(repeat(5), batch, count)],
    [`${name} singly`, entrant(repeat(5), singly, count)],
  ]);
  return race(Object.fromEntries(entrants));
}
