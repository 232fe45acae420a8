// Proofs about Paillier ciphertexts (docs/formats/proofs.md), as claims of sigma.ts.
//
// A sender's proofs trust the key, and take one long challenge. A proof of decryption comes from the
// key's maker, so it trusts only what every importer has checked, that n has no prime below 2^16: it
// takes challenges that short, and shows that n and g leave a ciphertext one plaintext.
import { evaluateRow } from '../../bignum/rows.js';
import { concatenate } from '../../core/bytes.js';
import type { PublicKey } from '../../core/public-key.js';
import type { SecretKey } from '../../core/secret-key.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { inPages } from '../../runtime/pages.js';
import type { PublicComponents } from '../../schemes/paillier/key.js';
import { SIEVED_BITS } from '../../schemes/residue/size.js';
import { damagedProof, falseProof, falseStatement } from '../errors.js';
import type { CheckedStatement, SchemeProofs } from '../statement.js';
import type { CiphertextSecrets, ProofSystem, UnverifiedProof } from '../system.js';
import { Transcript } from '../transcript.js';
import { byteLength, PaillierGroup } from './group.js';
import { modulusProofBytes, proveModulus, verifyModulus } from './modulus.js';
import {
  type Claim,
  prove,
  type SigmaStatement,
  sigmaProofBytes,
  verify,
  type Witness,
} from './sigma.js';
import { Trapdoor } from './trapdoor.js';

type Type = SchemeProofs['paillier'];

/** The modulus's part in the work of a proof of decryption. */
const MODULUS_SHARE = 0.2;
/** The number of proofs in a page. A few pages keep eight threads busy. */
const PAGE_PROOFS = 4;

/** Refuses the subgroup variant: a proof shows that a mask is an N-th power, but not its subgroup. */
function refusalOf(key: PublicKey): BlindsumError | undefined {
  if ((key.components() as PublicComponents).t === undefined) return undefined;
  const problem =
    "Under Paillier's subgroup variant a sender cannot prove that a ciphertext decrypts.";
  const hint = 'Use a key of the variant djn or classic.';
  return invalid(problem, hint);
}

function sigmaStatementOf(group: PaillierGroup, statement: CheckedStatement<Type>): SigmaStatement {
  const { type, numbers, context } = statement;
  const ciphertext = statement.ciphertexts[0] as Uint8Array;
  const claims: Claim[] = [{ ciphertext, values: type === 'plaintext' ? undefined : numbers }];
  // If 1 + n has a plaintext, then g generates all that 1 + n does.
  if (type === 'decryption' && !group.isSimple)
    claims.push({ ciphertext: group.n.plus(1).toBytes() });
  const fields = [context, ciphertext, numbers.length, ...numbers];
  return {
    group,
    claims,
    roundBytes: type === 'decryption' ? SIEVED_BITS / 8 : group.challengeBytes,
    transcript: new Transcript(group, `paillier/${type}`, fields),
  };
}

function proveWith(sigma: SigmaStatement, witnesses: Witness[], part: Part): Promise<Bytes> {
  const claims = sigma.claims.map((claim, at) => ({ ...claim, ...(witnesses[at] as Witness) }));
  return prove({ ...sigma, claims }, part);
}

async function proveDecryption(
  group: PaillierGroup,
  statement: CheckedStatement<Type>,
  key: SecretKey,
  activity: Activity,
): Promise<Bytes> {
  const ciphertext = key.publicKey.fromRaw(statement.ciphertexts[0] as Uint8Array);
  // The statement's key sets the range, and the statement's plaintext is within it.
  const plaintext = await key.decrypt(ciphertext, { ...activity.delegate(0), modular: true });
  if (plaintext !== statement.numbers[0])
    throw falseStatement('The ciphertext decrypts to another plaintext');
  const sigma = sigmaStatementOf(group, statement);
  const trapdoor = await Trapdoor.of(group, key, activity);
  const witnesses: Witness[] = [];
  for (const { ciphertext: c, values } of sigma.claims) {
    const m = values ? group.plaintextBytes(plaintext) : await trapdoor.plaintextOfOnePlusN();
    witnesses.push({ m, x: (await trapdoor.roots([{ c, m }]))[0] as Uint8Array });
  }
  return concatenate(
    await proveWith(sigma, witnesses, { activity, share: 1 - MODULUS_SHARE }),
    await proveModulus(group, trapdoor, MODULUS_SHARE),
  );
}

async function faultIn(
  group: PaillierGroup,
  { statement, body }: UnverifiedProof<Type>,
  { activity, share }: Required<Pick<Part, 'activity' | 'share'>>,
): Promise<BlindsumError | undefined> {
  const sigma = sigmaStatementOf(group, statement);
  const isDecryption = statement.type === 'decryption';
  const split = sigmaProofBytes(sigma);
  if (body.length !== split + (isDecryption ? modulusProofBytes(group) : 0)) return damagedProof();
  const forModulus = isDecryption ? share * MODULUS_SHARE : 0;
  if (!(await verify(sigma, body.subarray(0, split), { activity, share: share - forModulus })))
    return falseProof();
  const part = { activity, share: forModulus };
  if (!isDecryption || (await verifyModulus(group, body.subarray(split), part))) return undefined;
  const problem =
    "The proof does not show that the key's modulus gives a ciphertext one plaintext.";
  return new BlindsumError('INVALID_PROOF', problem, 'Do not trust it.');
}

export const system: ProofSystem<Type> = {
  types: ['plaintext', 'set', 'decryption'],

  // The mask is the classic one under any key, since nobody knows the root of a fixed base.
  async encrypt(key, plaintext, activity) {
    const refusal = refusalOf(key);
    if (refusal) throw refusal;
    return PaillierGroup.with(key, async (group) => {
      const { c, x } = await evaluateRow(
        group.workspace,
        { m: group.plaintextBytes(plaintext) },
        ({ m }, formula) => {
          const root = group.roots.random(formula).value();
          return { x: root, c: group.encryption(group.plaintexts.reduce(m), root).value() };
        },
        { activity, share: 1 },
      );
      return { ciphertext: key.fromRaw(c), randomness: x.slice() };
    });
  },

  isRandomness: (key, x) => PaillierGroup.with(key, async ({ n }) => x.length === byteLength(n)),

  prove: (statement, witness, activity) =>
    PaillierGroup.with(statement.keys[0], (group) => {
      if (!Array.isArray(witness)) return proveDecryption(group, statement, witness, activity);
      const { plaintext, randomness } = witness[0] as CiphertextSecrets;
      const opening = { m: group.plaintextBytes(plaintext), x: randomness };
      return proveWith(sigmaStatementOf(group, statement), [opening], { activity, share: 1 });
    }),

  verify(proofs, activity, share) {
    const part = { activity, share: share / proofs.length };
    const check = async (proof: UnverifiedProof<Type>): Promise<BlindsumError | undefined> => {
      const { type, keys } = proof.statement;
      const refusal = type === 'decryption' ? undefined : refusalOf(keys[0]);
      return refusal ?? PaillierGroup.with(keys[0], (group) => faultIn(group, proof, part));
    };
    return inPages(proofs, { activity, size: PAGE_PROOFS }, (page) => Promise.all(page.map(check)));
  },
};
