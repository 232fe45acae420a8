// The context that a proof is bound to, as callers give it.
import { isWellFormed } from '../core/framing.js';
import { type Bytes, isBytes, type Name, subject, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';

/** What a proof is about, beyond its statement: an election, a sender, a position. */
export type Context = Uint8Array | string;
const MAX_CONTEXT_BYTES = 2 ** 24;
const utf8 = new TextEncoder();

/** A copy of a caller's context, as bytes. */
export function readContext(context: unknown, name: Name = 'context'): Bytes {
  if (!isBytes(context) && typeof context !== 'string')
    throw wrongType(name, 'a string or bytes that say what this is for', context);
  if (context.length > MAX_CONTEXT_BYTES) {
    const problem = phrase`The ${subject(name)} may be ${MAX_CONTEXT_BYTES} long at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Pass a hash of it.');
  }
  if (isBytes(context)) return new Uint8Array(context);
  if (isWellFormed(context)) return utf8.encode(context);
  const problem = phrase`The ${subject(name)} has half a character.`;
  throw invalid(problem, 'Pass whole text.');
}

/** A proof's context as bytes. `null` stands for none, which hashes as the empty context. */
export function readProofContext(context: unknown): Bytes {
  return context === null ? new Uint8Array() : readContext(context);
}

/** An empty context harms only the prover, whose proof others can replay, so verifiers allow it. */
export function refuseEmptyContext(context: Context | null): void {
  if (context === null || context.length > 0) return;
  const problem = phrase`The ${['context']} is empty, so anyone could send a copy of this proof as their own.`;
  const hint = 'Name the event and the sender in it, or pass context: null if you want none.';
  throw invalid(problem, hint);
}
