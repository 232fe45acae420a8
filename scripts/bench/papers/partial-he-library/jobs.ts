// The library's operations and protocols. A job gives a figure for each that the scheme has.
import type { AnySecretKey, SecretKey } from 'blindsum';
import * as dgk from 'blindsum/dgk';
import * as elgamal from 'blindsum/elgamal-multiplicative';
import * as goldwasserMicali from 'blindsum/goldwasser-micali';
import * as paillier from 'blindsum/paillier';
import {
  compareAsEvaluator,
  compareAsKeyHolder,
  type Evaluator,
  memoryChannels,
  runEvaluator,
  runKeyHolder,
  type SecretKeyOf,
  type ValueKey,
} from 'blindsum/protocols';
import { generateSigningKeys } from 'blindsum/signatures';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
} from '../../timing.js';
import { cipherOf, roundTrip } from '../round-trip.js';
import {
  DIVISOR,
  type KeyBits,
  type Operation,
  type Protocol,
  type SchemeName,
  VALUE_BITS,
} from './data.js';

export interface Subject {
  name: SchemeName;
  bits: KeyBits;
}

/** Two values, neither of them zero, and their ciphertexts. */
interface Case {
  x: bigint;
  y: bigint;
  a: Uint8Array;
  b: Uint8Array;
}

type Size = { bits: number; insecure: boolean };
type Entrants<Name extends string> = Partial<Record<Name, Entrant>>;

const sizeOf = (bits: KeyBits): Size => ({ bits, insecure: bits < 2048 });
/** The library has no guard band, and its results wrap around. */
const modular = (size: Size) => ({ ...size, modular: true });
const value = (): bigint => randomBits(VALUE_BITS) || 1n;

async function casesUnder({ publicKey }: AnySecretKey, count: number): Promise<Case[]> {
  const cases = repeat(count).map(async () => {
    const [x, y] = [value(), value()];
    const [a, b] = (await publicKey.encryptMany([x, y])) as [Uint8Array, Uint8Array];
    return { x, y, a, b };
  });
  return Promise.all(cases);
}

/** Makes entrants whose result must decrypt to `expected`, modulo the size of the plaintexts. */
function yielding(secretKey: AnySecretKey, cases: Case[]) {
  const { plaintextModulus } = secretKey.publicKey;
  return (
    work: (input: Case) => Uint8Array | Promise<Uint8Array>,
    expected: (input: Case) => bigint,
  ): Entrant =>
    checked(cases, work, async (c, input) =>
      expectSame(((await secretKey.decrypt(c)) - expected(input)) % plaintextModulus, 0n),
    );
}

async function signing(scheme: 'paillier' | 'elgamal', size: Size): Promise<Entrant> {
  const { signingKey, verifyingKey } = await generateSigningKeys({ scheme, ...size });
  return checked(
    repeat(21).map(() => String(value())),
    async (message) => verifyingKey.verify(message, await signingKey.sign(message)),
    (isValid) => expectSame(isValid, true),
  );
}

async function timeAll(
  secretKey: AnySecretKey,
  others: (giving: ReturnType<typeof yielding>) => Entrants<Operation>,
): Promise<Figures> {
  const basics = await roundTrip(await cipherOf(secretKey), repeat(41).map(value));
  return {
    ...basics,
    ...(await race(others(yielding(secretKey, await casesUnder(secretKey, 41))))),
  };
}

function timeAdditive(secretKey: SecretKey, more: Entrants<Operation> = {}): Promise<Figures> {
  const { publicKey } = secretKey;
  return timeAll(secretKey, (giving) => ({
    add: giving(
      ({ a, b }) => publicKey.add(a, b),
      ({ x, y }) => x + y,
    ),
    scale: giving(
      ({ a, y }) => publicKey.scale(a, y),
      ({ x, y }) => x * y,
    ),
    'add a plaintext': giving(
      ({ a, y }) => publicKey.addPlain(a, y),
      ({ x, y }) => x + y,
    ),
    ...more,
  }));
}

const paillierKeys = (size: Size) => paillier.generateKeys({ ...size, variant: 'classic' });

