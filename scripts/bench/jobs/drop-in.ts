// blindsum/paillier-bigint beside that package: the same calls, on the same key and numbers.
import * as ours from 'blindsum/paillier-bigint';
import * as theirs from 'paillier-bigint';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  sized,
  withoutWarmUp,
} from '../timing.js';

const BITS = sized(3072, 2048);
/** The search for primes takes a random time, so its median needs many keys. */
const KEYS = { ours: 63, theirs: 21 };

type Library = typeof ours | typeof theirs;
type PrivateKey = ours.PrivateKey | theirs.PrivateKey;

/** Gives a library's calls for one key, by the names that the section's rows have. */
function callsOf(library: Library, source: ours.PrivateKey, numbers: bigint[]) {
  const { lambda, mu, n, _p: p, _q: q } = source;
  const [c, d, long, r] = numbers as [bigint, bigint, bigint, bigint];
  const { PublicKey, PrivateKey } = library as typeof ours;
  const open = (...primes: (bigint | undefined)[]): PrivateKey =>
    new PrivateKey(lambda, mu, new PublicKey(n, source.publicKey.g), ...primes);
  const [key, bare] = [open(p, q), open()];
  const { publicKey } = key;
  const many = repeat(100).map((i) => (i % 2 ? c : d));
  return {
    encrypt: () => publicKey.encrypt(4_000_000_000n),
    encryptLong: () => publicKey.encrypt(long, r),
    decrypt: () => key.decrypt(c),
    decryptBare: () => bare.decrypt(c),
    openAndDecrypt: () => open(p, q).decrypt(c),
    addition: () => publicKey.addition(c, d),
    additionMany: () => publicKey.addition(...many),
    plusOne: () => publicKey.plaintextAddition(c, 1n),
    plusShort: () => publicKey.plaintextAddition(c, 4_000_000_000n),
    timesTwo: () => publicKey.multiply(c, 2),
    timesHundred: () => publicKey.multiply(c, 100),
    timesShort: () => publicKey.multiply(c, 4_000_000_000n),
    timesLong: () => publicKey.multiply(c, long),
    negate: () => publicKey.multiply(c, -1),
    ...(publicKey.g === n + 1n && { randomFactor: () => key.getRandomFactor(c) }),
  };
}

/** Every call but making keys, in the variant `'simple'` or `'standard'`. */
export async function calls(variant: string): Promise<Figures> {
  const { publicKey, privateKey } = await ours.generateRandomKeys(BITS, variant === 'simple');
  const ciphertexts = [publicKey.encrypt(1n), publicKey.encrypt(2n)];
  const numbers = [...ciphertexts, randomBits(BITS - 1), randomBits(BITS - 1)];
  const mine: Record<string, () => bigint> = callsOf(ours, privateKey, numbers);
  const entrants: Record<string, Entrant> = {};
  for (const [name, peer] of Object.entries(callsOf(theirs, privateKey, numbers))) {
    // Only a fresh encryption differs from call to call.
    const settled = (result: bigint): bigint =>
      name === 'encrypt' ? privateKey.decrypt(result) : result;
    const start = performance.now();
    const expected = settled(peer());
    const samples = repeat(performance.now() - start < 20 ? 210 : 21);
    const timed = (call: () => bigint): Entrant =>
      checked(samples, call, (result) => expectSame(settled(result), expected));
    entrants[name] = timed(mine[name] as () => bigint);
    entrants[`peer ${name}`] = timed(peer);
  }
  return race(entrants);
}

/** Making a standard key, by the call that is named. */
export function keys(name: string): Promise<Figures> {
  const timed = (library: Library, count: number): Entrant =>
    withoutWarmUp(
      checked(
        repeat(count),
        () => library[name as 'generateRandomKeys' | 'generateRandomKeysSync'](BITS),
        ({ publicKey }) => expectSame(publicKey.bitLength, BITS),
      ),
    );
  return race({ keys: timed(ours, KEYS.ours), 'peer keys': timed(theirs, KEYS.theirs) });
}
