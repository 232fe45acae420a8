// A call of each operation under a key of any scheme, with the answer that it must give.
import type { AnySecretKey, PublicKey } from 'blindsum';
import type { Operation } from '../selection.js';
import { expectSame, repeat, uniformValues } from '../timing.js';

export interface Trial {
  items: number;
  call(): unknown;
  check(result: unknown): unknown;
}

/** Each makes its inputs only when it is asked for. */
export type Trials = Partial<Record<Operation, () => Trial | Promise<Trial>>>;

// Every result below fits the 16 signed bits that every scheme holds by default.
const VALUE_BITS = 14;
const [A, B, FACTOR] = [12n, 3n, 1000n];
const TERMS = 100;

const IN_THE_CLEAR = {
  add: (a: bigint, b: bigint): bigint => a + b,
  xor: (a: bigint, b: bigint): bigint => a ^ b,
  multiply: (a: bigint, b: bigint): bigint => a * b,
};

const cycled = <T>(items: T[], count: number): T[] =>
  repeat(count).map((index) => items[index % items.length] as T);

function trial<T>(call: () => T, check: (result: Awaited<T>) => unknown, items = 1): Trial {
  return { items, call, check: (result) => check(result as Awaited<T>) };
}

function giving(
  key: AnySecretKey,
  m: bigint,
  call: () => Uint8Array | Promise<Uint8Array>,
  items?: number,
): Trial {
  return trial(call, async (c) => expectSame(await key.decrypt(c), m), items);
}

/** Pairs of 1 and −1, whose weights differ by one. */
async function dot(secretKey: AnySecretKey, key: PublicKey): Promise<Trial> {
  const list = cycled(await key.encryptMany([1, -1, 1, -1]), TERMS);
  const weights = uniformValues(VALUE_BITS, TERMS / 2, false).flatMap((k) => [k + 1n, k]);
  return giving(secretKey, BigInt(TERMS / 2), () => key.dot(list, weights), TERMS);
}

function arithmetic(secretKey: AnySecretKey, a: Uint8Array, b: Uint8Array): Trials {
  const key = secretKey.publicKey;
  const gives = (m: bigint, call: () => Uint8Array) => (): Trial => giving(secretKey, m, call);
  switch (key.operation) {
    case 'add':
      return {
        add: gives(A + B, () => key.add(a, b)),
        subtract: gives(A - B, () => key.subtract(a, b)),
        negate: gives(-A, () => key.negate(a)),
        addPlain: gives(A + FACTOR, () => key.addPlain(a, FACTOR)),
        scale: gives(B * FACTOR, () => key.scale(b, FACTOR)),
        dot: () => dot(secretKey, key),
      };
    case 'xor':
      return {
        add: gives(A ^ B, () => key.xor(a, b)),
        addPlain: gives(A ^ FACTOR, () => key.xorPlain(a, FACTOR)),
      };
    case 'multiply':
      return {
        add: gives(A * B, () => key.multiply(a, b)),
        subtract: gives(A / B, () => key.divide(a, b)),
        addPlain: gives(A * FACTOR, () => key.multiplyPlain(a, FACTOR)),
        scale: gives(B ** FACTOR, () => key.power(b, FACTOR)),
      };
  }
}

function throws(call: () => unknown): boolean {
  try {
    call();
    return false;
  } catch {
    return true;
  }
}

/** `batchFor` gives the length of a batch of such calls. */
export function trialsOf(
  secretKey: AnySecretKey,
  batchFor: (call: () => unknown) => Promise<number>,
): Trials {
  const key = secretKey.publicKey;
  const values = uniformValues(VALUE_BITS, 2, false).map((m) => m + 1n);
  const m = values[0] as bigint;
  const [a, b, c] = [key.encrypt(A), key.encrypt(B), key.encrypt(m)];
  return {
    ...arithmetic(secretKey, a, b),
    encrypt: () => giving(secretKey, m, () => key.encrypt(m)),
    async encryptMany() {
      const batch = cycled(values, await batchFor(() => key.encrypt(m)));
      const check = async (list: Uint8Array[]): Promise<void> =>
        expectSame(String(await secretKey.decryptMany(list.slice(-2))), String(batch.slice(-2)));
      return trial(() => key.encryptMany(batch), check, batch.length);
    },
    rerandomize: () =>
      trial(
        () => key.rerandomize(c),
        async (fresh) => {
          expectSame(String(fresh) === String(c), false);
          expectSame(await secretKey.decrypt(fresh), m);
        },
      ),
    validate: () =>
      trial(
        () => key.validate(c),
        () =>
          expectSame(
            throws(() => key.validate(c.slice().fill(255, 15))),
            true,
          ),
      ),
    compress: () => giving(secretKey, m, () => key.compress(c)),
    sum() {
      const total = cycled([A, B, A], TERMS).reduce(IN_THE_CLEAR[key.operation]);
      const list = cycled([a, b, a], TERMS);
      return giving(secretKey, total, () => key.combine(list), TERMS);
    },
    ...(key.plaintextRange.min <= 0n && {
      isZero() {
        const zero = key.encrypt(0);
        return trial(
          () => secretKey.isZero(zero),
          (answer) => expectSame(answer && !secretKey.isZero(c), true),
        );
      },
    }),
    decrypt: () =>
      trial(
        () => secretKey.decrypt(c),
        (result) => expectSame(result, m),
      ),
    async decryptMany() {
      const count = await batchFor(() => secretKey.decrypt(c));
      const list = cycled(await key.encryptMany(values), count);
      const check = (found: bigint[]): void =>
        expectSame(String(found), String(cycled(values, count)));
      return trial(() => secretKey.decryptMany(list), check, count);
    },
  };
}
