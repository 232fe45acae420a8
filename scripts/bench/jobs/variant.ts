// Every operation of one variant. They take from microseconds to seconds, so each is first timed
// roughly, and then given as many calls and samples as suit it.
import { type AnySecretKey, importSecretKey, schemes } from 'blindsum';
import type { Operation } from '../selection.js';
import { type Entrant, expectSame, type Figures, median, race, sized } from '../timing.js';
import type { Variant } from '../variants.js';
import { type Trial, trialsOf } from './operations.js';

export interface Subject extends Variant {
  operations: Operation[];
  /** To use in place of a new one. */
  storedKey?: string;
}

const WARM_UP_MS = sized(40, 0);
/** A hundred ticks of an isolated page's clock. */
const SAMPLE_MS = 0.5;
const SAMPLING_MS = 40;
const BATCH_MS = sized(20, 0);
const KEYS_MS = sized(1500, 0);

const within = (value: number, min: number, max: number): number =>
  Math.min(max, Math.max(min, Math.ceil(value)));

/** Awaits only what is async, so that a short call does not pay for a turn of the microtasks. */
async function callOften(call: () => unknown, calls: number): Promise<unknown> {
  let result: unknown;
  for (let made = 0; made < calls; made++) {
    result = call();
    if (result instanceof Promise) result = await result;
  }
  return result;
}

/** Warms a call up, and gives its mean time meanwhile. */
async function roughTime(call: () => unknown): Promise<number> {
  const start = performance.now();
  let calls = 0;
  for (; calls === 0 || performance.now() - start < WARM_UP_MS; calls++) await call();
  return (performance.now() - start) / calls;
}

async function entrantOf({ call, check, items }: Trial): Promise<Entrant> {
  const ms = await roughTime(call);
  const calls = within(SAMPLE_MS / ms, 1, 1000);
  return {
    samples: within(SAMPLING_MS / (calls * ms), 3, 42),
    items: calls * items,
    warmUpMs: 0,
    work: () => callOften(call, calls),
    // A check is a decryption, which for some schemes costs far more than all samples.
    check: (result, sample) => sample === 0 && check(result),
  };
}

/** The last of the keys goes on to the other operations. */
async function makeKeys({
  scheme,
  options,
  operations,
}: Subject): Promise<[AnySecretKey, Figures]> {
  const module = await schemes.find(({ name }) => name === scheme)?.load();
  if (!module) throw new Error(`There is no scheme ${scheme}.`);
  const end = performance.now() + (operations.includes('generateKeys') ? KEYS_MS : 0);
  const samples: number[] = [];
  for (;;) {
    const start = performance.now();
    const { publicKey, secretKey } = await module.generateKeys(options);
    samples.push(performance.now() - start);
    if (samples.length < 9 && performance.now() < end) {
      secretKey.dispose();
      continue;
    }
    expectSame(await secretKey.decrypt(publicKey.encrypt(7)), 7n);
    return [secretKey, { generateKeys: median(samples) }];
  }
}

function sizesOf(secretKey: AnySecretKey): Figures {
  const key = secretKey.publicKey;
  return {
    ciphertextBytes: key.ciphertextBytes,
    compressedBytes: key.compress(key.encrypt(1)).length,
    publicKeyBytes: key.toBytes().length,
    secretKeyBytes: secretKey.toBytes().length,
  };
}

export async function everyOperation(json: string): Promise<Figures> {
  const subject: Subject = JSON.parse(json);
  const [secretKey, keyFigures] = subject.storedKey
    ? [await importSecretKey<AnySecretKey>(subject.storedKey), {}]
    : await makeKeys(subject);
  // A first batch builds the key's tables, which single calls then use too.
  await secretKey.publicKey.encryptMany([1, 2]);
  const batchFor = async (call: () => unknown): Promise<number> =>
    within(BATCH_MS / (await roughTime(call)), 2, 256);
  const trials = trialsOf(secretKey, batchFor);
  const entrants: Record<string, Entrant> = {};
  for (const operation of subject.operations) {
    const trial = await trials[operation]?.();
    if (trial) entrants[operation] = await entrantOf(trial);
  }
  return { ...keyFigures, ...(await race(entrants)), ...sizesOf(secretKey) };
}
