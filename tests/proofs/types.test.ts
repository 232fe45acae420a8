// Each mistake is refused twice: here at run time, and by the types in `npm run lint`, which
// compiles this file and fails on a `@ts-expect-error` that meets no error.
import { importPublicKey, type PublicKey } from 'blindsum';
import * as bcp from 'blindsum/bcp';
import * as bgn from 'blindsum/bgn';
import * as cl from 'blindsum/cl';
import * as dgk from 'blindsum/dgk';
import * as elgamal from 'blindsum/elgamal';
import * as joyeLibert from 'blindsum/joye-libert';
import * as okamotoUchiyama from 'blindsum/okamoto-uchiyama';
import * as paillier from 'blindsum/paillier';
import {
  encryptWithOpening,
  prove,
  type SetStatement,
  type Statement,
  verify,
  verifyMany,
  type Witness,
} from 'blindsum/proofs';
import * as twisted from 'blindsum/twisted-elgamal';
import { expect, it } from 'vitest';

const SMALL = { bits: 768, insecure: true };
const context = 'a test of types';
const bit = { min: 0, max: 1 };

/** The members of a statement about an encryption of 1, and both its witnesses. */
async function sample<Key extends PublicKey, Secret>(pair: { publicKey: Key; secretKey: Secret }) {
  const { publicKey, secretKey } = pair;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
  return { about: { publicKey, ciphertext, context }, opening, secretKey };
}

const curve = await sample(await elgamal.generateKeys());
const composite = await sample(await paillier.generateKeys(SMALL));
const forms = await sample(await cl.generateKeys({ ...SMALL, bits: 128, q: 65_537 }));

const refused = (call: Promise<unknown>, message: RegExp): Promise<void> =>
  expect(call).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringMatching(message),
  });

it('takes no witness of the wrong kind', async () => {
  const { about, opening, secretKey } = curve;
  const { publicKey, ciphertext } = about;
  // @ts-expect-error
  await refused(prove({ type: 'range', ...about, ...bit }, secretKey), /must be an opening/);
  // @ts-expect-error
  await refused(prove({ type: 'secret-key', publicKey, context }, opening), /the secret key/);
  // @ts-expect-error
  await refused(prove({ type: 'decryption', ...about, plaintext: 1 }, [opening]), /the secret key/);
  const other = { otherKey: publicKey, otherCiphertext: ciphertext };
  // @ts-expect-error
  await refused(prove({ type: 'equal', ...about, ...other }, opening), /2 ciphertexts/);
});

it('takes no member that the type of statement lacks', async () => {
  // @ts-expect-error
  await refused(prove({ type: 'plaintext', ...curve.about, max: 1 }, curve.opening), /no option/);
});

it('takes no type of proof that the scheme lacks', async () => {
  const { about, opening } = composite;
  // @ts-expect-error
  await refused(prove({ type: 'range', ...about, ...bit }, opening), /no "range" proof/);
  // @ts-expect-error
  await refused(prove({ type: 'set', ...forms.about, values: [1] }, forms.opening), /no "set"/);
  const withPoint = { ...curve.about, point: curve.about.publicKey.components().point };
  // @ts-expect-error
  await refused(prove({ type: 'discrete-log', ...withPoint }, curve.opening), /no "discrete-log"/);
  const mixed = { ...curve.about, otherKey: about.publicKey, otherCiphertext: about.ciphertext };
  // @ts-expect-error
  await refused(prove({ type: 'equal', ...mixed }, [curve.opening, opening]), /ElGamal keys/);

  // A proof starts with a header of 14 bytes and its type, which is 4 for a range.
  const header = (await prove({ type: 'plaintext', ...about }, opening)).subarray(0, 14);
  const proof = Uint8Array.of(...header, 4);
  // @ts-expect-error
  await refused(verify({ type: 'range', ...about, ...bit }, proof), /no "range" proof/);
  // @ts-expect-error
  await refused(verifyMany([{ statement: { type: 'range', ...about, ...bit }, proof }]), /"range"/);
});

it('takes no key of a scheme without proofs', async () => {
  const none = /There are no proofs/;
  const { publicKey } = await dgk.generateKeys(SMALL);
  const about = { publicKey, ciphertext: publicKey.encrypt(1), context };
  // @ts-expect-error
  await refused(encryptWithOpening(publicKey, 1), none);
  // @ts-expect-error
  await refused(prove({ type: 'range', ...about, ...bit }, curve.opening), /another ciphertext/);
  // @ts-expect-error
  await refused(encryptWithOpening((await joyeLibert.generateKeys(SMALL)).publicKey, 1), none);
  // @ts-expect-error
  await refused(encryptWithOpening((await okamotoUchiyama.generateKeys(SMALL)).publicKey, 1), none);
  // @ts-expect-error
  await refused(encryptWithOpening((await bgn.generateKeys()).publicKey, 1), none);
  const pair = await bcp.generateKeys({ ...SMALL, bits: 384 });
  // @ts-expect-error
  await refused(encryptWithOpening(pair.publicKey, 1), none);
});

it('takes every right statement, also where its types are general', async () => {
  const holds = async (statement: Statement, witness: Witness): Promise<void> =>
    expect(verify(statement, await prove(statement, witness))).resolves.toBeUndefined();
  const { about, opening, secretKey } = curve;
  const imported = await importPublicKey(about.publicKey.toBytes());
  await holds({ type: 'range', ...about, publicKey: imported, ...bit }, opening);
  await holds({ type: 'plaintext', ...forms.about }, forms.opening);
  await holds({ type: 'decryption', ...composite.about, plaintext: 1 }, composite.secretKey);
  const other = await sample(await twisted.generateKeys());
  await holds({ type: 'range', ...other.about, ...bit }, other.opening);

  const set: SetStatement = { type: 'set', ...composite.about, values: [0, 1] };
  const proveSet = (witness: Witness): Promise<Uint8Array> => prove(set, witness);
  await verify(set, await proveSet(composite.opening));
  const owns = { type: 'secret-key', publicKey: imported, context } as const;
  await verify(owns, await prove(owns, secretKey));
  const sum = { ...owns, type: 'sum', ciphertexts: [about.ciphertext], ...bit } as const;
  await verify(sum, await prove(sum, [opening]));
});
