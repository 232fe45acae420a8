// The named numbers of a key, to and from its bytes (docs/formats/keys.md) and its components.

import { Natural, type Operand } from '../../bignum/natural.js';
import { MAX_RING_BITS } from '../../bignum/ring.js';
import type { Workspace } from '../../bignum/workspace.js';
import { ByteReader } from '../../core/byte-reader.js';
import { concatenate, sameBytes } from '../../core/bytes.js';
import { FINGERPRINT_BYTES } from '../../core/header.js';
import { type KeySource, unwrapKey } from '../../core/key-source.js';
import { sha256 } from '../../core/sha256.js';
import { type Bytes, isBytes, snapshot, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, phrase, type Text } from '../../runtime/errors.js';

/** The names of a scheme's parts, in the order of their bytes. */
export interface Fields {
  /** The public parts that decide what a ciphertext means, and so make the fingerprint. */
  naming: readonly string[];
  /** The other public parts, which only say how to encrypt. */
  public: readonly string[];
  secret: readonly string[];
  /** Components that are a `number`. */
  small?: readonly string[];
  /** Components that are an array. */
  lists?: readonly string[];
}

export type Visibility = 'naming' | 'public' | 'secret';

const MAX_LIST = 16;
const CHECKSUM_BYTES = 8;
const PART_LIMIT = 1n << BigInt(MAX_RING_BITS);

export function badKey(fault: Text): BlindsumError {
  const problem = phrase`The key is not valid: ${fault}.`;
  return new BlindsumError('INVALID_KEY', problem, 'Check where it came from.');
}

function damagedKey(): BlindsumError {
  const hint = 'It is cut or damaged: restore it from a copy.';
  return new BlindsumError('INVALID_KEY', 'The key does not match its checksum.', hint);
}

/** Refuses the key unless a condition, or a known flag, holds. */
export function demand(holds: boolean | Natural, fault: string): void {
  if (!(holds instanceof Natural ? holds.isSet : holds)) throw badKey(fault);
}

function namesOf({ naming, public: open, secret }: Fields, upTo: Visibility): string[] {
  return [...naming, ...(upTo === 'naming' ? [] : open), ...(upTo === 'secret' ? secret : [])];
}

/**
 * A copy of an importer's source, so that its caller may change or wipe that at once: the components
 * among `fields`, or else key bytes, which the importer wipes.
 */
export function copySource(source: KeySource | object, fields: Fields): Bytes | object {
  if (typeof source !== 'object' || source === null || isBytes(source)) return unwrapKey(source);
  const copyOf = (value: unknown): unknown =>
    Array.isArray(value) ? value.slice(0, MAX_LIST + 1) : snapshot(value, 1);
  const names = ['modular', ...namesOf(fields, 'secret')];
  return Object.fromEntries(names.map((name) => [name, copyOf(Reflect.get(source, name))]));
}

export class Parts {
  readonly workspace: Workspace;
  readonly #fields: Fields;
  readonly #values = new Map<string, Natural[]>();

  constructor(workspace: Workspace, fields: Fields) {
    this.workspace = workspace;
    this.#fields = fields;
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  list(name: string): Natural[] {
    const values = this.#values.get(name);
    if (values) return values;
    throw badKey(`it lacks its part ${name}`);
  }

  get(name: string): Natural {
    return this.list(name)[0] as Natural;
  }

  /** Several parts, to be taken apart by name. */
  pick<const Name extends string>(...names: Name[]): Record<Name, Natural> {
    return Object.fromEntries(names.map((name) => [name, this.get(name)])) as Record<Name, Natural>;
  }

  count(name: string, min: number, max: number): number {
    const count = Number(this.get(name).toBigInt());
    demand(count >= min && count <= max, `${name} is not between ${min} and ${max}`);
    return count;
  }

  set(values: Record<string, Operand | Operand[]>): void {
    for (const [name, value] of Object.entries(values))
      this.#values.set(
        name,
        [value].flat().map((item) => Natural.of(this.workspace, item)),
      );
  }

