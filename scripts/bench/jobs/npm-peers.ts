// The main calls in one race with the three peers from npm.
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { ciphertextFromBigInt, ciphertextToBigInt } from 'blindsum/paillier/interop';
import { nobleEncrypt, nobleSum, zkDecrypt, zkEncrypt } from '../peers/elgamal.js';
import { asPeerKey, peerDecrypt } from '../peers/paillier-bigint.js';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  repeat,
  sized,
  uniformValues,
} from '../timing.js';
import { adding, encrypting, expectPlaintext } from './curve-batches.js';

const CURVE_TERMS = sized(20_000, 1000);
const BATCH = 1000;
const PAILLIER_TERMS = sized(2000, 50);
/** Short calls are timed in runs, since a page's clock ticks every 5 µs. */
const RUN = 20;

function inRuns({ samples, work }: Entrant): Entrant {
  const run = (sample: number): void => {
    for (let call = 0; call < RUN; call++) work(sample * RUN + call);
  };
  return { samples: Math.floor(samples / RUN), items: RUN, work: run };
}

async function onCurve(): Promise<Record<string, Entrant>> {
  const { publicKey, secretKey } = await elgamal.generateKeys();
  const table = await DlogTable.create({ bits: 32, maxBytes: 11e6 });
  const values = uniformValues(32, CURVE_TERMS);
  const ciphertexts = await publicKey.encryptMany(values);
  const batch = values.slice(0, BATCH);
  return {
    encrypt: checked(
      repeat(200).map((run) => batch.slice(4 * run, 4 * run + RUN)),
      (ms) => ms.map((m) => publicKey.encrypt(m)),
      ([c], [m]) => expectPlaintext(secretKey, c, m),
      RUN,
    ),
    encryptMany: encrypting(secretKey, batch, 21),
    sum: adding(secretKey, ciphertexts, values),
    decrypt: checked(
      uniformValues(32, 1001).map((m) => ({ m, c: publicKey.encrypt(m) })),
      ({ c }) => secretKey.decrypt(c, { table }),
      (result, { m }) => expectSame(result, m),
    ),
    zkEncrypt: inRuns(zkEncrypt()),
    Z: zkDecrypt(),
    nobleEncrypt: nobleEncrypt(),
    nobleSum: nobleSum(ciphertexts),
  };
}

async function onRing(): Promise<Record<string, Entrant>> {
  const { publicKey, secretKey } = await paillier.generateKeys();
  const peer = await asPeerKey(secretKey);
  const expectDecrypted = async (c: Uint8Array | bigint, m: bigint): Promise<void> =>
    expectSame(
      await secretKey.decrypt(typeof c === 'bigint' ? ciphertextFromBigInt(publicKey, c) : c),
      m,
    );
  const values = uniformValues(32, 21, false);
  const pairs = values.map((m) => ({ m, c: publicKey.encrypt(m) }));
  const terms = repeat(PAILLIER_TERMS).flatMap((index) => pairs[index % pairs.length] ?? []);
  const list = terms.map(({ c }) => c);
  const integers = list.map((c) => ciphertextToBigInt(publicKey, c));
  const total = terms.reduce((sum, { m }) => sum + m, 0n);
  const summing = (sum: () => Promise<Uint8Array> | bigint): Entrant =>
    checked(repeat(7), sum, (c) => expectDecrypted(c, total));
  return {
    paillierEncrypt: checked(values, (m) => publicKey.encrypt(m), expectDecrypted),
    paillierSum: summing(() => publicKey.sum(list)),
    paillierDecrypt: checked(
      pairs,
      ({ c }) => secretKey.decrypt(c),
      (result, { m }) => expectSame(result, m),
    ),
    peerEncrypt: checked(values.slice(0, 11), (m) => peer.publicKey.encrypt(m), expectDecrypted),
    peerSum: summing(() => peer.publicKey.addition(...integers)),
    peerDecrypt: peerDecrypt(peer),
  };
}

export async function besideNpmPeers(): Promise<Figures> {
  return race({ ...(await onCurve()), ...(await onRing()) });
}
