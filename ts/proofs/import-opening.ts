// Reads what `Opening.toBytes` wrote (docs/formats/proofs.md).
import { startsWith } from '../core/bytes.js';
import { unframed } from '../core/framing.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { unwrapKey } from '../core/key-source.js';
import { asPlaintext } from '../core/plaintexts.js';
import type { PublicKey } from '../core/public-key.js';
import { Activity, type Cancellable } from '../runtime/activity.js';
import { type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { Opening, openingHeader } from './opening.js';
import { asPublicKey, type CheckedStatement, type KeyWithProof } from './statement.js';
import type { CiphertextSecrets } from './system.js';
import { systemFor } from './systems.js';

/** No plaintext has more digits than three for each byte of its ciphertext. */
const DIGITS_PER_BYTE = 3;

const damaged = (): BlindsumError =>
  invalid('The opening is cut or damaged: it does not open its ciphertext.', 'Use another copy.');

function parse(key: PublicKey, bytes: Uint8Array): { raw: Uint8Array } & CiphertextSecrets {
  readHeader(bytes, 'opening');
  if (!startsWith(bytes, openingHeader(key)))
    throw new BlindsumError('KEY_MISMATCH', 'The opening is of a ciphertext under another key.');
  const [raw, digits, randomness] = unframed(bytes.subarray(HEADER_BYTES), 3) ?? [];
  if (!raw || !digits || !randomness || digits.length > DIGITS_PER_BYTE * raw.length)
    throw damaged();
  const text = new TextDecoder().decode(digits);
  if (!/^(0|-?[1-9]\d*)$/.test(text)) throw damaged();
  return { raw, plaintext: asPlaintext(BigInt(text), key.plaintextRange), randomness };
}

/** Whether the secrets open the ciphertext: whether a proof of knowing them holds. */
async function opens(
  key: PublicKey,
  raw: Uint8Array,
  secrets: CiphertextSecrets,
  activity: Activity,
): Promise<boolean> {
  const system = await systemFor(key, 'plaintext');
  if (!(await system.isRandomness(key, secrets.randomness))) return false;
  const statement: CheckedStatement = {
    type: 'plaintext',
    keys: [key],
    ciphertexts: [raw],
    numbers: [],
    context: new Uint8Array(),
  };
  const randomness = secrets.randomness.slice();
  const body = await system
    .prove(statement, [{ ...secrets, randomness }], activity)
    .finally(() => randomness.fill(0));
  const [fault] = await system.verify([{ statement, body }], activity, 0);
  return fault === undefined;
}

/**
 * Restores an opening and its ciphertext from the bytes of `Opening.toBytes`, or from their text. It
 * checks that the one opens the other.
 */
export async function importOpening(
  publicKey: KeyWithProof<'plaintext'>,
  source: Uint8Array | string,
  options: Cancellable = {},
): Promise<{ ciphertext: Bytes; opening: Opening }> {
  checkOptions(options, ['signal']);
  const key = asPublicKey(publicKey);
  const bytes = unwrapKey(source, 'INVALID_ARGUMENT', 'The opening');
  try {
    const { raw, plaintext, randomness } = parse(key, bytes);
    const ciphertext = key.fromRaw(raw);
    const secrets = { plaintext, randomness };
    if (!(await Activity.run(options, (activity) => opens(key, raw, secrets, activity))))
      throw damaged();
    return {
      ciphertext,
      opening: new Opening(key, ciphertext, { plaintext, randomness: randomness.slice() }),
    };
  } finally {
    bytes.fill(0);
  }
}
