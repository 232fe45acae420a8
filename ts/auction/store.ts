// What a key holder's store keeps of one auction. An entry is written once:
//
//   entry   the auction's header | value | hash of the auction's id, the entry's name and the value
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { isOfLaterVersion, laterVersion } from '../core/later-version.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { toHex } from '../core/text.js';
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, describeCause } from '../runtime/errors.js';
import { recall, settle, type TrusteeStore, within } from '../threshold/store.js';
import type { AuctionSpec } from './auction.js';

type EntryName = 'list' | 'outcome';

function storeFailure(cause: unknown): never {
  if (cause instanceof BlindsumError) throw cause;
  const problem = `The key holder's store failed: ${describeCause(cause)}.`;
  throw new BlindsumError('UNAVAILABLE', problem, { hint: 'Mend it, and settle again.', cause });
}

export class SettlementStore {
  readonly #store: TrusteeStore;
  readonly #spec: AuctionSpec;

  constructor(store: TrusteeStore, spec: AuctionSpec) {
    this.#store = within(store, `auction-${toHex(spec.id)}`);
    this.#spec = spec;
  }

  async recall(name: EntryName): Promise<Uint8Array | undefined> {
    const entry = await recall(this.#store, name).catch(storeFailure);
    return entry && this.#valueIn(name, entry);
  }

  /** Stores a value unless the entry has one already, and gives the value that is then stored. */
  async pin(name: EntryName, value: Uint8Array): Promise<Uint8Array> {
    const entry = await settle(this.#store, name, this.#entryOf(name, value)).catch(storeFailure);
    return this.#valueIn(name, entry);
  }

  #entryOf(name: EntryName, value: Uint8Array): Bytes {
    const { algebra, id, headers } = this.#spec;
    const checksum = Transcript.hash(algebra, 'auction/store', [id, name, value]);
    return concatenateAll([headers.auction, value, checksum]);
  }

  #valueIn(name: EntryName, entry: Uint8Array): Uint8Array {
    const value = entry.subarray(this.#spec.headers.auction.length, -SHA256_BYTES);
    if (sameBytes(entry, this.#entryOf(name, value))) return value;
    if (isOfLaterVersion(entry)) throw laterVersion(`The ${name} in the key holder's store`);
    const problem = `The key holder's store has a damaged ${name}.`;
    throw new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
  }
}
