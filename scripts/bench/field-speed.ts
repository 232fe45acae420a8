// The products of secp256k1's field, in loops inside WebAssembly (field-speed.c).
import { existsSync } from 'node:fs';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js';
import { copied, Engine } from '../../dist/runtime/engine.js';
import { instantiate } from '../../dist/runtime/loader.js';
import { checked, type Entrant, expectSame, randomBits, repeat } from './timing.js';

const MODULE = new URL('../../tests/wasm/prebuilt/field-speed.simd.wasm', import.meta.url);
const [CHAINS, LANES, ELEMENT_BYTES] = [4, 4, 32];
const ROUNDS = 20_000;

export const hasFieldSpeed = (): boolean => existsSync(MODULE);

/** The time of one product: by the serial kernel, and in one lane of the SIMD kernel. */
export async function fieldProducts(): Promise<Record<'serial' | 'lane', Entrant>> {
  const threads = (): never => {
    throw new Error('The module has no threaded build.');
  };
  const engine = new Engine(
    await instantiate({ simd: () => MODULE, scalar: () => MODULE, threads }),
  );
  const { Fp } = secp256k1.Point;
  const [a, b] = [randomBits(255), randomBits(255)];
  const expected = Fp.mul(a, Fp.pow(b, BigInt(ROUNDS)));
  const inputs = [
    numberToBytesLE(ROUNDS, 4),
    ...[a, b].map((x) => numberToBytesLE(x, ELEMENT_BYTES)),
  ];
  const products = (operation: string, elements: number): Entrant =>
    checked(
      repeat(105),
      () => engine.call({ operation, inputs, output: elements * ELEMENT_BYTES, read: copied }),
      (output) => {
        for (const at of repeat(elements))
          expectSame(
            bytesToNumberLE(output.subarray(at * ELEMENT_BYTES, (at + 1) * ELEMENT_BYTES)),
            expected,
          );
      },
      elements * ROUNDS,
    );
  return {
    serial: products('serial_products', CHAINS),
    lane: products('lane_products', CHAINS * LANES),
  };
}
