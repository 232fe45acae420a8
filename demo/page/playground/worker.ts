// Runs the schemes. A single call can hold a thread for seconds, so none of them runs on the page's.
import { type AnyPublicKey, type AnySecretKey, capabilities, recommend, schemes } from 'blindsum';
import type { BgnPublicKey } from 'blindsum/bgn';
import { DlogTable } from 'blindsum/dlog';
import { plainly } from '../shared/failure.js';
import { checkFit, orSay, readable } from './refusals.js';
import type { Figures, Reply, Setting, Task, Tasks, Trial, Values } from './tasks.js';

const ROUNDS = 5;
const ROUND_MS = 40;
const SAMPLES = [1234n, 77n, 2001n, 640n, 1n, 1500n, 333n, 912n];
/** A count that is not a multiple of twice the samples, whose XOR would be zero. */
const BATCH = 100;

const IN_THE_CLEAR: Record<AnyPublicKey['operation'], (a: bigint, b: bigint) => bigint> = {
  add: (a, b) => a + b,
  xor: (a, b) => a ^ b,
  multiply: (a, b) => a * b,
};

const RESULT_NAMES = { add: 'sum', xor: 'XOR', multiply: 'product' };

const reply = (message: Reply): void => postMessage(message);

async function makeKey({ scheme, options }: Setting): Promise<AnySecretKey> {
  reply({ step: 'making a key' });
  const listed = schemes.find(({ name }) => name === scheme);
  if (!listed) throw new Error(`There is no scheme ${scheme}.`);
  const { generateKeys } = await listed.load();
  const noSuchKey = `This variant of ${scheme} has no key at that security. Choose a lower level.`;
  return (await orSay('INVALID_ARGUMENT', noSuchKey, () => generateKeys(options))).secretKey;
}

async function timed<T>(work: () => T | Promise<T>): Promise<[result: T, ms: number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

/** The key and table of the last trial, for the next one with the same setting. */
let kept: { id: string; secretKey: AnySecretKey; table: DlogTable | undefined } | undefined;

async function equip(setting: Setting): Promise<NonNullable<typeof kept>> {
  const id = JSON.stringify(setting);
  if (kept?.id === id) return kept;
  kept?.secretKey.dispose();
  kept?.table?.dispose();
  kept = undefined;
  const secretKey = await makeKey(setting);
  if (setting.table) reply({ step: 'building the table' });
  kept = { id, secretKey, table: setting.table && (await DlogTable.create(setting.table)) };
  return kept;
}

function inTheClear({ operation }: AnyPublicKey, { values, factors }: Values): [string, bigint] {
  if (factors.length === 0)
    return [RESULT_NAMES[operation], values.reduce(IN_THE_CLEAR[operation])];
  const products = values.map((value, at) => value * (factors[at] as bigint));
  return ['sum of products', products.reduce(IN_THE_CLEAR.add)];
}

async function trial({ values, factors, ...setting }: Tasks['trial']['input']): Promise<Trial> {
  const { secretKey, table } = await equip(setting);
  const { publicKey } = secretKey;
  const [name, expected] = inTheClear(publicKey, { values, factors });
  const plaintexts = [...values, ...factors];
  checkFit(plaintexts, publicKey);
  reply({ step: 'encrypting' });
  const [ciphertexts, encryptMs] = await timed(() => publicKey.encryptMany(plaintexts));
  const [left, right] = [ciphertexts.slice(0, values.length), ciphertexts.slice(values.length)];
  const combined =
    right.length > 0
      ? await (publicKey as BgnPublicKey).innerProduct(left, right)
      : await publicKey.combine(left);
  reply({ step: 'decrypting' });
  const needsLift = table?.group === 'bls12-381-gt' && right.length === 0;
  const sealed = needsLift ? (publicKey as BgnPublicKey).lift(combined) : combined;
  const tooLarge = `The ${name} is ${readable(expected)}, which is more than this key can decrypt. Try smaller numbers, or ask “Which scheme?” for one that holds it.`;
  const [decrypted, decryptMs] = await timed(() =>
    orSay('OUT_OF_RANGE', tooLarge, () => secretKey.decrypt(sealed, { table })),
  );
  const { fingerprint } = publicKey;
  return { name, fingerprint, ciphertexts, combined, decrypted, expected, encryptMs, decryptMs };
}

/** The mean time of a call. Browsers' clocks are too coarse for a single one. */
async function meanMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  let calls = 0;
  do {
    await work();
    calls++;
  } while (performance.now() - start < ROUND_MS);
  return (performance.now() - start) / calls;
}

/** The best of a few rounds: the first ones warm the engine up, and other programs slow some. */
async function bestMs(work: () => unknown): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) best = Math.min(best, await meanMs(work));
  return best;
}

async function figuresOf(secretKey: AnySecretKey): Promise<Omit<Figures, 'keyMs'>> {
  const { publicKey } = secretKey;
  const ciphertexts = await publicKey.encryptMany(SAMPLES);
  const repeated = <T>(items: T[]): T[] =>
    Array.from({ length: BATCH }, (_, i) => items[i % items.length] as T);
  const check = async (ciphertext: Uint8Array, value: bigint): Promise<void> => {
    if ((await secretKey.decrypt(ciphertext)) !== value) throw new Error('A result was wrong.');
  };
  const [value, batch] = [SAMPLES[0] as bigint, repeated(ciphertexts)];
  let [fresh, combined] = ciphertexts as [Uint8Array, Uint8Array];
  const encryptMs = await bestMs(() => {
    fresh = publicKey.encrypt(value);
  });
  const batchMs = await bestMs(async () => {
    combined = await publicKey.combine(batch);
  });
  await check(combined, repeated(SAMPLES).reduce(IN_THE_CLEAR[publicKey.operation]));
  return {
    encryptMs,
    combineMs: batchMs / BATCH,
    decryptMs: await bestMs(() => check(fresh, value)),
    ciphertextBytes: publicKey.compress(fresh).length,
    publicKeyBytes: publicKey.toBytes().length,
  };
}

async function measure(setting: Setting): Promise<Figures> {
  const [secretKey, keyMs] = await timed(() => makeKey(setting));
  reply({ step: 'timing' });
  return { keyMs, ...(await figuresOf(secretKey).finally(() => secretKey.dispose())) };
}

async function perform(task: Task): Promise<unknown> {
  if (task.name === 'schemes') return schemes.map(({ name }) => name);
  if (task.name === 'recommend') return recommend(task.input);
  if (task.name === 'trial') return trial(task.input);
  return task.name === 'measure' ? measure(task.input) : capabilities();
}

addEventListener('message', ({ data }: MessageEvent<Task>) =>
  perform(data).then(
    (output) => reply({ output }),
    (error) => reply({ failure: plainly(error) }),
  ),
);
