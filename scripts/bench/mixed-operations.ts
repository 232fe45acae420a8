// The work of a long-lived process: every scheme, keys that come and go, and many failures.
import {
  type AnyPublicKey,
  BlindsumError,
  type ErrorCode,
  importPublicKey,
  importSecretKey,
  type SchemeModule,
  schemes,
} from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import { compareAsEvaluator, compareAsKeyHolder, memoryChannels } from 'blindsum/protocols';
import { BallotBox, memoryLog } from 'blindsum/voting';
import { ballotOf, openElection } from './election.js';
import { expectSame, repeat } from './timing.js';

const WEAK = { insecure: true };
/** Small keys take the same paths as large ones, in far less time. */
const KEY_OPTIONS: Record<string, object[]> = {
  elgamal: [{}, { group: 'ristretto255' }, { group: 'ffdhe2048' }],
  'twisted-elgamal': [{}],
  bgn: [{}],
  'camenisch-shoup': [{ bits: 384, ...WEAK }],
  bcp: [{ bits: 384, ...WEAK }],
  cl: [{ bits: 128, q: 65_537, ...WEAK }],
  'elgamal-multiplicative': [{ security: 112 }],
};

/** Calls of the library. A batch counts as one. */
export const counts = { operations: 0, failures: 0, keys: 0 };

function counted<T>(result: T): T {
  counts.operations++;
  return result;
}

async function refused(code: ErrorCode, call: () => unknown): Promise<void> {
  let found: unknown = 'no failure';
  try {
    await counted(call)();
  } catch (error) {
    found = error instanceof BlindsumError ? error.code : error;
  }
  expectSame(found, code);
  counts.failures++;
}

/** One key, from its making to its end. Every other one is left to the garbage collector. */
async function lifeOfKey(scheme: SchemeModule, options: object, round: number): Promise<void> {
  const made = await counted(scheme.generateKeys(options));
  counts.keys++;
  const key = await counted(importPublicKey<AnyPublicKey>(made.publicKey.toBytes(), WEAK));
  const [a, b] = [counted(key.encrypt(6)), counted(key.encrypt(3))];
  const damaged = a.slice().fill(255, 15);
  const foreign = a.with(6, (a[6] as number) ^ 1);
  for (const _ of repeat(25)) {
    counted(key.validate(await counted(key.combine([a, b]))));
    counted(key.fromRaw(counted(key.toRaw(a))));
    await refused('INVALID_CIPHERTEXT', () => key.combine([a, b, damaged]));
    await refused('KEY_MISMATCH', () => key.validate(foreign));
  }
  const total = await counted(key.combine(await counted(key.encryptMany([6, 3]))));
  const plaintext = await counted(made.secretKey.decrypt(counted(key.rerandomize(total))));
  expectSame(plaintext, { add: 9n, xor: 5n, multiply: 18n }[key.operation]);
  await refused('INVALID_CIPHERTEXT', () => made.secretKey.decryptMany([damaged]));
  await refused('INVALID_KEY', () => importSecretKey(made.secretKey.toBytes().slice(0, -1), WEAK));
  if (round % 2) return;
  counted(made.secretKey.dispose());
  await refused('DISPOSED', () => made.secretKey.decrypt(a));
}

const { publicKey, secretKey } = await generateKeys();
const parties = await openElection(3);

async function arithmetic(): Promise<void> {
  await counted(publicKey.precompute(20));
  for (const m of repeat(180)) {
    let total = counted(publicKey.encrypt(m));
    for (const _ of repeat(20))
      total = counted(publicKey.subtract(counted(publicKey.add(total, total)), total));
    total = counted(publicKey.addPlain(counted(publicKey.scale(total, -3)), 1));
    const plaintext = await counted(secretKey.decrypt(counted(publicKey.compress(total))));
    expectSame(plaintext, BigInt(1 - 3 * m));
  }
  const stop = new AbortController();
  const watch = { signal: stop.signal, onProgress: () => stop.abort() };
  // Two pages, since one may end with no word of progress before the last.
  await refused('ABORTED', () => publicKey.encryptMany(repeat(4200), watch));
}

async function tables(): Promise<void> {
  const table = await counted(DlogTable.create({ bits: 20 }));
  expectSame(await counted(secretKey.decrypt(counted(publicKey.encrypt(-5)), { table })), -5n);
  await refused('OUT_OF_RANGE', () => secretKey.decrypt(publicKey.encrypt(2 ** 21), { table }));
  await refused('INVALID_TABLE', () => DlogTable.fromBytes(table.toBytes().fill(1, 64)));
  counted(table.dispose());
}

async function protocols(): Promise<void> {
  const { ciphertext, opening } = await counted(encryptWithOpening(publicKey, 7));
  const claim = { type: 'range', publicKey, ciphertext, min: 0, max: 15, context: 'a' } as const;
  const proof = await counted(prove(claim, opening));
  await counted(verify(claim, proof));
  await refused('INVALID_PROOF', () => verify({ ...claim, context: 'b' }, proof));
  await refused('OUT_OF_RANGE', () => prove({ ...claim, max: 3 }, opening));
  counted(opening.dispose());

  const box = await counted(BallotBox.open(parties.election, memoryLog()));
  const ballot = await counted(ballotOf(parties, 0));
  await counted(box.cast(ballot));
  await refused('INVALID_BALLOT', () => box.cast(ballot.subarray(1)));

  const [left, right] = memoryChannels();
  const results = await Promise.all([
    counted(compareAsEvaluator(left, publicKey, [3], { bits: 8 })),
    counted(compareAsKeyHolder(right, secretKey, [200], { bits: 8 })),
  ]);
  expectSame(String(results), 'true,true');
}

/** Each module caches 16 MiB of its latest keys' multiples, which takes up to this many keys. */
const KEYS_TO_FILL: Record<string, number> = {
  elgamal: 200,
  bgn: 40,
  cl: 130,
  'elgamal-multiplicative': 55, // for all schemes over a ring
};

/** Brings the caches to their bounds at once, as the rounds would only slowly. */
export async function fillCaches(): Promise<void> {
  for (const { name, load } of schemes) {
    for (const options of KEY_OPTIONS[name] ?? []) {
      for (const _ of repeat(KEYS_TO_FILL[name] ?? 0)) {
        const made = await counted((await load()).generateKeys(options));
        counts.keys++;
        await counted(made.publicKey.encryptMany([1, 2]));
      }
    }
  }
}

/** About 10,000 operations. */
export async function runRound(round: number): Promise<void> {
  for (const { name, load } of schemes)
    for (const options of KEY_OPTIONS[name] ?? [{ bits: 768, ...WEAK }])
      await lifeOfKey(await load(), options, round);
  await Promise.all([arithmetic(), tables(), protocols()]);
}
