// A Paillier key whose secret exists only as shares (Shoup; Damgård and Jurik). With N = n^s:
//
//     primes   p = 2p' + 1 and q = 2q' + 1, so the squares modulo n^(s+1) are cyclic of order N·p'q'
//     secret   d, which is 0 modulo p'q' and 1 modulo N: c^d = (1 + n)^m for a square c
//     shares   s_i = f(i) mod N·p'q', for a random f of degree threshold - 1 with f(0) = d
//     verify   a random square v, and v_i = v^(s_i)
import { Natural, raised } from '../../bignum/natural.js';
import { Ring } from '../../bignum/ring.js';
import { evaluateRows, type Row } from '../../bignum/rows.js';
import type { Workspace } from '../../bignum/workspace.js';
import { concatenateAll } from '../../core/bytes.js';
import { byteLength } from '../../proofs/paillier/group.js';
import type { Activity } from '../../runtime/activity.js';
import { importPublicKey, type PaillierPublicKey } from '../../schemes/paillier/scheme.js';
import { PRIMES_SHARE, twoPrimes } from '../../schemes/residue/ingredients.js';
import type { Size } from '../../schemes/residue/size.js';

export interface KeyParameters {
  size: Size;
  s: number;
  modular: boolean;
}

interface Sharing {
  publicKey: PaillierPublicKey;
  /** The square v. It, the shares and the verification keys are as long as a raw ciphertext. */
  base: Uint8Array;
  /** Each trustee's s_i and v_i, from i = 1. */
  trustees: Row<'share' | 'verificationKey'>[];
}

/** Makes a key and shares it. The workspace wipes the primes and the shares. */
export async function shareNewKey(
  workspace: Workspace,
  { size, s, modular, threshold, count }: KeyParameters & { threshold: number; count: number },
  activity: Activity,
): Promise<Sharing> {
  const { p, q, n } = await twoPrimes(workspace, size.bits, activity, true);
  const N = raised(n, s);
  const ring = Ring.ofPower(n, s + 1);
  const hidden = p.slice(1).times(q.slice(1));
  const exponents = new Ring(N.times(hidden));
  const d = hidden.times(hidden.inverseVartime(N));
  const coefficients = Array.from({ length: threshold - 1 }, () => exponents.random().value());
  const v = ring.random().squared();

  const trustees = await evaluateRows(
    workspace,
    Array.from({ length: count }, (_, place) => ({ i: Uint8Array.of(place + 1) })),
    ({ i }) => {
      const step = (sum: Natural, next: Natural): Natural =>
        exponents.reduce(i.times(sum).plus(next));
      const secret = [...coefficients, d].reduce(step, Natural.of(workspace, 0));
      return {
        share: secret.slice(0, ring.modulus.bits),
        verificationKey: v.power(secret).value(),
      };
    },
    { activity, share: 1 - PRIMES_SHARE },
  );

  // The base hs of the randomness is made as in the default variant, djn.
  const root = n.minus(new Ring(n).random().squared().value());
  const hs = (await ring.of(root).powerAsync(N, activity)).value().toBigInt();
  const publicKey = await importPublicKey(
    { n: n.toBigInt(), s, hs },
    { ...activity.delegate(0), insecure: size.insecure, modular },
  );
  const [digits, width] = [v.value().toBytes(), byteLength(ring.modulus)];
  return {
    publicKey,
    base: concatenateAll([new Uint8Array(width - digits.length), digits]),
    trustees,
  };
}
