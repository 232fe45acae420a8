// Who shares a CL-HSM key under which parameters, and the lengths that follow from that.
import { bitLength } from '../../bignum/natural.js';
import type { Form } from '../../classgroup/forms.js';
import { pieces } from '../../core/bytes.js';
import { framed } from '../../core/framing.js';
import { COMPACT } from '../../core/groups.js';
import type { KeySource } from '../../core/key-source.js';
import { readContext } from '../../proofs/context.js';
import type { Activity } from '../../runtime/activity.js';
import { asFlag, checkOptions } from '../../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { SCHEME } from '../../schemes/cl/format.js';
import type { ParameterSet } from '../../schemes/cl/parameter-set.js';
import { ClParameters, importParameters } from '../../schemes/cl/parameters.js';
import { Committee, type Setup } from '../committee.js';
import { factorial } from '../integer-shares.js';
import type { Plan } from '../plan.js';

/** The setup of a key in a class group. */
export interface ClSetup extends Setup {
  /** Parameters of the variant `hsm-qk` that were made from a seed, or their bytes. */
  parameters: ClParameters | KeySource;
  /** Allows bytes of parameters that are weaker than 112 bits. */
  insecure?: boolean | undefined;
}

export interface ClPlan extends Plan {
  /** The caller's context. The committee's holds the parameters too, so signatures cover them. */
  context: Uint8Array;
  parameters: ClParameters;
  parameterSet: ParameterSet;
  /** Δ, the factorial of the number of trustees. */
  delta: bigint;
  coefficientBits: number;
  /** The length of one dealer's share for one trustee. */
  shareBytes: number;
}

export async function readSetup(setup: ClSetup, activity: Activity): Promise<ClPlan> {
  checkOptions(setup, ['threshold', 'trustees', 'context', 'parameters', 'insecure']);
  const { threshold, trustees, parameters: given, insecure = false } = setup;
  asFlag(insecure, 'insecure');
  const context = readContext(setup.context);
  if (given === undefined) {
    const problem = phrase`The setup lacks its ${['parameters']}.`;
    throw invalid(problem, 'Make them with generateParameters.');
  }
  const parameters =
    given instanceof ClParameters
      ? given
      : await importParameters(given, { ...activity.delegate(0), insecure });
  const bound = { threshold, trustees, context: framed([parameters.toBytes(), context]) };
  const committee = await Committee.of(bound, SCHEME.id);
  const parameterSet = ClParameters.parameterSetOf(parameters);
  const count = committee.members.length;
  if (!parameters.hasProofs || (parameterSet.components.primes[0] as bigint) <= count) {
    const problem = phrase`Trustees need ${['parameters']} of the variant hsm-qk, from a seed, whose q is above their number and far shorter than the discriminant.`;
    throw invalid(problem, 'Make them with the defaults.');
  }
  // Fewer than t shares hide the secret, by Braun, Damgård and Orlandi's bound.
  const delta = factorial(count);
  const degree = BigInt(committee.threshold - 1);
  const coefficientBits =
    parameterSet.exponentBits + bitLength(delta * (degree + 1n) ** 2n) + 2 + parameterSet.security;
  const shareBits = coefficientBits + bitLength((degree + 1n) * BigInt(count) ** degree);
  return {
    committee,
    security: parameters.security,
    context,
    parameters,
    parameterSet,
    delta,
    coefficientBits,
    shareBytes: Math.ceil(shareBits / 8),
  };
}

export const formBytesOf = ({ parameterSet }: ClPlan): number =>
  parameterSet.group.encodedBytes[COMPACT];

/** Decompresses a trustee's quadratic forms, unless one is malformed or is not a square. */
export async function readSquares(plan: ClPlan, bytes: Uint8Array): Promise<Form[] | undefined> {
  const { group, orders } = plan.parameterSet;
  const blame = { code: 'INVALID_MESSAGE', name: 'A form' } as const;
  const forms: Form[] = [];
  try {
    for (const piece of pieces(bytes, formBytesOf(plan))) {
      const form = group.decompress(piece, blame);
      orders.checkSquare(group, form, blame);
      forms.push(form);
      await yieldIfDue();
    }
    return forms;
  } catch (error) {
    if (error instanceof BlindsumError && error.code === blame.code) return undefined;
    throw error;
  }
}
