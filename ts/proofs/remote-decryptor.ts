// The calls of whatever decrypts and solves elsewhere: a worker's thread, or a service.
import {
  type Bounds,
  readBounds,
  readOrder,
  SEARCH_OPTIONS,
  type SearchOptions,
  type SearchOrder,
  type Solver,
} from '../core/search.js';
import { type CallOptions, checkCallOptions } from '../runtime/activity.js';
import { asBytes, asList, checkOptions } from '../runtime/arguments.js';
import { mapItems, onlyItem } from '../runtime/errors.js';
import { type CheckedEvidence, EVIDENCE_OPTIONS, type Evidence, readEvidence } from './evidence.js';

/** A checked request to decrypt ciphertexts, or to find the discrete logarithms of points. */
export interface Search {
  action: 'decrypt' | 'solve';
  items: Uint8Array[];
  bounds: Bounds;
  order: SearchOrder;
  evidence: CheckedEvidence | undefined;
}

export function searchOf(
  action: Search['action'],
  list: Iterable<Uint8Array>,
  options: Bounds & SearchOrder & Evidence,
): Search {
  const name = action === 'decrypt' ? 'ciphertext' : 'point';
  const code = action === 'decrypt' ? 'INVALID_CIPHERTEXT' : 'INVALID_ARGUMENT';
  const items = mapItems(asList(list, `${name}s`), (item) => asBytes(item, `A ${name}`, code));
  // To a key that needs no table, `signed` and `modular` say which residue is meant.
  const bounds = { ...readBounds(options), signed: options.signed, modular: options.modular };
  const order = readOrder(options);
  return { action, items, bounds, order, evidence: readEvidence(options, items.length) };
}

type Send = (search: Search, options: CallOptions) => Promise<bigint[]>;

/** Decrypts and solves with a key and a table that are elsewhere. Their holder learns each value. */
export abstract class RemoteDecryptor implements Solver {
  readonly #send: Send;

  protected constructor(send: Send) {
    this.#send = send;
  }

  /** The plaintext of a ciphertext, under the holder's key. */
  decrypt(ciphertext: Uint8Array, options: SearchOptions & Evidence = {}): Promise<bigint> {
    return onlyItem(this.decryptMany([ciphertext], options));
  }

  /** Decrypts a list. The holder first checks any `proofs`, which a served `cl` key needs. */
  async decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options: SearchOptions & Evidence = {},
  ): Promise<bigint[]> {
    checkOptions(options, [...SEARCH_OPTIONS, ...EVIDENCE_OPTIONS]);
    checkCallOptions(options);
    return this.#send(searchOf('decrypt', ciphertexts, options), options);
  }

  /** The value of a point from `secretKey.unmask`, which the holder learns too. */
  solve(point: Uint8Array, options: SearchOptions = {}): Promise<bigint> {
    return onlyItem(this.solveMany([point], options));
  }

  /** Solves each point. This lets the object be the `table` of `secretKey.decrypt`. */
  async solveMany(points: Iterable<Uint8Array>, options: SearchOptions = {}): Promise<bigint[]> {
    checkOptions(options, SEARCH_OPTIONS);
    checkCallOptions(options);
    return this.#send(searchOf('solve', points, options), options);
  }
}
