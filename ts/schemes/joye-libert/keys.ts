// Joye-Libert's keys, which add slots to the common ones. No carry passes from one slot to the next.
import { asPlaintext, type Modularity } from '../../core/plaintexts.js';
import type { schemeBrand } from '../../core/public-key.js';
import { SEARCH_OPTIONS, type SearchOptions } from '../../core/search.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import { Activity } from '../../runtime/activity.js';
import { asList, type Bytes, checkOptions, type Integer } from '../../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, onlyItem } from '../../runtime/errors.js';
import { valuesOf } from '../residue/layout.js';
import type { ResidueBackend } from '../residue/public-key.js';
import { ResidueSecretKey } from '../residue/secret-key.js';
import { PowerOfTwoKey } from './doublings.js';

/** A public key's plain parts. */
export interface PublicComponents extends Modularity {
  /** The product of every p, and q. */
  n: bigint;
  /** One for each slot. */
  y: bigint[];
  /** The bits of a slot, with any guard band. */
  k: number;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** One for each slot. */
  p: bigint[];
  /** The prime of n that has no slot. */
  q: bigint;
}

/** `encrypt` and `addPlain` use the first slot. Every other operation acts on all. */
export class JoyeLibertPublicKey extends PowerOfTwoKey<PublicComponents> {
  /** @internal The scheme's name, for the compiler alone. */
  declare readonly [schemeBrand]?: 'joye-libert';
  /** How many plaintexts one ciphertext holds. */
  readonly slots: number;
  readonly #backend: ResidueBackend<PublicComponents>;

  constructor(backend: ResidueBackend<PublicComponents>) {
    super(backend);
    this.slots = backend.parts.list('y').length;
    this.#backend = backend;
  }

  /** One ciphertext of a plaintext for each slot. */
  encryptSlots(plaintexts: Iterable<Integer>): Bytes {
    const { slots } = this;
    const { layout, engine, codec } = this.#backend;
    const values = mapItems(asList(plaintexts, 'plaintexts'), (m) =>
      asPlaintext(m, this.plaintextRange),
    );
    if (values.length !== slots) {
      const problem = `The key has ${slots} slots, but there are ${values.length} plaintexts.`;
      throw invalid(problem, 'Give one for each.');
    }
    const job = this.#backend.formulaJob(
      'slots',
      [layout.plaintexts(values)],
      (formula) => {
        let parts = layout.encryption.mask(formula);
        for (let slot = 0; slot < slots; slot++)
          parts = layout.withPlaintext(parts, layout.readPlaintext(formula, 0, slot, slots), slot);
        return valuesOf(parts);
      },
      true,
    );
    return engine.call({ ...job, output: codec.slotBytes, read: codec.fromSlot });
  }
}

/** `decryptSlots` gives every slot. `decrypt` gives the first, if the others are zero. */
export class JoyeLibertSecretKey extends ResidueSecretKey<SecretComponents, JoyeLibertPublicKey> {
  /** The plaintext of each slot. Each prime works on a thread of its own. */
  async decryptSlots(ciphertext: Uint8Array, options: SearchOptions = {}): Promise<bigint[]> {
    checkOptions(options, SEARCH_OPTIONS);
    const { slots } = this.publicKey;
    const plaintexts = await Activity.run(options, (activity) =>
      Promise.all(
        Array.from({ length: slots }, (_, slot) =>
          onlyItem(this.decryptSlot([ciphertext], slot, options, activity, 1 / slots)),
        ),
      ),
    );
    this.secret(); // a key that was disposed of meanwhile gives no more answers
    return plaintexts;
  }

  protected override decryptList(list: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    const { slots } = this.publicKey;
    return Activity.run(options, async (activity) => {
      const [first = [], ...others] = await Promise.all(
        Array.from({ length: slots }, (_, slot) =>
          this.decryptSlot(list, slot, slot > 0 ? { modular: true } : options, activity, 1 / slots),
        ),
      );
      const index = first.findIndex((_, item) => others.some((slot) => slot[item] !== 0n));
      if (index < 0) return first;
      const problem = 'The ciphertext has a value in a slot beyond the first.';
      throw new BlindsumError('OUT_OF_RANGE', problem, { hint: 'Use decryptSlots.', index });
    });
  }
}