/** ElGamal is the multiplicative one, so it "adds" by multiplying, as GM does by XOR. */
const OPERATIONS: Record<SchemeName, (size: Size) => Promise<Figures>> = {
  Paillier: async (size) =>
    timeAdditive((await paillierKeys(size)).secretKey, {
      'sign and verify': await signing('paillier', size),
    }),
  DGK: async (size) => timeAdditive((await dgk.generateKeys(modular(size))).secretKey),
  async ElGamal(size) {
    const { publicKey, secretKey } = await elgamal.generateKeys(modular(size));
    const { p } = publicKey.components();
    // A plaintext is known up to its sign modulo p, and decrypts to the smaller of the two.
    const power = ({ x, y }: Case): bigint => {
      const residue = [...y.toString(2)].reduce(
        (z, bit) => (z * z * (bit === '1' ? x : 1n)) % p,
        1n,
      );
      return 2n * residue < p ? residue : p - residue;
    };
    const signatures = await signing('elgamal', size);
    return timeAll(secretKey, (giving) => ({
      add: giving(
        ({ a, b }) => publicKey.multiply(a, b),
        ({ x, y }) => x * y,
      ),
      scale: giving(({ a, y }) => publicKey.power(a, y), power),
      'add a plaintext': giving(
        ({ a, y }) => publicKey.multiplyPlain(a, y),
        ({ x, y }) => x * y,
      ),
      'sign and verify': signatures,
    }));
  },
  async GM(size) {
    const { publicKey, secretKey } = await goldwasserMicali.generateKeys({
      ...size,
      messageBits: VALUE_BITS + 1,
    });
    return timeAll(secretKey, (giving) => ({
      add: giving(
        ({ a, b }) => publicKey.xor(a, b),
        ({ x, y }) => x ^ y,
      ),
      'add a plaintext': giving(
        ({ a, y }) => publicKey.xorPlain(a, y),
        ({ x, y }) => x ^ y,
      ),
    }));
  },
};

export const operations = ({ name, bits }: Subject): Promise<Figures> =>
  OPERATIONS[name](sizeOf(bits));

const WIDTH = { bits: VALUE_BITS };
/** The paper's comparisons take the width on trust. */
const UNCHECKED = { ...WIDTH, checkRange: false };
const PROTOCOL_SAMPLES = 11;

/** Makes the work of a whole run, with both parties on this thread and one value a run. */
function running<Key extends ValueKey>(secretKey: SecretKeyOf<Key>, bitKey: dgk.DgkSecretKey) {
  return (step: (evaluator: Evaluator<Key>, input: Case) => Promise<Uint8Array[]>) =>
    async (input: Case): Promise<Uint8Array> => {
      const [left, right] = memoryChannels();
      const [[result]] = await Promise.all([
        runEvaluator(left, secretKey.publicKey, (evaluator) => step(evaluator, input), {
          bitKey: bitKey.publicKey,
        }),
        runKeyHolder(right, secretKey, { bitKey }),
      ]);
      return result as Uint8Array;
    };
}

const isAtMost = ({ x, y }: Case): bigint => BigInt(x <= y);

async function underPaillier(size: Size, bitKey: dgk.DgkSecretKey): Promise<Entrants<Protocol>> {
  const { secretKey } = await paillierKeys(size);
  const cases = await casesUnder(secretKey, PROTOCOL_SAMPLES);
  const [giving, run] = [yielding(secretKey, cases), running(secretKey, bitKey)];
  const comparing = (protocol: 2 | 4): Entrant =>
    giving(
      run((evaluator, { a, b }) => evaluator.compare([a], '<=', [b], { ...UNCHECKED, protocol })),
      isAtMost,
    );
  return {
    multiply: giving(
      run((evaluator, { a, b }) => evaluator.multiply([a], [b])),
      ({ x, y }) => x * y,
    ),
    'divide, approximately': checked(
      cases,
      run((evaluator, { a }) => evaluator.divide([a], DIVISOR, { ...WIDTH, approximate: true })),
      async (c, { x }) =>
        expectSame([0n, 1n].includes((await secretKey.decrypt(c)) - x / DIVISOR), true),
    ),
    divide: giving(
      run((evaluator, { a }) => evaluator.divide([a], DIVISOR, WIDTH)),
      ({ x }) => x / DIVISOR,
    ),
    'protocol 2': comparing(2),
    'protocol 4': comparing(4),
  };
}

async function underDgk(secretKey: dgk.DgkSecretKey): Promise<Entrants<Protocol>> {
  const cases = await casesUnder(secretKey, PROTOCOL_SAMPLES);
  const [giving, run] = [yielding(secretKey, cases), running(secretKey, secretKey)];
  const comparingPrivately = (protocol: 1 | 3): Entrant =>
    checked(
      cases,
      ({ x, y }) => {
        const [left, right] = memoryChannels();
        return Promise.all([
          compareAsEvaluator(left, secretKey.publicKey, [x], { ...WIDTH, protocol }),
          compareAsKeyHolder(right, secretKey, [y], { ...WIDTH, protocol }),
        ]);
      },
      (results, { x, y }) => expectSame(String(results), String([x <= y, x <= y])),
    );
  return {
    multiply: giving(
      run((evaluator, { a, b }) => evaluator.multiply([a], [b])),
      ({ x, y }) => x * y,
    ),
    'protocol 1': comparingPrivately(1),
    'protocol 3': comparingPrivately(3),
    'protocol 4': giving(
      run((evaluator, { a, b }) =>
        evaluator.compare([a], '<=', [b], { ...UNCHECKED, protocol: 4 }),
      ),
      isAtMost,
    ),
  };
}

/** As in the paper, bits are compared under a DGK key of the same size. */
export async function protocols({ name, bits }: Subject): Promise<Figures> {
  const { secretKey } = await dgk.generateKeys(modular(sizeOf(bits)));
  return race(
    await (name === 'DGK' ? underDgk(secretKey) : underPaillier(sizeOf(bits), secretKey)),
  );
}
