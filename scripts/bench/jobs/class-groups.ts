// Forms and CL-HSM, under the tests' stored keys.
import * as cl from 'blindsum/cl';
import { ClassGroup } from 'blindsum/classgroup';
import * as paillier from 'blindsum/paillier';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import { asPeerKey, peerDecrypt } from '../peers/paillier-bigint.js';
import { hasPari, startPari } from '../peers/pari.js';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
} from '../timing.js';
import { storedKey } from '../variants.js';

const SAMPLES = 21;
const plaintexts = (count: number): bigint[] => repeat(count).map(() => randomBits(254));

function encryptAndDecrypt(
  encrypt: (m: bigint) => Uint8Array,
  decrypt: (c: Uint8Array) => Promise<bigint>,
  samples = SAMPLES,
): [Entrant, Entrant] {
  const pairs = plaintexts(samples).map((m) => ({ m, c: encrypt(m) }));
  return [
    checked(plaintexts(samples), encrypt, async (c, m) => expectSame(await decrypt(c), m)),
    checked(
      pairs,
      ({ c }) => decrypt(c),
      (result, { m }) => expectSame(result, m),
    ),
  ];
}

async function basics(
  label: string,
  samples?: number,
): Promise<Record<'encrypt' | 'decrypt', Entrant>> {
  const key = await cl.importSecretKey(storedKey(label));
  const [encrypt, decrypt] = encryptAndDecrypt(
    (m) => key.publicKey.encrypt(m),
    (c) => key.decrypt(c),
    samples,
  );
  return { encrypt, decrypt };
}

export async function besidePeers(): Promise<Figures> {
  const { publicKey } = await cl.importSecretKey(storedKey('cl.128'));
  const group = await ClassGroup.create(publicKey.parameters.discriminant);
  const { g } = publicKey.components();
  const exponents = repeat(SAMPLES).map(() => randomBits(999) + 2n ** 999n);
  const pari = hasPari() ? await startPari(g) : undefined;
  const peer = await asPeerKey(await paillier.importSecretKey(storedKey('paillier-classic.128')));

  const { ciphertext, opening } = await encryptWithOpening(publicKey, 42);
  const statement = { type: 'plaintext', publicKey, ciphertext, context: null } as const;
  const proof = await prove(statement, opening);
  const figures = await race({
    power: entrant(exponents, (e) => group.power(g, e)),
    ...(pari && {
      pari: checked(exponents, pari.power, ({ a, b }, e) => {
        const ours = group.power(g, e);
        expectSame(String([ours.a, ours.b]), String([a, b]));
      }),
    }),
    ...(await basics('cl.128')),
    peerEncrypt: entrant(plaintexts(11), (m) => peer.publicKey.encrypt(m)),
    peerDecrypt: peerDecrypt(peer),
    prove: checked(
      repeat(SAMPLES),
      () => prove(statement, opening),
      (made) => verify(statement, made),
    ),
    verify: entrant(repeat(SAMPLES), () => verify(statement, proof)),
  }).finally(() => pari?.close());

  const compact = (await cl.importSecretKey(storedKey('cl-compact.128'))).publicKey;
  const [bits, compactBits] = [publicKey, compact].map(
    (key) => 8 * key.toRaw(key.encrypt(1)).length,
  );
  return { ...figures, bits: bits as number, compactBits: compactBits as number };
}

/** A bare modulus encrypts in the classic way, and its primes decrypt. */
export async function besidePaillier(): Promise<Figures> {
  const secretKey = await paillier.importSecretKey(storedKey('paillier.192'));
  const classic = await paillier.importPublicKey({ n: secretKey.components().n });
  const [paillierEncrypt, paillierDecrypt] = encryptAndDecrypt(
    (m) => classic.encrypt(m),
    (c) => secretKey.decrypt(c),
    7,
  );
  return race({ ...(await basics('cl.192', 7)), paillierEncrypt, paillierDecrypt });
}

/** One encryption by the async call, whose halves may go to two threads. */
export async function oneEncryption(): Promise<Figures> {
  const key = await cl.importSecretKey(storedKey('cl.128'));
  return race({
    encrypt: checked(
      plaintexts(2 * SAMPLES),
      (m) => key.publicKey.encryptMany([m]),
      async (list, m) => expectSame(String(await key.decryptMany(list)), String(m)),
    ),
  });
}
