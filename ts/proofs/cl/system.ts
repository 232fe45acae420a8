// The proofs of `blindsum/proofs` for CL-HSM modulo q^k, after Castagnos, Catalano, Laguillaumie,
// Savasta and Tucker (2020).
//
//   plaintext      C = Enc(m; r) = (g^r, f^m·h^r), for an m and an r that the prover knows
//   discrete-log   the same, and Q = m·G on secp256k1
//
// The prover sends T = Enc(a; b), and R = a·G; hashes to a challenge e; and responds with
// u = a + e·m modulo q^k and v = b + e·r over the integers, where b is long enough to hide e·r. A proof
// is (e, u, v), from which the verifier works out T = Enc(u; v) − e·C and R = u·G − e·Q.
//
// It is sound if nobody can find an element of order below the challenges' bound (the low order
// assumption), or a root of g (the strong root assumption). The second needs a g that nobody chose.
import { bitLength, Natural } from '../../bignum/natural.js';
import { withWorkspace } from '../../bignum/workspace.js';
import { type Numeral, numberList } from '../../classgroup/numbers.js';
import { sameBytes } from '../../core/bytes.js';
import type { PublicKey } from '../../core/public-key.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import type { Input } from '../../runtime/job.js';
import { inPages } from '../../runtime/pages.js';
import { type ClBackend, ClPublicKey } from '../../schemes/cl/public-key.js';
import { damagedProof, falseProof, falseStatement } from '../errors.js';
import { NumberLayout } from '../number-layout.js';
import type { CheckedStatement, SchemeProofs } from '../statement.js';
import type { CheckedWitness, CiphertextSecrets, ProofSystem, UnverifiedProof } from '../system.js';
import { Transcript } from '../transcript.js';
import { challengeBitsOf, challengeOf } from './challenge.js';
import { Curve } from './curve.js';

type Type = SchemeProofs['cl'];

/** The number of proofs that are verified side by side. */
const PAGE_PROOFS = 16;

function backendOf(key: PublicKey): ClBackend {
  const backend = ClPublicKey.backendOf(key as ClPublicKey);
  if (backend.parameters.hasProofs) return backend;
  const problem =
    'Only keys of the variant hsm-qk whose parameters come from a seed have proofs, and only if q is far shorter than the discriminant.';
  throw invalid(problem, 'Make one with the defaults.');
}

/** The length of the nonce b, which hides e·r. */
const nonceBitsOf = ({ parameterSet }: ClBackend): number =>
  parameterSet.exponentBits + challengeBitsOf(parameterSet) + parameterSet.security;

/** The layout of (e, u, v). */
function layoutOf(backend: ClBackend): NumberLayout {
  const { parameterSet, modulus } = backend;
  const responseBits = [bitLength(modulus), nonceBitsOf(backend) + 1];
  return new NumberLayout([challengeBitsOf(parameterSet), ...responseBits]);
}

async function runOperation(
  backend: ClBackend,
  operation: 'encrypt_with' | 'scale' | 'subtract',
  operands: Input[],
  activity: Activity,
): Promise<Bytes> {
  const { engine, codec } = backend;
  const call = { ...backend.job(operation, operands), output: codec.slotBytes };
  return engine.run({ ...call, read: codec.fromSlot }, { activity });
}

async function encryptWith(
  backend: ClBackend,
  m: Numeral,
  r: Numeral,
  activity: Activity,
): Promise<Bytes> {
  await backend.prepare();
  return runOperation(backend, 'encrypt_with', [numberList([m]), numberList([r])], activity);
}

function challengeFor(
  backend: ClBackend,
  { type, keys, ciphertexts, context }: CheckedStatement<Type>,
  commitment: Uint8Array,
  points: Uint8Array[],
): bigint {
  const domain = { engine: backend.engine, domainFields: [keys[0].toBytes()] };
  const transcript = new Transcript(domain, `proof/cl/${type}`, [context, ...ciphertexts]);
  return challengeOf(backend.parameterSet, transcript.challenge([commitment, ...points]));
}

async function prove(
  statement: CheckedStatement<Type>,
  witness: CheckedWitness,
  activity: Activity,
): Promise<Bytes> {
  const [{ plaintext, randomness }] = witness as [CiphertextSecrets];
  const backend = backendOf(statement.keys[0]);
  const { modulus, parameterSet } = backend;
  const curve = statement.point && (await Curve.of(parameterSet, statement.point));
  return withWorkspace(async (workspace) => {
    const m = Natural.of(workspace, (plaintext + modulus) % modulus);
    if (curve && !sameBytes(await curve.multiple(m, activity), curve.point))
      throw falseStatement('The plaintext is not the logarithm of the point');
    const wide = Natural.random(workspace, bitLength(modulus) + parameterSet.security);
    const a = wide.remainderVartime(modulus);
    const b = Natural.random(workspace, nonceBitsOf(backend));
    const points = curve ? [curve.point, await curve.multiple(a, activity)] : [];
    const e = challengeFor(backend, statement, await encryptWith(backend, a, b, activity), points);
    const u = a.plus(m.times(e)).remainderVartime(modulus);
    const v = b.plus(Natural.fromBytes(workspace, randomness).times(e));
    return layoutOf(backend).write([e, u.toBigInt(), v.toBigInt()]);
  });
}

async function verify(
  { statement, body }: UnverifiedProof<Type>,
  activity: Activity,
): Promise<void> {
  const backend = backendOf(statement.keys[0]);
  const { codec, modulus, parameterSet } = backend;
  const curve = statement.point && (await Curve.of(parameterSet, statement.point));
  const [e, u, v] = layoutOf(backend).read(body) ?? [];
  if (e === undefined || u === undefined || v === undefined || u >= modulus) throw damagedProof();

  const ciphertext = codec.toSlots([codec.wrap(statement.ciphertexts[0] as Uint8Array)]);
  const sides = await Promise.all([
    encryptWith(backend, u, v, activity),
    runOperation(backend, 'scale', [ciphertext, numberList([e])], activity),
  ]);
  const slots = sides.map((side) => codec.toSlots([side]));
  const commitment = await runOperation(backend, 'subtract', slots, activity);
  const points = curve ? [curve.point, await curve.commitment(u, e, activity)] : [];
  if (challengeFor(backend, statement, commitment, points) !== e) throw falseProof();
}

async function faultIn(
  proof: UnverifiedProof<Type>,
  activity: Activity,
): Promise<BlindsumError | undefined> {
  try {
    await verify(proof, activity);
    return undefined;
  } catch (error) {
    if (error instanceof BlindsumError && error.code.startsWith('INVALID_')) return error;
    throw error;
  }
}

export const system: ProofSystem<Type> = {
  types: ['plaintext', 'discrete-log'],

  encrypt: (publicKey, plaintext, activity) =>
    withWorkspace(async (workspace) => {
      const backend = backendOf(publicKey);
      const r = Natural.random(workspace, backend.parameterSet.exponentBits);
      const ciphertext = await encryptWith(backend, plaintext, r, activity);
      return { ciphertext, randomness: r.toBytes().slice() };
    }),

  isRandomness: async (publicKey, r) =>
    r.length <= Math.ceil(backendOf(publicKey).parameterSet.exponentBits / 8),

  prove,

  verify: (proofs, activity, share) =>
    inPages(proofs, { activity, share, size: PAGE_PROOFS }, async (page, part) => {
      const faults = await Promise.all(page.map((proof) => faultIn(proof, activity)));
      activity.advance(part.share ?? 0);
      return faults;
    }),
};
