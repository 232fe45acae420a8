// Native PARI/GP, where `gp` is on PATH.
import { spawnSync } from 'node:child_process';
import type { Form } from 'blindsum/classgroup';
import { startPipe } from './pipe.js';

export interface Pari {
  /** By `qfbnupow`. */
  power(exponent: bigint): Promise<Form>;
  /** The base times itself `count` times over, by `qfbnucomp`. */
  composeInTurn(count: number): Promise<Form>;
  close(): void;
}

export const hasPari = (): boolean => spawnSync('gp', ['--version-short']).status === 0;

/** The base, and the bound that NUCOMP takes, are set once. */
export async function startPari({ a, b, c }: Form): Promise<Pari> {
  const { ask, close } = startPipe('gp', ['--quiet', '--fast']);
  await ask(`x = Qfb(${a}, ${b}, ${c}); L = sqrtnint(-x.disc \\ 4, 4); print(0)`);
  const formOf = async (expression: string): Promise<Form> => {
    const answer = await ask(`print(Vec(${expression}))`);
    const [a = 0n, b = 0n, c = 0n] = answer.slice(1, -1).split(',').map(BigInt);
    return { a, b, c };
  };
  return {
    power: (exponent) => formOf(`qfbnupow(x, ${exponent}, L)`),
    composeInTurn: (count) =>
      formOf(`fold((y, z) -> qfbnucomp(y, z, L), vector(${count + 1}, i, x))`),
    close,
  };
}
