// The N-th roots and logarithms that only the holder of the primes can compute. They are
// constant-time, since every inverse of a secret is taken as a power.
import type { Natural } from '../../bignum/natural.js';
import type { Residue } from '../../bignum/ring.js';
import { evaluateRow, evaluateRows, type Row } from '../../bignum/rows.js';
import { keyBody } from '../../core/header.js';
import type { SecretKey } from '../../core/secret-key.js';
import type { Activity } from '../../runtime/activity.js';
import { FIELDS } from '../../schemes/paillier/key.js';
import { logarithm } from '../../schemes/residue/ingredients.js';
import { Parts } from '../../schemes/residue/parts.js';
import type { PaillierGroup } from './group.js';

/** The inverse modulo N, by Euler's theorem. `totient` is that of n. */
function inverseOf({ plaintexts, N, n }: PaillierGroup, value: Natural, totient: Natural): Residue {
  return plaintexts.of(value).power(totient.times(N.exactlyOver(n)).minus(1));
}

/** The secrets of a key, which are wiped with its group's workspace. */
export class Trapdoor {
  readonly #group: PaillierGroup;
  readonly #activity: Activity;
  /** The totient of n, and the inverse d of N modulo it. */
  readonly #secrets: Row<'totient' | 'd'>;

  private constructor(group: PaillierGroup, activity: Activity, secrets: Row<'totient' | 'd'>) {
    this.#group = group;
    this.#activity = activity;
    this.#secrets = secrets;
  }

  static async of(group: PaillierGroup, key: SecretKey, activity: Activity): Promise<Trapdoor> {
    const { workspace, N, n } = group;
    const parts = new Parts(workspace, FIELDS);
    parts.readBody(keyBody(workspace.hold(key.toBytes())), 'secret');
    const secrets = await evaluateRow(
      workspace,
      { p: parts.get('p').toBytes(), q: parts.get('q').toBytes() },
      ({ p, q }) => {
        const totient = p.minus(1).times(q.minus(1)).slice(0, n.bits);
        const multiple = totient.times(N.minus(inverseOf(group, totient, totient).value()));
        return { totient, d: multiple.plus(1).exactlyOver(N).slice(0, n.bits) };
      },
      { activity },
    );
    return new Trapdoor(group, activity, secrets);
  }

  /** Finds, for each c and m, the x below n with c = g^m · x^N modulo n. */
  async roots(rows: Row<'c' | 'm'>[], share = 0): Promise<Uint8Array[]> {
    const { workspace, roots, plaintexts, g, isSimple } = this.#group;
    const found = await evaluateRows(
      workspace,
      rows.map((row) => ({ ...row, d: this.#secrets.d })),
      ({ c, m, d }) => {
        const embedded = isSimple
          ? roots.of(1)
          : roots.of(g).inverseVartime().power(plaintexts.reduce(m));
        // Without the Chinese remainder theorem, a fault cannot spoil a root modulo one prime only.
        return { x: roots.of(c).times(embedded).power(d).value() };
      },
      { activity: this.#activity, share },
    );
    return found.map(({ x }) => x);
  }

  /** The plaintext of 1 + n, read as a ciphertext. */
  async plaintextOfOnePlusN(): Promise<Uint8Array> {
    const group = this.#group;
    const { m } = await evaluateRow(
      group.workspace,
      this.#secrets,
      ({ totient }) => {
        const { ciphertexts, plaintexts, g, n, s } = group;
        const logOf = (base: Natural): Natural =>
          logarithm(ciphertexts.of(base).power(totient), n, s);
        return {
          m: plaintexts
            .of(logOf(n.plus(1)))
            .times(inverseOf(group, logOf(g), totient))
            .value(),
        };
      },
      { activity: this.#activity },
    );
    return m;
  }
}
