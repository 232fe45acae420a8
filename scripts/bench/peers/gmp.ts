// Native GMP, through Python.
import { fileURLToPath } from 'node:url';
import { python, pythonHas } from '../../python.js';
import { startPipe } from './pipe.js';

export interface Gmp {
  decrypt(ciphertext: bigint, p: bigint, q: bigint): Promise<bigint>;
  power(base: bigint, exponent: bigint, modulus: bigint): Promise<bigint>;
  /** The same two by `mpz_powm_sec`, which is constant-time as ours is. */
  decryptSec: Gmp['decrypt'];
  powerSec: Gmp['power'];
  close(): void;
}

export const hasGmp = (): boolean => pythonHas('gmpy2');

export function startGmp(): Gmp {
  const program = fileURLToPath(new URL('./gmp.py', import.meta.url));
  const pipe = startPipe(python, [program]);
  const ask = async (job: string, operands: bigint[]): Promise<bigint> =>
    BigInt(
      `0x${await pipe.ask([job, ...operands.map((operand) => operand.toString(16))].join(' '))}`,
    );
  return {
    decrypt: (...operands) => ask('decrypt', operands),
    power: (base, exponent, modulus) => ask('power', [base, exponent, modulus]),
    decryptSec: (...operands) => ask('decrypt_sec', operands),
    powerSec: (base, exponent, modulus) => ask('power_sec', [base, exponent, modulus]),
    close: pipe.close,
  };
}
