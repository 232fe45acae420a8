import { BlindsumError, invalid } from '../runtime/errors.js';
import { Handle } from './handle.js';

/** A secret that can be wiped. */
export interface Secret {
  /** Wipes it. */
  release(): void;
}

export function wipeAll(secrets: readonly Uint8Array[]): void {
  for (const secret of secrets) secret.fill(0);
}

/** A secret that is these bytes. */
export function wiping(...parts: Uint8Array[]): Secret {
  return { release: () => wipeAll(parts) };
}

const wipeWhenDropped = new FinalizationRegistry((secret: Secret) => secret.release());

/** A key, or the like, whose secret lives in bytes that `dispose` or the collector wipes. */
export abstract class SecretHolder<Held extends Secret> extends Handle {
  readonly #kind: string;
  #secret: Held | undefined;

  protected constructor(kind: string, secret: Held) {
    super();
    this.#kind = kind;
    this.#secret = secret;
    wipeWhenDropped.register(this, secret, this);
  }

  protected secret(): Held {
    if (this.#secret) return this.#secret;
    const problem = `The ${this.#kind} was disposed.`;
    throw new BlindsumError('DISPOSED', problem, 'Import or make it again.');
  }

  /** Always fails, so that no secret reaches a log or a response by accident. */
  toJSON(): never {
    const hint = 'toBytes' in this ? 'To store it, use toText of its toBytes().' : 'Leave it out.';
    throw invalid(`The ${this.#kind} is kept out of JSON, where it could leak.`, hint);
  }

  /**
   * Wipes the secret, as soon as no thread is reading it. Running calls end with `DISPOSED`; the
   * key's public half goes on working.
   */
  dispose(): void {
    wipeWhenDropped.unregister(this);
    this.#secret?.release();
    this.#secret = undefined;
  }
}
