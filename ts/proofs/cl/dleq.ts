// DLEQ among the squares of a class group. It is sound under the assumptions in system.ts.
import { Natural } from '../../bignum/natural.js';
import type { Form } from '../../classgroup/forms.js';
import type { ParameterSet } from '../../schemes/cl/parameter-set.js';
import { UnknownOrderDleq, type UnknownOrderGroup } from '../dleq/unknown-order.js';
import { Transcript } from '../transcript.js';
import { challengeBitsOf, challengeOf } from './challenge.js';

/** Proofs for an exponent below 2^secretBits. */
export function classGroupDleq(
  parameterSet: ParameterSet,
  secretBits: number,
): UnknownOrderDleq<Form> {
  const { group } = parameterSet;
  const domain = { engine: group.engine, domainFields: [] };
  const squares: UnknownOrderGroup<Form> = {
    powers(bases, { workspace, bytes }, { activity }) {
      const r = Natural.fromBytes(workspace, bytes);
      return Promise.all(bases.map((base) => group.multiExpAsync([[base, r]], activity)));
    },
    quotients: ({ pairs }, z, e, { activity }) =>
      Promise.all(
        pairs.map(([base, power]) =>
          group.multiExpAsync(
            [
              [base, z],
              [power, -e],
            ],
            activity,
          ),
        ),
      ),
    challenge({ hash, pairs }, commitments) {
      const forms = [...pairs.flat(), ...commitments].map((form) => group.compress(form));
      return challengeOf(parameterSet, Transcript.hash(domain, 'cl/logarithm', [hash, ...forms]));
    },
  };
  const challenge = challengeBitsOf(parameterSet);
  const nonce = secretBits + challenge + parameterSet.security;
  return new UnknownOrderDleq(squares, { challenge, nonce, response: nonce + 1 });
}
