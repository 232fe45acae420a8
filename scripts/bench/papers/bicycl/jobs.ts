// Forms beside PARI/GP, and the cells of Table 3.
import { generatePrimeSync } from 'node:crypto';
import { configure, type SecretKey } from 'blindsum';
import * as camenischShoup from 'blindsum/camenisch-shoup';
import * as cl from 'blindsum/cl';
import { ClassGroup, type Form } from 'blindsum/classgroup';
import * as paillier from 'blindsum/paillier';
import { hasPari, startPari } from '../../peers/pari.js';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  withoutWarmUp,
} from '../../timing.js';
import { cachedKey, classicPaillier, compositeParameters, type Security } from '../keys.js';
import { cipherOf, expectWorking, roundTrip, signedValues } from '../round-trip.js';
import type { SchemeName } from './data.js';

const SQUARINGS = 1000;
const COMPOSITIONS = 200;
const SAMPLES = { 112: 21, 128: 21, 192: 5, 256: 3 };
/** Beyond this, a search for primes takes too long to repeat. */
const MOST_SEARCHED = 128;
const SEARCHES = 5;

const expectForm = (actual: Form, expected: Form): void =>
  expectSame(String([actual.a, actual.b]), String([expected.a, expected.b]));

/** Per operation, for a random discriminant of this length. PARI's figures need `gp`. */
export async function forms(bits: number): Promise<Figures> {
  // A discriminant that is 1 modulo 8 has a form over 2, whose high powers are of full size.
  const group = await ClassGroup.create(-(randomBits(bits) | (1n << BigInt(bits - 1)) | 7n));
  const x = group.power(group.primeForm(2), randomBits(bits));
  const exponent = 1n << BigInt(SQUARINGS);
  const repeated = (count: number, step: (y: Form) => Form): Form => repeat(count).reduce(step, x);
  const squared = repeated(SQUARINGS, (y) => group.square(y));
  const composed = group.power(x, COMPOSITIONS + 1);
  const giving = (expected: Form, items: number, work: () => Form | Promise<Form>): Entrant =>
    checked(repeat(7), work, (result) => expectForm(result, expected), items);

  const pari = hasPari() ? await startPari(x) : undefined;
  return race({
    square: giving(squared, SQUARINGS, () => group.power(x, exponent)),
    compose: giving(composed, COMPOSITIONS, () =>
      repeated(COMPOSITIONS, (y) => group.compose(y, x)),
    ),
    ...(pari && {
      'pari square': giving(squared, SQUARINGS, () => pari.power(exponent)),
      'pari compose': giving(composed, COMPOSITIONS, () => pari.composeInTurn(COMPOSITIONS)),
    }),
  }).finally(() => pari?.close());
}

/** A key, and how to make more: `setup` gives one on new parameters, `keygen` on the same. */
interface Maker {
  secretKey: SecretKey;
  setup?: (() => Promise<() => Promise<SecretKey>>) | undefined;
  keygen?: (() => Promise<SecretKey>) | undefined;
}

async function classGroupMaker(
  name: SchemeName,
  options: cl.ParameterOptions & { security: Security },
): Promise<Maker> {
  const secretKey = await cl.importSecretKey(
    await cachedKey(['bicycl', name, options.security], () => cl.generateKeys(options)),
  );
  const keygenOn = (parameters: cl.ClParameters) => async () =>
    (await cl.generateKeys({ parameters })).secretKey;
  const setup = async () => keygenOn(await cl.generateParameters(options));
  return {
    secretKey,
    setup: options.security <= MOST_SEARCHED ? setup : undefined,
    keygen: keygenOn(secretKey.publicKey.parameters),
  };
}

const MAKERS: Record<SchemeName, (security: Security) => Promise<Maker>> = {
  'CL-HSM-q': (security) =>
    classGroupMaker('CL-HSM-q', { security, q: generatePrimeSync(2 * security, { bigint: true }) }),
  'CL-HSM-2k': (security) => classGroupMaker('CL-HSM-2k', { security, variant: 'hsm-2k', k: 64 }),
  async Paillier(security) {
    const keygen = async () =>
      (await paillier.generateKeys({ security, variant: 'classic' })).secretKey;
    return {
      secretKey: await classicPaillier(security),
      keygen: security <= MOST_SEARCHED ? keygen : undefined,
    };
  },
  async 'Camenisch-Shoup'(security) {
    const parameters = await compositeParameters(security);
    const keygen = async () => (await camenischShoup.generateKeys({ parameters })).secretKey;
    return { secretKey: await keygen(), keygen };
  },
};

/** A column of Table 3 at one level.  */
export async function scheme({
  name,
  security,
  threads,
}: {
  name: SchemeName;
  security: Security;
  threads: number;
}): Promise<Figures> {
  const { secretKey, setup, keygen } = await MAKERS[name](security);
  const { publicKey } = secretKey;
  const { decrypt } = await cipherOf(secretKey);
  configure({ threads: 1 });
  const searches = repeat(security <= MOST_SEARCHED ? SEARCHES : 1);
  const making = await race({
    ...(setup && {
      setup: withoutWarmUp(checked(searches, setup, async (make) => expectWorking(await make()))),
    }),
    ...(keygen && { keygen: withoutWarmUp(checked(searches, keygen, expectWorking)) }),
  });

  // As in the paper, an encryption may have two threads, and both directions pay for compression.
  const plaintexts = signedValues(
    publicKey.plaintextRange.max.toString(2).length,
    SAMPLES[security],
  );
  const encrypt = async (m: bigint): Promise<Uint8Array> => {
    configure({ threads });
    const [c] = (await publicKey.encryptMany([m])) as [Uint8Array];
    configure({ threads: 1 });
    return publicKey.scheme === 'cl' ? publicKey.compress(c) : c;
  };
  const figures = await roundTrip({ encrypt, decrypt }, plaintexts);
  return {
    ...making,
    ...figures,
    bits: 8 * publicKey.toRaw(publicKey.encrypt(1)).length,
  };
}
