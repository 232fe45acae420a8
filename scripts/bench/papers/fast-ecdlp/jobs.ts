// Searches of the paper's sizes. Its range of l bits is ours of `bits: l - 1`, and its table for
// l1 has 2^(l1 - 1) entries. Tables are built on all threads.
import { configure, type SecretKey } from 'blindsum';
import * as bgn from 'blindsum/bgn';
import * as dgk from 'blindsum/dgk';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  sized,
} from '../../timing.js';
import { classicPaillier, openStored } from '../keys.js';
import { signedValues } from '../round-trip.js';
import { type SCHEMES, SCHEMES_SEARCH } from './data.js';
import { plainBsgs } from './plain-bsgs.js';
import { DGK_BITS, type Range, type Search, tableBytes } from './sizes.js';

const SAMPLES = 41;
const QUICK = { l1: 14, steps: 12 };

/**
 * A search's time follows the distance from its start. So values within 2% of half the way take
 * the median time of uniform ones, and a few samples do where each takes seconds.
 */
function halfway(bits: number, count: number): bigint[] {
  const spread = bits - 6;
  return repeat(count).map(
    () => 2n ** BigInt(bits - 1) + BigInt.asIntN(spread, randomBits(spread)),
  );
}

const samplesFor = (giantStepBits: number): number =>
  giantStepBits <= 16 ? 101 : giantStepBits <= 21 ? 11 : 3;

/** A quick run takes a small table and few giant steps. */
function shrunk({ l, l1 }: Range): Range {
  return sized({ l, l1 }, { l: QUICK.l1 + Math.min(l - l1, QUICK.steps), l1: QUICK.l1 });
}

async function tableOf(
  range: Range,
  group: 'secp256k1' | 'bls12-381-g1' = 'secp256k1',
): Promise<DlogTable> {
  const { l, l1 } = shrunk(range);
  const table = await DlogTable.create({ group, bits: l - 1, maxBytes: tableBytes(l1) });
  expectSame(Math.floor(Math.log2(table.entries)), l1 - 1);
  return table;
}

function searching(secretKey: SecretKey, table: DlogTable, search: Search): Entrant {
  const { l, l1 } = shrunk(search);
  const pairs = halfway(l - 1, samplesFor(l - l1))
    .map((size) => (randomBits(1) ? size : -size))
    .map((m) => ({ m, c: secretKey.publicKey.encrypt(m) }));
  return checked(
    pairs,
    ({ c }) => {
      configure({ threads: search.threads });
      return secretKey.decrypt(c, { table });
    },
    (result, { m }) => expectSame(result, m),
  );
}

/** Searches that share an l1, and so a table. Each figure is named by its place in the list. */
export async function searches(list: [Search, ...Search[]]): Promise<Figures> {
  const { secretKey } = await elgamal.generateKeys();
  const table = await tableOf({ l: Math.max(...list.map(({ l }) => l)), l1: list[0].l1 });
  const entrants = list.map((search, place) => [place, searching(secretKey, table, search)]);
  return race(Object.fromEntries(entrants));
}

/** Both methods with 2^entryBits entries, which let ours take giant steps twice as long. */
export async function besidePlainBsgs({
  ranges,
  entryBits,
}: {
  ranges: number[];
  entryBits: number;
}): Promise<Figures> {
  const { publicKey, secretKey } = await elgamal.generateKeys();
  const l1 = entryBits + 1;
  const table = await tableOf({ l: Math.max(...ranges), l1 });
  const decrypt = plainBsgs(secretKey, 2 ** sized(entryBits, QUICK.l1));
  const entrants = ranges.flatMap((l) => {
    const pairs = halfway(shrunk({ l, l1 }).l, l - entryBits > 12 ? 5 : SAMPLES).map((m) => ({
      m,
      c: publicKey.encrypt(m),
    }));
    const plain = checked(
      pairs,
      ({ c }) => decrypt(c, l),
      (result, { m }) => expectSame(result, m),
    );
    return [
      [`plain ${l}`, plain],
      [`ours ${l}`, searching(secretKey, table, { l, l1, threads: 1 })],
    ];
  });
  return race(Object.fromEntries(entrants));
}

type SchemeName = keyof typeof SCHEMES;

const KEYS: Record<SchemeName, () => Promise<SecretKey>> = {
  'Exp-ElGamal': async () => (await elgamal.generateKeys()).secretKey,
  OU: () => openStored('okamoto-uchiyama.128'),
  Paillier: () => classicPaillier(128),
  BGN: async () => (await bgn.generateKeys()).secretKey,
  DGK: async () => (await dgk.generateKeys({ messageBits: DGK_BITS, modular: true })).secretKey,
  JL: () => openStored('joye-libert.128'),
  'Twisted-ElGamal': () => openStored('twisted-elgamal.128'),
  'Opt-Paillier': () => openStored('paillier-subgroup.128'),
};

/** A row of Table II. */
export async function operations(name: SchemeName): Promise<Figures> {
  const secretKey = await KEYS[name]();
  const { publicKey } = secretKey;
  const group = name === 'BGN' ? 'bls12-381-g1' : 'secp256k1';
  const table = secretKey.usesTable ? await tableOf(SCHEMES_SEARCH, group) : undefined;
  configure({ threads: 1 });

  const one = publicKey.encrypt(1);
  const holds = (c: Uint8Array, m: bigint): void =>
    expectSame(secretKey.isZero(publicKey.subtract(c, publicKey.scale(one, m))), true);
  const values = signedValues(name === 'DGK' ? DGK_BITS : SCHEMES_SEARCH.l, SAMPLES);
  const ciphertexts = await publicKey.encryptMany(values);
  const cases = values.map((m, i) => ({
    m,
    c: ciphertexts[i] as Uint8Array,
    k: values.at(i - 1) as bigint,
    d: ciphertexts.at(i - 1) as Uint8Array,
  }));
  const figures = await race({
    encrypt: checked(values, (m) => publicKey.encrypt(m), holds),
    decrypt: table
      ? searching(secretKey, table, { ...SCHEMES_SEARCH, threads: 1 })
      : checked(
          cases,
          ({ c }) => secretKey.decrypt(c),
          (result, { m }) => expectSame(result, m),
        ),
    add: checked(
      cases,
      ({ c, d }) => publicKey.add(c, d),
      (sum, { m, k }) => holds(sum, m + k),
    ),
    scale: checked(
      cases,
      ({ c, k }) => publicKey.scale(c, k),
      (product, { m, k }) => holds(product, m * k),
    ),
  });

  // The warm-up would drain any pool, so the first check fills it. The median drops that sample.
  const pooled = await race({
    precomputed: checked(
      values,
      (m) => publicKey.encrypt(m),
      async (c, m) => {
        holds(c, m);
        if (publicKey.precomputed === 0) await publicKey.precompute(SAMPLES);
      },
    ),
  });
  return { ...figures, ...pooled, bits: 8 * publicKey.toRaw(publicKey.encrypt(1)).length };
}
