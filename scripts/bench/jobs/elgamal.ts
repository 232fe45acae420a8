// Curve ElGamal and its tables, through the public API.
import { basename } from 'node:path';
import { configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { ceiling } from '../ceiling.js';
import { BSGS_TABLES, type BsgsBits } from '../tables.js';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  repeat,
  sized,
  thinned,
  uniformValues,
  withoutWarmUp,
} from '../timing.js';
import { adding, encrypting, expectPlaintext } from './curve-batches.js';

const SUM_COUNT = sized(100_000, 2000);
const BATCH = sized(20_000, 1000);
const DECRYPTIONS = sized(2000, 20);

/** On demand, so that the service's libraries stay out of the peak memory below. */
const files = (): Promise<typeof import('blindsum/node')> => import('blindsum/node');

const keys = await generateKeys();
const { publicKey, secretKey } = keys;

function createTable(bits: BsgsBits): Promise<DlogTable> {
  const { maxBytes } = BSGS_TABLES[bits];
  return DlogTable.create(sized({ bits, maxBytes }, { bits: 32, maxBytes: 1e6 }));
}

const building = (bits: BsgsBits, samples: number): Entrant =>
  entrant(repeat(samples), async () => (await createTable(bits)).dispose());

async function batches(): Promise<{
  ciphertexts: Uint8Array[];
  entrants: Record<string, Entrant>;
}> {
  const values = uniformValues(32, SUM_COUNT);
  const ciphertexts = await publicKey.encryptMany(values);
  const [batch, some] = [values.slice(0, BATCH), ciphertexts.slice(0, BATCH)];
  const table = await createTable(32);
  const dotting = (weights: bigint[]): Entrant => {
    const expected = weights.reduce((sum, k, at) => sum + k * (batch[at] as bigint), 0n);
    return checked(
      repeat(11),
      () => publicKey.dot(some, weights),
      (c) => expectPlaintext(secretKey, c, expected),
      BATCH,
    );
  };
  const entrants = {
    encryptMany: encrypting(secretKey, batch, 11),
    sum: adding(secretKey, ciphertexts, values),
    dot: dotting(batch),
    shortDot: dotting(batch.map((k) => k / 2n ** 20n)),
    decryptMany: checked(
      repeat(7),
      () => secretKey.decryptMany(some.slice(0, DECRYPTIONS), { table }),
      (found) => expectSame(String(found), String(batch.slice(0, DECRYPTIONS))),
      DECRYPTIONS,
    ),
    build32: building(32, 9),
  };
  return { ciphertexts, entrants };
}

function searches(table: DlogTable): Entrant {
  const values = uniformValues(table.bits, BSGS_TABLES[table.bits as BsgsBits].searches);
  const pairs = values.map((m) => ({ m, c: publicKey.encrypt(m) }));
  return entrant(pairs, async ({ m, c }) => expectSame(await secretKey.decrypt(c, { table }), m));
}

/** Each entrant twice, with one thread and with two. */
function onOneAndTwo(entrants: Record<string, Entrant>): Record<string, Entrant> {
  const doubled = Object.entries(entrants).flatMap(([name, { work, ...rest }]) =>
    [1, 2].map((threads) => {
      const withThreads = (sample: number): unknown => {
        configure({ threads });
        return work(sample);
      };
      return [`${name}/${threads}`, { ...rest, work: withThreads }];
    }),
  );
  return Object.fromEntries(doubled);
}

/** A table is built once for both builds, in a file that is named by its bits. */
export async function writeTable(path: string): Promise<Figures> {
  const table = await createTable(Number(basename(path)) as BsgsBits);
  await (await files()).saveTable(table, path);
  return { bytes: table.byteLength };
}

export async function search(path: string): Promise<Figures> {
  const { zkDecrypt } = await import('../peers/elgamal.js');
  return race({ decrypt: searches(await (await files()).openTable(path)), Z: zkDecrypt() });
}

export const searchAlone = async (path: string): Promise<Figures> =>
  race({ decrypt: searches(await (await files()).openTable(path)) });

async function ours(): ReturnType<typeof batches> {
  const { ciphertexts, entrants } = await batches();
  const pooled = await generateKeys();
  await pooled.publicKey.precompute(sized(100_000, BATCH));
  // A check costs more than the call, and would come between every two, so few are checked.
  const encrypting = (key: typeof secretKey): Entrant => {
    const values = uniformValues(32, BATCH);
    const check = (c: Uint8Array, m: bigint): unknown =>
      m % 64n === 0n && expectPlaintext(key, c, m);
    return checked(values, (m) => key.publicKey.encrypt(m), check);
  };
  const [first, rest] = [ciphertexts[0] as Uint8Array, ciphertexts.slice(-BATCH)];
  const singles = {
    encrypt: encrypting(secretKey),
    // A longer warm-up could use up the pool.
    encryptPooled: { ...encrypting(pooled.secretKey), warmUpMs: 100 },
    add: entrant(rest, (c) => publicKey.add(first, c)),
  };
  return { ciphertexts, entrants: { ...entrants, ...singles } };
}

export async function arithmetic(): Promise<Figures> {
  const peers = await import('../peers/elgamal.js');
  const { compileLibsecp256k1, startLibsecp256k1 } = await import('../peers/libsecp256k1.js');
  const { ciphertexts, entrants } = await ours();
  const native = compileLibsecp256k1() ? await startLibsecp256k1(keys, SUM_COUNT) : undefined;
  return race({
    ...entrants,
    ...native?.entrants,
    zkEncrypt: peers.zkEncrypt(),
    Z: peers.zkDecrypt(),
    nobleEncrypt: peers.nobleEncrypt(),
    nobleSum: peers.nobleSum(ciphertexts),
  }).finally(() => native?.close());
}

export const arithmeticAlone = async (): Promise<Figures> => race(thinned((await ours()).entrants));

export async function threadedBatches(): Promise<Figures> {
  const { shortDot: _, ...entrants } = (await batches()).entrants;
  const build40 = withoutWarmUp(building(40, 3));
  return race({ ...onOneAndTwo({ ...entrants, build40 }), ...ceiling() });
}

/** No peer is loaded here, so the peak memory is ours. */
export async function threadedSearch(): Promise<Figures> {
  const start = performance.now();
  const table = await createTable(48);
  const build = performance.now() - start;
  const figures = await race(onOneAndTwo({ decrypt: searches(table) }));
  return {
    ...figures,
    build,
    bytesPerEntry: table.byteLength / table.entries,
    bytesBeyondTable: process.resourceUsage().maxRSS * 1024 - table.byteLength,
  };
}
