// Kangaroo tables beside zk-sdk. They take minutes to build, so they are kept in .cache/tables.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { openTable, saveTable } from 'blindsum/node';
import { ROOT } from '../../run.js';
import { KANGAROO_TABLES } from '../tables.js';
import { entrant, expectSame, type Figures, race, randomBits, repeat } from '../timing.js';

const FOLDER = join(ROOT, '.cache/tables');

const pathOf = (bits: string): string => join(FOLDER, `${bits}.table`);
const randomValue = (bits: number): bigint => randomBits(bits) * (randomBits(1) ? 1n : -1n);

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; times: Figures }> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return { result, times: { wall: performance.now() - start, processor: (user + system) / 1000 } };
}

/** The times of the build, which are those of an earlier run if that left its table. */
export async function build(bits: string): Promise<Figures> {
  const record = `${pathOf(bits)}.json`;
  if (!existsSync(record)) {
    const { result, times } = await timed(() =>
      DlogTable.create({
        bits: Number(bits),
        maxBytes: KANGAROO_TABLES[bits]?.maxBytes,
        method: 'kangaroo',
      }),
    );
    mkdirSync(FOLDER, { recursive: true });
    await saveTable(result, pathOf(bits));
    writeFileSync(record, JSON.stringify({ ...times, bytes: result.byteLength }));
  }
  return JSON.parse(readFileSync(record, 'utf8'));
}

async function searcher(bits: string): Promise<() => Promise<void>> {
  const table = await openTable(pathOf(bits));
  const { publicKey, secretKey } = await generateKeys();
  const values = repeat(1000).map(() => randomValue(table.bits));
  const list = await publicKey.encryptMany(values);
  let next = 0;
  return async () => {
    const index = next++ % list.length;
    expectSame(await secretKey.decrypt(list[index] as Uint8Array, { table }), values[index]);
  };
}

export async function besidePeer(bits: string): Promise<Figures> {
  const { zkDecrypt } = await import('../peers/elgamal.js');
  const decrypt = entrant(repeat(KANGAROO_TABLES[bits]?.searches ?? 0), await searcher(bits));
  const { maxBytes } = KANGAROO_TABLES[bits] ?? {};
  const plan = DlogTable.plan({ bits: Number(bits), maxBytes, method: 'kangaroo' });
  return { ...(await race({ decrypt, Z: zkDecrypt() })), planned: 1000 * plan.searchSeconds };
}

export async function once(bits: string): Promise<Figures> {
  // A wrong value or a miss is thrown.
  return { ...(await timed(await searcher(bits))).times, solved: 1 };
}
