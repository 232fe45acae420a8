// Native libsecp256k1, where `cc` can compile libsecp256k1.c against it.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import type { generateKeys } from 'blindsum/elgamal';
import { ROOT } from '../../run.js';
import { checked, type Entrant, expectSame, randomBits, repeat } from '../timing.js';
import { startPipe } from './pipe.js';

const PROGRAM = join(ROOT, '.cache/bench/libsecp256k1');
const POINT_BYTES = 65;
const ENCRYPTIONS = 200;
const ADDITIONS = 1000;

export interface Libsecp256k1 {
  entrants: Record<string, Entrant>;
  close(): void;
}

/** Whether the library is there. A fault in our own program is an error. */
export function compileLibsecp256k1(): boolean {
  mkdirSync(dirname(PROGRAM), { recursive: true });
  const link = ['-lsecp256k1', '-o', PROGRAM];
  const input = '#include <secp256k1_ecdh.h>\nint main(void) { return 0; }';
  if (spawnSync('cc', ['-x', 'c', '-', ...link], { input }).status !== 0) return false;
  const source = fileURLToPath(new URL('./libsecp256k1.c', import.meta.url));
  const { status, stderr } = spawnSync('cc', ['-O2', source, ...link]);
  if (status !== 0) throw new Error(`libsecp256k1.c does not compile:\n${stderr}`);
  return true;
}

/** It works under our key, and we decrypt what it gives. `sum` takes `terms`, at most 100,000. */
export async function startLibsecp256k1(
  { publicKey, secretKey }: Awaited<ReturnType<typeof generateKeys>>,
  terms: number,
): Promise<Libsecp256k1> {
  const { Point } = secp256k1;
  const { ask, close } = startPipe(PROGRAM, []);
  const job = (name: string, count: number, m = 1n): Promise<string> =>
    ask(`${name} ${count} ${m.toString(16).padStart(64, '0')}`);
  const header = publicKey.encrypt(0).subarray(0, -2 * POINT_BYTES);
  // Less all but 1, so that no table is needed.
  const expectPlaintext = async (hex: string, m: bigint): Promise<void> => {
    const ciphertext = Buffer.concat([header, Buffer.from(hex, 'hex')]);
    expectSame(await secretKey.decrypt(publicKey.addPlain(ciphertext, 1n - m)), 1n);
  };
  const expectUnderGenerator = (hex: string, m: bigint): void => {
    const [first, second] = [hex.slice(0, 2 * POINT_BYTES), hex.slice(2 * POINT_BYTES)];
    expectSame(
      Point.fromHex(second).subtract(Point.fromHex(first)).equals(Point.BASE.multiply(m)),
      true,
    );
  };

  await ask(Point.fromBytes(publicKey.components().point).toHex(false));
  await expectPlaintext(await job('store', terms), BigInt(terms));
  const values = repeat(42).map(() => randomBits(32) + 1n);
  const entrants = {
    nativeEncrypt: checked(
      values,
      (m) => job('encrypt', ENCRYPTIONS, m),
      expectPlaintext,
      ENCRYPTIONS,
    ),
    nativeFloor: checked(
      values,
      (m) => job('floor', ENCRYPTIONS, m),
      expectUnderGenerator,
      ENCRYPTIONS,
    ),
    nativeAdd: checked(
      repeat(42),
      () => job('add', ADDITIONS),
      (hex) => expectPlaintext(hex, BigInt(2 * ADDITIONS - 1)),
      ADDITIONS - 1,
    ),
    nativeSum: checked(
      repeat(21),
      () => job('sum', terms),
      (hex) => expectPlaintext(hex, BigInt((terms * (terms + 1)) / 2)),
    ),
  };
  return { entrants, close };
}
