// What is timed. Each subject makes one synchronous call, with an extreme secret or a random one.
import { randomBytes } from 'node:crypto';
import * as bgn from 'blindsum/bgn';
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { loadRings } from '../../dist/bignum/module.js';
import { Natural } from '../../dist/bignum/natural.js';
import { Ring } from '../../dist/bignum/ring.js';
import { Workspace } from '../../dist/bignum/workspace.js';
import { ignored } from '../../dist/runtime/engine.js';

export interface Subject {
  name: string;
  /** Its last job is the one that is timed. */
  call(isFixed: boolean): unknown;
  /** A control, which the check must catch. A planted leak is in the job's first input. */
  leak?: 'planted' | 'known';
}

const random = (bytes: number): bigint => BigInt(`0x${randomBytes(bytes).toString('hex')}`);
const signed = (bytes: number): bigint => BigInt.asIntN(8 * bytes, random(bytes));

/** The scalar 1, in the group's encoding. */
function one({ length }: Uint8Array, isLittleEndian = false): Uint8Array {
  return Uint8Array.from({ length }, (_, i) => Number(i === (isLittleEndian ? 0 : length - 1)));
}

async function inGroup(group: 'secp256k1' | 'ristretto255' | 'ffdhe2048'): Promise<Subject[]> {
  const { publicKey, secretKey } = await elgamal.generateKeys({ group, modular: true });
  const [c] = (await publicKey.encryptMany([5])) as [Uint8Array];
  const scalar = one(secretKey.components().scalar, group === 'ristretto255');
  const unmask = async (isFixed: boolean): Promise<unknown> => {
    const key = isFixed
      ? await elgamal.importSecretKey({ group, scalar })
      : (await elgamal.generateKeys({ group })).secretKey;
    return key.unmask(key.publicKey.fromRaw(publicKey.toRaw(c)));
  };
  const subjects: Subject[] = [
    { name: `${group} encrypt`, call: (isFixed) => publicKey.encrypt(isFixed ? 0n : signed(8)) },
    { name: `${group} unmask`, call: unmask },
  ];
  if (group !== 'secp256k1') return subjects;
  return [
    { name: 'control: work for each set bit of the key', call: unmask, leak: 'planted' },
    {
      name: 'control: a plaintext past 2^64',
      call: (isFixed) => publicKey.encrypt(isFixed ? 0n : signed(16)),
      leak: 'known',
    },
    ...subjects,
    { name: `${group} scale`, call: (isFixed) => publicKey.scale(c, isFixed ? 0n : signed(8)) },
  ];
}

async function withPairing(): Promise<Subject[]> {
  const { publicKey } = await bgn.generateKeys();
  const [c] = (await publicKey.encryptMany([5])) as [Uint8Array];
  const product = publicKey.lift(c);
  return [
    { name: 'BGN encrypt', call: (isFixed) => publicKey.encrypt(isFixed ? 0n : signed(8)) },
    {
      name: 'BGN scale a product',
      call: (isFixed) => publicKey.scale(product, isFixed ? 0n : signed(8)),
    },
  ];
}

/** Small numbers, for more samples. The code is the same at every size. */
async function inRings(): Promise<Subject[]> {
  const { publicKey } = await paillier.generateKeys({ bits: 512, insecure: true });
  await publicKey.encryptMany([0]);
  const { engine } = await loadRings();
  const workspace = new Workspace(engine);
  const secret = (isFixed: boolean): Natural =>
    Natural.of(workspace, (1n << 511n) | (isFixed ? 0n : random(63)) | 1n);
  // A decryption is this, after a test of the public ciphertext that would drown it.
  const power = (isFixed: boolean): void => {
    const ring = new Ring(secret(isFixed));
    const { recorder } = ring.of(secret(isFixed).deferred()).power(secret(isFixed)).value().cell;
    engine.call({
      operation: 'evaluate',
      inputs: [recorder?.compile().bytes],
      output: 0,
      read: ignored,
    });
  };
  return [
    { name: 'Paillier encrypt', call: (isFixed) => publicKey.encrypt(isFixed ? 0n : signed(60)) },
    { name: 'power: secret modulus, base and exponent', call: power },
  ];
}

export async function subjects(): Promise<Subject[]> {
  return [
    ...(await inGroup('secp256k1')),
    ...(await inGroup('ristretto255')),
    ...(await inGroup('ffdhe2048')),
    ...(await withPairing()),
    ...(await inRings()),
  ];
}
