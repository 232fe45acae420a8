import { keyIdentity } from '../core/base-public-key.js';
import { concatenate, sameBytes } from '../core/bytes.js';
import { asPlaintext } from '../core/plaintexts.js';
import { SecretKey } from '../core/secret-key.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { type Bytes, checkOptions, type Integer, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { refuseEmptyContext } from './context.js';
import { falseStatement } from './errors.js';
import { proofHeader } from './header.js';
import { Opening } from './opening.js';
import { statementToProve } from './range-forms.js';
import {
  asPublicKey,
  type CheckedStatement,
  checkStatement,
  type KeyWithProof,
  type ProofType,
  type Statement,
} from './statement.js';
import type { CiphertextSecrets } from './system.js';
import { systemFor } from './systems.js';

/** The secret key for `secret-key` and `decryption`; otherwise the opening of each ciphertext. */
export type Witness = SecretKey | Opening | readonly Opening[];

/** The witness that proves one type of statement. */
type RightWitness<Type extends ProofType> = Type extends 'secret-key' | 'decryption'
  ? SecretKey
  : readonly Opening[] | (Type extends 'equal' | 'product' ? never : Opening);

/** The type `Given`, unless no value of it can be the witness of this type of statement. */
export type WitnessFor<Type extends ProofType, Given> = [
  Extract<Given, RightWitness<Type>>,
] extends [never]
  ? RightWitness<Type>
  : Given;

/** Encrypts, and keeps the randomness that a proof about the ciphertext needs. */
export async function encryptWithOpening(
  publicKey: KeyWithProof<'plaintext'>,
  plaintext: Integer,
  options: CallOptions = {},
): Promise<{ ciphertext: Bytes; opening: Opening }> {
  checkOptions(options, CALL_OPTIONS);
  const m = asPlaintext(plaintext, asPublicKey(publicKey).plaintextRange);
  const encrypt = async (activity: Activity): ReturnType<typeof encryptWithOpening> => {
    const system = await systemFor(publicKey);
    const { ciphertext, randomness } = await system.encrypt(publicKey, m, activity);
    const opening = new Opening(publicKey, ciphertext, { plaintext: m, randomness });
    return { ciphertext, opening };
  };
  return Activity.run(options, encrypt, ({ opening }) => opening.dispose());
}

function secretKeyFor({ keys }: CheckedStatement, witness: Witness): SecretKey {
  if (!(witness instanceof SecretKey)) throw wrongType('The witness', 'the secret key', witness);
  if (sameBytes(keyIdentity(witness.publicKey), keyIdentity(keys[0]))) return witness;
  throw new BlindsumError('KEY_MISMATCH', "The secret key is not that of the statement's key.");
}

/** Appends each opening's secrets to `secrets`, so that the caller can wipe them whatever happens. */
function readOpenings(
  { keys, ciphertexts }: CheckedStatement,
  witness: Witness,
  secrets: CiphertextSecrets[],
): void {
  const openings: readonly unknown[] = Array.isArray(witness) ? witness : [witness];
  if (openings.length !== ciphertexts.length) {
    const problem = `The statement has ${ciphertexts.length} ciphertexts, but there are ${openings.length} openings.`;
    throw invalid(problem, 'Give one for each, in order.');
  }
  for (const [index, raw] of ciphertexts.entries())
    secrets.push(Opening.secretsOf(openings[index], keys[index] ?? keys[0], raw));
}

/** Refuses a statement that the plaintexts show to be false. */
function checkTruth({ type, numbers }: CheckedStatement, secrets: CiphertextSecrets[]): void {
  const total = secrets.reduce((sum, { plaintext }) => sum + plaintext, 0n);
  const [min = 0n, max = 0n] = numbers;
  let fault: string | undefined;
  if (type === 'set' && !numbers.includes(total)) fault = 'The plaintext is not one of the values';
  if ((type === 'range' || type === 'sum') && (total < min || total > max))
    fault = `The ${type === 'sum' ? 'sum' : 'plaintext'} is not between ${min} and ${max}`;
  if (type === 'equal' && secrets[0]?.plaintext !== secrets[1]?.plaintext)
    fault = 'The two plaintexts differ';
  const [left = 0n, right = 0n, product] = secrets.map(({ plaintext }) => plaintext);
  if (type === 'product' && left * right !== product)
    fault = 'The product is not that of the factors';
  if (fault) throw falseStatement(fault);
  for (const [index, { plaintext }] of type === 'ranges' ? secrets.entries() : []) {
    const [low = 0n, high = 0n] = numbers.slice(2 * index, 2 * index + 2);
    if (plaintext < low || plaintext > high)
      throw falseStatement(`The plaintext is not between ${low} and ${high}`).with({ index });
  }
}

/** Makes a zero-knowledge proof of a true statement, which shows nothing else about the witness. */
export async function prove<Type extends ProofType, Given extends Witness>(
  statement: Statement & { type: Type },
  witness: WitnessFor<Type, Given>,
  options: CallOptions = {},
): Promise<Bytes> {
  checkOptions(options, CALL_OPTIONS);
  const checked = await checkStatement(statement);
  refuseEmptyContext(statement.context);
  const secrets: CiphertextSecrets[] = [];
  try {
    const needsKey = checked.type === 'secret-key' || checked.type === 'decryption';
    const secretKey = needsKey ? secretKeyFor(checked, witness) : undefined;
    if (!secretKey) readOpenings(checked, witness, secrets);
    checkTruth(checked, secrets);
    return await Activity.run(options, async (activity) => {
      const system = await systemFor(checked.keys[0], checked.type);
      const proved = statementToProve(checked);
      const body = await system.prove(proved, secretKey ?? secrets, activity);
      return concatenate(proofHeader(checked.keys[0], proved.type), body);
    });
  } finally {
    for (const { randomness } of secrets) randomness.fill(0);
  }
}
