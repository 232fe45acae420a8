// Whole decryptions with the ready tables, beside Aptos's kangaroo.
import { generateKeys } from 'blindsum/elgamal';
import * as ristretto255 from 'blindsum/tables/ristretto255';
import * as secp256k1 from 'blindsum/tables/secp256k1';
import { aptosSolve } from '../peers/aptos.js';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  repeat,
  sized,
  uniformValues,
  withoutWarmUp,
} from '../timing.js';

const TABLES = { secp256k1, ristretto255 };

export async function besideAptos(): Promise<Figures> {
  const entrants: Record<string, Entrant> = {};
  const loads: Figures = {};
  for (const group of ['secp256k1', 'ristretto255'] as const) {
    const { publicKey, secretKey } = await generateKeys({ group });
    const start = performance.now();
    const table = await TABLES[group].loadTable();
    await secretKey.decrypt(publicKey.encrypt(0), { table });
    loads[`${group} load`] = performance.now() - start;

    const pairs = (bits: number, count: number) =>
      uniformValues(bits, count, false).map((m) => ({ m, c: publicKey.encrypt(m) }));
    const decrypting = (bits: number, count: number): Entrant =>
      checked(
        pairs(bits, count),
        ({ c }) => secretKey.decrypt(c, { table }),
        (value, { m }) => expectSame(value, m),
      );
    entrants[`${group} 48`] = decrypting(48, 301);
    entrants[`${group} 32`] = decrypting(32, 1001);
    entrants[`${group} 16`] = decrypting(16, 2001);
    const fixed = { table, min: 0, max: 2 ** 32 - 1, fixedLength: true };
    for (const [name, m] of Object.entries({ least: fixed.min, most: fixed.max })) {
      entrants[`${group} fixed ${name}`] = checked(
        await publicKey.encryptMany(repeat(501).fill(m)),
        (c) => secretKey.decrypt(c, fixed),
        (value) => expectSame(value, BigInt(m)),
      );
    }
    entrants[`${group} unmask`] = entrant(pairs(16, 2001), ({ c }) => secretKey.unmask(c));
  }
  entrants['aptos 32'] = await aptosSolve(32, 105);
  entrants['aptos 48'] = withoutWarmUp(await aptosSolve(sized(48, 32), 42));
  return { ...loads, ...(await race(entrants)) };
}
