// The keys of either signature scheme, and the hash that binds a message to one of them.
import { type Formula, Recorder } from '../bignum/formula.js';
import { Natural } from '../bignum/natural.js';
import { MARGIN_BITS } from '../bignum/ring.js';
import { Workspace } from '../bignum/workspace.js';
import { concatenate, startsWith } from '../core/bytes.js';
import { isWellFormed } from '../core/framing.js';
import { HEADER_BYTES, type Header, writeHeader } from '../core/header.js';
import { words } from '../core/integers.js';
import { type Secret, SecretHolder, wiping } from '../core/secret-holder.js';
import { SHA256_BYTES, sha256 } from '../core/sha256.js';
import { toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, type Bytes, checkOptions } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { Parts } from '../schemes/residue/parts.js';
import { SIGNATURE_SCHEMES } from '../schemes/signature-schemes.js';
import type { Pair, SignatureDescriptor } from './descriptor.js';

/** A message to sign. A string stands for its UTF-8. */
export type Message = Uint8Array | string;

const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

/** What both halves of a key pair know. */
export class Signer {
  readonly descriptor: SignatureDescriptor;
  readonly engine: Engine;
  readonly header: Omit<Header, 'kind'>;
  readonly body: Bytes;
  /** The length of each half of a signature. */
  readonly halfBytes: number;
  readonly hashBytes: number;

  constructor(descriptor: SignatureDescriptor, parts: Parts) {
    const scheme = SIGNATURE_SCHEMES[descriptor.name];
    this.descriptor = descriptor;
    this.engine = parts.workspace.engine;
    this.header = { scheme, group: 0, fingerprint: parts.fingerprint(scheme) };
    this.body = parts.toBody('public').slice();
    this.halfBytes = Math.ceil(parts.get(descriptor.fields.naming[0] as string).bits / 8);
    this.hashBytes = 2 * this.halfBytes + MARGIN_BITS / 8;
  }

  get publicBytes(): Bytes {
    return concatenate(writeHeader({ ...this.header, kind: 'public key' }), this.body);
  }

  /** SHA-256 in counter mode, over the public key and the message (docs/formats/keys.md). */
  hash(message: Message): Bytes {
    if (typeof message === 'string' && !isWellFormed(message)) {
      const problem = 'The message has half a surrogate pair, and so no UTF-8.';
      throw invalid(problem, 'Mend it, or pass bytes.');
    }
    const bytes =
      typeof message === 'string'
        ? new TextEncoder().encode(message)
        : asBytes(message, 'The message');
    if (bytes.length > MAX_MESSAGE_BYTES) {
      const problem = `A message may have ${MAX_MESSAGE_BYTES} bytes at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Sign its hash.');
    }
    const seed = concatenate(sha256(this.engine, this.publicBytes), sha256(this.engine, bytes));
    const blocks = Array.from({ length: Math.ceil(this.hashBytes / SHA256_BYTES) }, (_, counter) =>
      sha256(this.engine, concatenate(seed, words(counter))),
    );
    return concatenate(...blocks).subarray(0, this.hashBytes);
  }
}

/** The public half of a signing key. */
export class VerifyingKey {
  /** Whose signatures it checks. */
  readonly scheme: 'paillier' | 'elgamal';
  /** Sixteen hex digits that name the key. */
  readonly fingerprint: string;
  readonly #signer: Signer;

  /** Keys come from `generateSigningKeys` and `importVerifyingKey`. */
  constructor(signer: Signer) {
    this.scheme = signer.descriptor.name;
    this.fingerprint = toHex(signer.header.fingerprint);
    this.#signer = signer;
  }

  /** Whether the bytes are a signature of this message by this key. Mind the `await`. */
  async verify(
    message: Message,
    signature: Uint8Array,
    options: CallOptions = {},
  ): Promise<boolean> {
    checkOptions(options, CALL_OPTIONS);
    const { descriptor, engine, header, body, halfBytes } = this.#signer;
    const hash = this.#signer.hash(message);
    const fits =
      asBytes(signature, 'The signature').length === HEADER_BYTES + 2 * halfBytes &&
      startsWith(signature, writeHeader({ ...header, kind: 'signature' }));
    return Activity.run(options, async (activity) => {
      if (!fits) return false;
      return Workspace.with(engine, async (workspace) => {
        const parts = new Parts(workspace, descriptor.fields);
        parts.readBody(body, 'public');
        const formula = new Recorder();
        const input = (bytes: Uint8Array): Natural =>
          Natural.fromBytes(workspace, bytes).deferred(formula);
        const halves = [
          signature.subarray(HEADER_BYTES, -halfBytes),
          signature.subarray(-halfBytes),
        ];
        const { cell } = descriptor.verifyVartime(parts, input(hash), halves.map(input) as Pair);
        return new Natural(workspace, await workspace.evaluateAsync(cell, activity)).isSet;
      });
    });
  }

  /** The key as bytes, which `importVerifyingKey` takes. */
  toBytes(): Bytes {
    return this.#signer.publicBytes;
  }
}

/** The key's own bytes, and the formula that has them among its constants. */
interface SigningSecret extends Secret {
  body: Uint8Array;
  formula: Uint8Array;
}

function recordSigning({ descriptor, halfBytes, hashBytes }: Signer, parts: Parts): Formula {
  const formula = new Recorder();
  const hash = new Natural(parts.workspace, formula.record('read', 8 * hashBytes, []));
  for (const [place, { cell }] of descriptor.sign(parts, hash, formula).entries())
    formula.record('write', 0, [cell], [halfBytes, place * halfBytes]);
  return formula.compile();
}

function holdSecret(signer: Signer, parts: Parts): SigningSecret {
  const formula = recordSigning(signer, parts).bytes;
  const body = parts.toBody('secret').slice();
  return { body, formula, ...wiping(body, formula) };
}

/** Signs messages. It cannot decrypt. */
export class SigningKey extends SecretHolder<SigningSecret> {
  /** The public key that checks this key's signatures. */
  readonly verifyingKey: VerifyingKey;
  readonly #signer: Signer;

  /** Keys come from `generateSigningKeys` and `importSigningKey`. */
  constructor(signer: Signer, parts: Parts) {
    super('signing key', holdSecret(signer, parts));
    this.verifyingKey = new VerifyingKey(signer);
    this.#signer = signer;
  }

  /** A signature over the hash of the public key and the message. */
  async sign(message: Message, options: CallOptions = {}): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const { engine, header, halfBytes } = this.#signer;
    const call = {
      operation: 'evaluate',
      inputs: [this.secret().formula, undefined, this.#signer.hash(message)],
      output: 2 * halfBytes,
      isHeavy: true,
      read: (halves: Uint8Array) =>
        concatenate(writeHeader({ ...header, kind: 'signature' }), halves),
    };
    const signature = await Activity.run(options, (activity) => engine.run(call, { activity }));
    this.secret(); // a key that was disposed of meanwhile gives no more signatures
    return signature;
  }

  /** The secret itself: store it with care, and wipe this copy with `fill(0)`. */
  toBytes(): Bytes {
    return concatenate(
      writeHeader({ ...this.#signer.header, kind: 'secret key' }),
      this.secret().body,
    );
  }
}
