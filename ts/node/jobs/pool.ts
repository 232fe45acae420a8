// The callers and workers that share a worker key and a database: their names in Redis, and the
// authenticated encryption of their messages (docs/formats/files.md).
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

/** Two versions have no key or channel in common, so they never meet. */
const VERSION = 2;
const CIPHER = 'aes-256-gcm';
const ID_BYTES = 8;
const SALT_BYTES = 32;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A message opens only as what it was sealed for. */
type Purpose = 'offer' | 'job' | 'reply';

export class Pool {
  /** The start of every key's and channel's name. It includes the database, as channels are global. */
  readonly prefix: string;
  /** A sorted set of offers, by the time on Redis's clock at which each lapses. */
  readonly offersKey: string;
  /** The channel that carries the ids of jobs that are no longer wanted. */
  readonly cancelChannel: string;
  readonly #workerKey: string;

  constructor(workerKey: string, database: number) {
    this.#workerKey = workerKey;
    const id = this.#derive(Buffer.alloc(0), `blindsum:${VERSION} pool`, ID_BYTES);
    this.prefix = `blindsum:${VERSION}:${database}:${id.toString('hex')}`;
    this.offersKey = `${this.prefix}:offers`;
    this.cancelChannel = `${this.prefix}:cancel`;
  }

  replyChannel(caller: string): string {
    return `${this.prefix}:replies:${caller}`;
  }

  /** Encrypts and authenticates a message, whose JSON is padded with spaces to `minLength`. */
  seal(purpose: Purpose, message: object, minLength = 0): string {
    const salt = randomBytes(SALT_BYTES);
    const cipher = createCipheriv(CIPHER, ...this.#keyAndNonce(purpose, salt));
    const body = cipher.update(JSON.stringify(message).padEnd(minLength), 'utf8');
    return Buffer.concat([salt, body, cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  /** Decrypts a message that this pool sealed for this purpose. Any other gives `undefined`. */
  open<Message extends object>(purpose: Purpose, sealed: unknown): Message | undefined {
    if (typeof sealed !== 'string') return undefined;
    const bytes = Buffer.from(sealed, 'base64');
    if (bytes.length < SALT_BYTES + TAG_BYTES) return undefined;
    const salt = bytes.subarray(0, SALT_BYTES);
    const decipher = createDecipheriv(CIPHER, ...this.#keyAndNonce(purpose, salt));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = decipher.update(bytes.subarray(SALT_BYTES, -TAG_BYTES));
    try {
      decipher.final();
      return JSON.parse(body.toString()) ?? undefined;
    } catch {
      return undefined;
    } finally {
      body.fill(0);
    }
  }

  /** Each message has a key of its own, so the worker key serves any number of them. */
  #keyAndNonce(purpose: Purpose, salt: Buffer): [Buffer, Buffer] {
    const bytes = this.#derive(salt, `${this.prefix} ${purpose}`, KEY_BYTES + NONCE_BYTES);
    return [bytes.subarray(0, KEY_BYTES), bytes.subarray(KEY_BYTES)];
  }

  #derive(salt: Buffer, info: string, length: number): Buffer {
    return Buffer.from(hkdfSync('sha256', this.#workerKey, salt, info, length));
  }
}