  /** Sets a part that is missing. */
  fill(name: string, derive: () => Operand): void {
    if (!this.has(name)) this.set({ [name]: derive() });
  }

  /** Names that the scheme does not use, such as another library's cached values, are passed over. */
  readComponents(components: object, upTo: Visibility): void {
    for (const name of namesOf(this.#fields, upTo)) {
      const given: unknown = Reflect.get(components, name);
      if (given === undefined) continue;
      const items = Array.isArray(given) && this.#fields.lists?.includes(name) ? given : [given];
      demand(items.length > 0 && items.length <= MAX_LIST, `${name} has no items or too many`);
      for (const item of items) {
        if (typeof item !== 'bigint' && !Number.isSafeInteger(item))
          throw wrongType(`The key's ${name}`, 'a bigint', item, 'INVALID_KEY');
        demand(item >= 0, `${name} is negative`);
        if (item >= PART_LIMIT) throw tooLong(name);
      }
      this.set({ [name]: items });
    }
  }

  toComponents(upTo: Visibility): object {
    const { small = [], lists = [] } = this.#fields;
    const present = namesOf(this.#fields, upTo).filter((name) => this.has(name));
    return Object.fromEntries(
      present.map((name) => {
        const values = this.list(name).map((value) => value.toBigInt());
        return [
          name,
          lists.includes(name) ? values : small.includes(name) ? Number(values[0]) : values[0],
        ];
      }),
    );
  }

  /** Refuses any bytes but those that `toBody` gives. */
  readBody(body: Uint8Array, upTo: Visibility): void {
    const reader = new ByteReader(body, damagedKey);
    for (const name of namesOf(this.#fields, upTo)) {
      const count = reader.uint(1);
      if (count > (this.#fields.lists?.includes(name) ? MAX_LIST : 1)) throw damagedKey();
      const items = Array.from({ length: count }, () => {
        const bytes = reader.take(reader.uint(2));
        if (bytes.length > MAX_RING_BITS / 8) throw damagedKey();
        return Natural.fromBytes(this.workspace, bytes);
      });
      if (count > 0) this.set({ [name]: items });
    }
    const expected = this.toBody(upTo);
    const differences = expected.reduce((bits, byte, i) => bits | (byte ^ (body[i] ?? 0)), 0);
    if (differences !== 0 || expected.length !== body.length) throw damagedKey();
  }

  #encode(upTo: Visibility): Uint8Array {
    const pieces = namesOf(this.#fields, upTo).flatMap((name) => {
      const items = (this.#values.get(name) ?? []).map((value) => value.toBytes());
      return [
        [items.length],
        ...items.flatMap((item) => [[item.length >> 8, item.length & 255], item]),
      ];
    });
    return this.workspace.hold(concatenate(...pieces));
  }

  /** The parts as bytes, with their checksum. The workspace wipes them. */
  toBody(upTo: Visibility): Uint8Array {
    const encoded = this.#encode(upTo);
    const checksum = sha256(this.workspace.engine, encoded).subarray(0, CHECKSUM_BYTES);
    return this.workspace.hold(concatenate(encoded, checksum));
  }

  fingerprint(scheme: number): Bytes {
    const named = concatenate([scheme, 0], this.#encode('naming'));
    return sha256(this.workspace.engine, named).slice(0, FINGERPRINT_BYTES);
  }

  /** Refuses the key unless its parts give the fingerprint that its header has. */
  checkFingerprint(scheme: number, stored: Uint8Array): void {
    demand(sameBytes(stored, this.fingerprint(scheme)), 'it does not match its fingerprint');
  }
}

export function tooLong(name: string): BlindsumError {
  const problem = `The key's ${name} is so long that using it would take hours.`;
  return new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a key of at most 16,384 bits.');
}
