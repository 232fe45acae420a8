import { HEADER_BYTES } from '../core/header.js';
import { decodeKeyFile, type KeySource, unwrapKey } from '../core/key-source.js';
import { SecretHolder } from '../core/secret-holder.js';
import { fromText, toText } from '../core/text.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { type KeyPair, type KeySet, KeySetFormat } from '../proofs/key-set.js';
import { sign } from '../proofs/sigma/schnorr.js';
import { Activity } from '../runtime/activity.js';
import { type Bytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type Path, phrase } from '../runtime/errors.js';
import { inField } from './fields.js';

export const CREDENTIAL = new KeySetFormat('public credential', 'secret credential', 1);

/** The group of all elections and auctions. */
export const GROUP = 'secp256k1';

/** A public credential in base64, and its point, which is not yet known to be on the curve. */
export interface ListedCredential {
  text: string;
  point: Uint8Array;
}

export function readPublicCredential(
  algebra: PrimeOrderGroup,
  source: KeySource,
): ListedCredential {
  const bytes = decodeKeyFile(source, 'INVALID_KEY', 'The credential');
  try {
    return { point: CREDENTIAL.readPublic(algebra, bytes)[0] as Uint8Array, text: toText(bytes) };
  } finally {
    bytes.fill(0); // it may have been a secret one, given by mistake
  }
}

/** The point of a public credential that `readPublicCredential` has accepted. */
export const pointOfListed = (text: string): Uint8Array => fromText(text).subarray(HEADER_BYTES);

export function invalidCredential(path: Path): BlindsumError {
  const problem = phrase`${path}: The credential is not a valid one.`;
  return new BlindsumError('INVALID_KEY', problem, 'Check where it came from.');
}

/** Reads one public credential of an input, and checks that its point is on the curve. */
export function readCredentialAt(
  algebra: PrimeOrderGroup,
  source: KeySource,
  path: Path,
): ListedCredential {
  const credential = inField(path, () => readPublicCredential(algebra, source), path);
  if (algebra.isKey(credential.point)) return credential;
  throw invalidCredential(path);
}

/** The point of the public credential in a notice, where only its plain base64 is accepted. */
export function pointInNotice(algebra: PrimeOrderGroup, given: string, field: string): Uint8Array {
  const { text, point } = readCredentialAt(algebra, given, [field]);
  if (text === given) return point;
  throw invalidCredential([field]);
}

/** The Schnorr key of a voter, a bidder, an organiser, a board, or a trustee's invitation. */
export class Credential extends SecretHolder<KeySet> {
  /** The public half, for the manifest. */
  readonly publicCredential: Bytes;

  private constructor(keys: KeySet) {
    super('credential', keys);
    this.publicCredential = CREDENTIAL.writePublic(keys);
  }

  /** Makes a new credential. Its owner hands the organiser `publicCredential` alone. */
  static generate(): Promise<Credential> {
    return Activity.run(
      {},
      async (activity) =>
        new Credential(await CREDENTIAL.generate(await PrimeOrderGroup.of(GROUP), activity)),
    );
  }

  /** Takes `toBytes()`, its text, or the bytes of a file that holds either. */
  static async import(source: KeySource): Promise<Credential> {
    const bytes = unwrapKey(source, 'INVALID_KEY', 'The credential');
    const open = async (activity: Activity): Promise<Credential> =>
      new Credential(await CREDENTIAL.readSecret(bytes, activity));
    return Activity.run({}, open).finally(() => bytes.fill(0));
  }

  /** The secret key as bytes. Whoever has them can vote in this voter's place. */
  toBytes(): Bytes {
    return CREDENTIAL.writeSecret(this.secret());
  }

  /** @internal Its public point. */
  static pointOf(credential: unknown): Uint8Array {
    if (credential instanceof Credential) return (credential.secret().pairs[0] as KeyPair).point;
    throw wrongType('The credential', 'a Credential, from Credential.import', credential);
  }

  /** @internal */
  static sign(credential: Credential, digest: Uint8Array, activity: Activity): Promise<Bytes> {
    const { algebra, pairs } = credential.secret();
    return sign(algebra, pairs[0] as KeyPair, digest, activity);
  }
}
