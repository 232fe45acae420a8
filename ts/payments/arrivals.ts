// What has reached an account and is still pending. Each arrival leaves a running total, so that a
// collection can take exactly what its owner saw, whatever has arrived since.
import { sameBytes, startsWith } from '../core/bytes.js';
import { type Balance, combineBalances, plainBalance } from './balances.js';
import type { PaymentsModule } from './module.js';

/** An account's running totals of arrivals. It is immutable: a change gives a new object. */
export class Arrivals {
  /**
   * The totals, starting with what was collected. Successors append to this same array, so only the
   * first `#count` are this object's. Any others are from a draft, which may have been dropped.
   */
  readonly #totals: Balance[];
  readonly #count: number;

  private constructor(totals: Balance[], count = totals.length) {
    this.#totals = totals;
    this.#count = count;
  }

  static none(module: PaymentsModule): Arrivals {
    return new Arrivals([plainBalance(module)]);
  }

  /** Rebuilds the arrivals whose `earlier` and `latest` were saved. */
  static restore(module: PaymentsModule, earlier: Balance[], latest: Balance): Arrivals {
    return earlier.length > 0
      ? new Arrivals([...earlier, latest])
      : Arrivals.none(module).#followedBy(latest);
  }

  get #collected(): Balance {
    return this.#totals[0] as Balance;
  }

  /** The total after the last arrival. */
  get latest(): Balance {
    return this.#totals[this.#count - 1] as Balance;
  }

  /** The totals before `latest`. A zero is left out if it is the only one. */
  get earlier(): Balance[] {
    const isImplied = this.#count === 2 && this.#collected.every((byte) => byte === 0);
    return isImplied ? [] : this.#totals.slice(0, this.#count - 1);
  }

  pending(module: PaymentsModule): Balance {
    return combineBalances(module, 'subtract', this.latest, this.#collected);
  }

  #followedBy(total: Balance): Arrivals {
    if (sameBytes(total, this.latest)) return this;
    this.#totals[this.#count] = total;
    return new Arrivals(this.#totals, this.#count + 1);
  }

  plus(module: PaymentsModule, amount: Balance): Arrivals {
    return this.#followedBy(combineBalances(module, 'add', this.latest, amount));
  }

  /**
   * Splits off the arrivals whose sum is `seen`, a commitment and the owner's handle; without it, all
   * of them. Gives `undefined` if `seen` has not been the pending balance since the last collection.
   */
  collect(
    module: PaymentsModule,
    seen: Uint8Array | undefined,
  ): { amount: Balance; rest: Arrivals } | undefined {
    const last = this.#count - 1;
    let at = last;
    if (seen) {
      const total = combineBalances(module, 'add', this.#collected, seen).subarray(0, seen.length);
      while (at >= 0 && !startsWith(this.#totals[at] as Balance, total)) at--;
      if (at < 0) return undefined;
    }
    return {
      amount: combineBalances(module, 'subtract', this.#totals[at] as Balance, this.#collected),
      rest: at === last ? Arrivals.none(module) : new Arrivals(this.#totals.slice(at, last + 1)),
    };
  }
}
