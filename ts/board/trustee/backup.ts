// A trustee's key for one board, under a passphrase (docs/formats/trustees.md).
//
//   backup     header | iterations (4 bytes) | salt | IV | the contents, encrypted
//   contents   board's id, secret, the endorsed list or nothing, each after its length | SHA-256
import { ByteReader } from '../../core/byte-reader.js';
import { bigEndian, concatenateAll, sameBytes } from '../../core/bytes.js';
import { framed, unframed } from '../../core/framing.js';
import { HEADER_BYTES, readHeader } from '../../core/header.js';
import { decodeKeyFile, type KeySource } from '../../core/key-source.js';
import {
  BLOCK_BYTES,
  DEFAULT_ITERATIONS,
  MAX_ITERATIONS,
  seal,
  unseal,
} from '../../core/passphrase-cipher.js';
import { wipeAll } from '../../core/secret-holder.js';
import { SHA256_BYTES, sha256 } from '../../core/sha256.js';
import { fromHex, toHex } from '../../core/text.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { type Bytes, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { recall, settle, type TrusteeStore } from '../../threshold/store.js';
import { GROUP } from '../credential.js';
import { readCode } from '../fields.js';
import { headerOf } from '../submission.js';
import { endorsedEntry } from './key.js';
import { Keyring } from './keyring.js';

const MIN_PASSPHRASE_LENGTH = 12;
const ITERATIONS_BYTES = 4;
const SALT_BYTES = 16;

/** It is typed again on another machine, whose keyboard may spell an accent in another way. */
function bytesOfPassphrase(passphrase: string): Bytes {
  if (typeof passphrase !== 'string') throw wrongType('passphrase', 'a string', passphrase);
  return new TextEncoder().encode(passphrase.normalize());
}

/**
 * A trustee's key for the board with this id, encrypted under a passphrase of at least 12
 * characters. Whoever has both can act as this trustee, so destroy it when the key is retired.
 */
export async function backUpTrustee(
  store: TrusteeStore,
  boardId: string,
  passphrase: string,
): Promise<Bytes> {
  const id = readCode(boardId, "A board's id");
  const secrets: Uint8Array[] = [bytesOfPassphrase(passphrase)];
  try {
    if ([...passphrase].length < MIN_PASSPHRASE_LENGTH) {
      const problem = `A backup's passphrase needs ${MIN_PASSPHRASE_LENGTH} characters or more.`;
      throw invalid(problem, 'Use several random words.');
    }
    const algebra = await PrimeOrderGroup.of(GROUP);
    const entries = await new Keyring(store).entriesOf(id);
    const secret = (await recall(entries, 'identity')) ?? new Uint8Array();
    const fields = framed([fromHex(id), secret, (await recall(entries, endorsedEntry(id))) ?? '']);
    const contents = concatenateAll([fields, sha256(algebra.engine, fields)]);
    secrets.push(secret, fields, contents);
    const { iterations, salt, iv, data } = await seal(
      contents,
      secrets[0] as Bytes,
      DEFAULT_ITERATIONS,
    );
    const header = headerOf(algebra, 'trustee backup', fromHex(id));
    return concatenateAll([header, bigEndian(iterations, ITERATIONS_BYTES), salt, iv, data]);
  } finally {
    wipeAll(secrets);
  }
}

/** Puts the key from a backup, or from its base64, into a store. It gives the board's id. */
export async function restoreTrustee(
  store: TrusteeStore,
  backup: KeySource,
  passphrase: string,
): Promise<string> {
  const keyring = new Keyring(store);
  const bytes = decodeKeyFile(backup, 'INVALID_KEY', 'The backup');
  readHeader(bytes, 'trustee backup');
  const unreadable = (): BlindsumError =>
    new BlindsumError(
      'INVALID_KEY',
      'The passphrase is wrong, or the backup is damaged.',
      'Check both.',
    );
  const reader = new ByteReader(bytes, unreadable);
  const take = (length: number): Bytes => new Uint8Array(reader.take(length));
  reader.take(HEADER_BYTES);
  const iterations = reader.uint(ITERATIONS_BYTES);
  if (iterations < 1 || iterations > MAX_ITERATIONS) throw unreadable();
  const [salt, iv, data] = [take(SALT_BYTES), take(BLOCK_BYTES), take(reader.remaining)];
  const key = bytesOfPassphrase(passphrase);
  const contents = await unseal({ iterations, salt, iv, data }, key).finally(() => key.fill(0));
  if (!contents) throw unreadable();
  try {
    const { engine } = await PrimeOrderGroup.of(GROUP);
    const fields = contents.subarray(0, -SHA256_BYTES);
    const [id, secret, endorsed] = unframed(fields, 3) ?? [];
    const isIntact = sameBytes(sha256(engine, fields), contents.subarray(-SHA256_BYTES));
    if (!isIntact || !id || !secret || !endorsed) throw unreadable();
    const entries = await keyring.restore(toHex(id), secret);
    if (endorsed.length > 0) await settle(entries, endorsedEntry(toHex(id)), endorsed);
    return toHex(id);
  } finally {
    contents.fill(0);
  }
}

/**
 * Destroys a trustee's key for the board with this id. Once so many have done that as to leave fewer
 * than the threshold, and destroyed their backups, nobody can ever open its entries.
 */
export async function retireTrustee(store: TrusteeStore, boardId: string): Promise<void> {
  await new Keyring(store).retire(readCode(boardId, "A board's id"));
}
