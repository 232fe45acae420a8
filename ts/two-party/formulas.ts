// A step of a protocol as one formula over a ring (ts/bignum), run for each item of a batch. Masks
// are drawn inside it, and leave it only as bytes that a workspace wipes.
import type { Recorder } from '../bignum/formula.js';
import { bitLength, Natural, type Operand } from '../bignum/natural.js';
import { MARGIN_BITS, type Residue } from '../bignum/ring.js';
import { evaluateRows, type Numbers, type Row } from '../bignum/rows.js';
import { Workspace } from '../bignum/workspace.js';
import { type BasePublicKey, backendOf } from '../core/base-public-key.js';
import { WORKING } from '../core/groups.js';
import { writeHeader } from '../core/header.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Encryption } from '../schemes/residue/descriptor.js';
import { ResidueBackend } from '../schemes/residue/public-key.js';
import { at } from './lists.js';

/** A ciphertext inside a formula. */
export type CipherParts = Residue[];

export type Columns<Name extends string> = Record<Name, readonly Uint8Array[]>;

/** The workspace that holds a step's secrets, and the call that it is part of. */
export interface StepContext {
  secrets: Workspace;
  activity: Activity;
}

export const isOverRing = (key: BasePublicKey): boolean => backendOf(key) instanceof ResidueBackend;

const ringBackend = (key: BasePublicKey): ResidueBackend<unknown> =>
  backendOf(key) as ResidueBackend<unknown>;

/** Runs `body` in a workspace beside the key, which is wiped afterwards. */
export function withSecrets<T>(key: BasePublicKey, body: (secrets: Workspace) => T): T {
  return Workspace.with(ringBackend(key).engine, body);
}

/** What a formula can do under a key. It checks no ciphertext: that is done where they come in. */
export class Homomorphism {
  /** Plaintexts count modulo this. Under Okamoto-Uchiyama it is a multiple of the secret one. */
  readonly modulus: bigint;
  readonly #backend: ResidueBackend<unknown>;
  readonly #encryption: Encryption;
  readonly #formula: Recorder;

  constructor(backend: ResidueBackend<unknown>, formula: Recorder) {
    this.modulus = backend.modulus;
    this.#backend = backend;
    this.#encryption = backend.layout.encryption;
    this.#formula = formula;
  }

  /** Reads a ciphertext from the number that all its bytes spell. */
  read(bytes: Natural): CipherParts {
    const { ring, width } = this.#encryption;
    const bits = 8 * this.#backend.layout.partBytes;
    return Array.from({ length: width }, (_, place) =>
      ring.of(bytes.slice((width - 1 - place) * bits, ring.modulus.bits)),
    );
  }

  /** The inverse of `read`. */
  write(c: CipherParts): Natural {
    const { header, layout } = this.#backend;
    const head = Uint8Array.of(...writeHeader({ ...header, kind: 'ciphertext' }), WORKING);
    const shift = 1n << BigInt(8 * layout.partBytes);
    const start = Natural.fromBytes(this.#encryption.ring.workspace, head).deferred(this.#formula);
    const bytes = c.reduce((high, part) => high.times(shift).plus(part.value()), start);
    return bytes.slice(0, 8 * (head.length + layout.bodyBytes));
  }

  random(bits: number): Natural {
    return Natural.random(this.#encryption.ring.workspace, bits, this.#formula);
  }

  /** A uniform number from 0 to `bound` - 1. */
  below(bound: bigint): Natural {
    return this.random(bitLength(bound) + MARGIN_BITS).dividedBy(bound).remainder;
  }

  /** A fresh ciphertext of the scheme's neutral value. */
  fresh(): CipherParts {
    return this.#encryption.mask(this.#formula);
  }

  encrypt(m: Natural): CipherParts {
    return this.plus(this.fresh(), m);
  }

  /** Rerandomizes with the full mask, which hides where `c` came from even from the key holder. */
  refreshed(c: CipherParts): CipherParts {
    const { mask, fullMask = mask } = this.#encryption;
    return this.add(c, fullMask(this.#formula));
  }

  add(a: CipherParts, ...others: CipherParts[]): CipherParts {
    return a.map((part, place) => others.reduce((total, b) => total.times(at(b, place)), part));
  }

  /** Negates `c` in variable time, so `c` must not have been selected by a secret. */
  negatedVartime(c: CipherParts): CipherParts {
    return c.map((part) => part.inverseVartime());
  }

  plus(c: CipherParts, m: Operand): CipherParts {
    return this.embedding(c, this.#reduced(m));
  }

  /** `c` times the embedding of `m`, as it is. Under multiplicative ElGamal that is m² modulo p. */
  embedding(c: CipherParts, m: Natural): CipherParts {
    return this.#backend.layout.withPlaintext(c, m);
  }

  minus(c: CipherParts, m: Operand): CipherParts {
    return this.plus(c, this.#number(this.modulus).minus(this.#reduced(m)));
  }

  times(c: CipherParts, k: Natural): CipherParts {
    return c.map((part) => part.power(k));
  }

  #number(value: Operand): Natural {
    return Natural.of(this.#encryption.ring.workspace, value);
  }

  /** Reduces `m`. Even a known one is recorded, so that the calling thread takes no power of it. */
  #reduced(m: Operand): Natural {
    const value = m instanceof Natural ? m : this.#number(m).deferred(this.#formula);
    return value.dividedBy(this.modulus).remainder;
  }
}

/**
 * Works out `equations` for each row of the columns, on threads. Ciphertexts that come out are the
 * caller's, and numbers are wiped with `secrets`.
 */
export async function evaluate<In extends string, Out extends string>(
  key: BasePublicKey,
  columns: Columns<In>,
  equations: (inputs: Numbers<In>, on: Homomorphism) => Record<Out, Natural | CipherParts>,
  { secrets, activity }: StepContext,
): Promise<(name: Out) => Uint8Array[]> {
  const backend = ringBackend(key);
  const named = Object.entries<readonly Uint8Array[]>(columns);
  const rows = at(named, 0)[1].map(
    (_, index) => Object.fromEntries(named.map(([name, list]) => [name, list[index]])) as Row<In>,
  );
  const sealed = new Set<string>();
  const record = (inputs: Numbers<In>, formula: Recorder): Numbers<Out> => {
    const on = new Homomorphism(backend, formula);
    const results = Object.entries<Natural | CipherParts>(equations(inputs, on));
    for (const [name, value] of results) if (Array.isArray(value)) sealed.add(name);
    return Object.fromEntries(
      results.map(([name, value]) => [name, Array.isArray(value) ? on.write(value) : value]),
    ) as Numbers<Out>;
  };

  await backend.prepare();
  const tables = backend.tables();
  tables?.retain();
  try {
    const results = await evaluateRows(secrets, rows, record, { activity }, tables);
    return (name) => results.map((row) => (sealed.has(name) ? row[name].slice() : row[name]));
  } finally {
    tables?.release();
  }
}

/** {@link evaluate}, where one ciphertext comes out of each row. */
export function computed<In extends string>(
  key: BasePublicKey,
  columns: Columns<In>,
  equation: (inputs: Numbers<In>, on: Homomorphism) => CipherParts,
  activity: Activity,
): Promise<Bytes[]> {
  return withSecrets(key, async (secrets) => {
    const equations = (inputs: Numbers<In>, on: Homomorphism): { c: CipherParts } => ({
      c: equation(inputs, on),
    });
    return (await evaluate(key, columns, equations, { secrets, activity }))('c') as Bytes[];
  });
}
