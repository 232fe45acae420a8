// Parameters as users hold them: public, and shared by any number of keys.

import { bitLength } from '../../bignum/natural.js';
import type { Workspace } from '../../bignum/workspace.js';
import { concatenate } from '../../core/bytes.js';
import { writeHeader } from '../../core/header.js';
import type { KeySource } from '../../core/key-source.js';
import { toHex, toText } from '../../core/text.js';
import { CALL_OPTIONS } from '../../runtime/activity.js';
import { type Bytes, checkOptions } from '../../runtime/arguments.js';
import { type ImportOptions, readImportOptions } from '../import-options.js';
import { copySource } from '../residue/parts.js';
import { fieldsOf, partsOf, readUnchecked, SCHEME, writeParameters } from './format.js';
import { type ParameterOptions, readParameterOptions, SHAPE_OPTIONS } from './options.js';
import type { ParameterComponents, ParameterSet } from './parameter-set.js';
import { makeParameterSet, openParameterSet, runSetup } from './setup.js';
import { WEAKEST_SECURITY } from './shape.js';
import type { VariantName } from './variants.js';

/** What `importParameters` needs of `components()`. The rest has the defaults of `generateKeys`. */
export type ParameterSource = Partial<ParameterComponents> &
  Pick<ParameterComponents, 'primes' | 'cofactor' | 'g'>;

/**
 * Whether nobody can have chosen the group. Only the cofactor is hashed, so a q that leaves it no
 * room settles the discriminant: that of a Mersenne prime has elements of low, known order.
 */
function isUnchosen({ components: { seed, cofactor }, security }: ParameterSet): boolean {
  return seed !== undefined && (security < WEAKEST_SECURITY || bitLength(cofactor) >= 2 * security);
}

/** A class group with its easy subgroup and its generator. */
export class ClParameters {
  /** The scheme that the parameters are for. */
  readonly variant: VariantName;
  /** Whether keys, and half of each ciphertext, are in the maximal order. */
  readonly compact: boolean;
  /** Plaintexts count modulo this. */
  readonly modulus: bigint;
  /** The discriminant of the suborder, for `ClassGroup.create`. */
  readonly discriminant: bigint;
  /** The discriminant of the maximal order. */
  readonly fundamentalDiscriminant: bigint;
  /** The level of security, in bits. */
  readonly security: number;
  /** Whether their keys have proofs and threshold decryption: `hsm-qk` with a seed and room for it. */
  readonly hasProofs: boolean;
  /** Sixteen hex digits that identify the parameters. */
  readonly fingerprint: string;
  readonly #parameterSet: ParameterSet;
  readonly #bytes: Uint8Array;

  /** Parameters come from `generateParameters`, `importParameters` and a key's `parameters`. */
  constructor(parameterSet: ParameterSet, workspace: Workspace) {
    const parts = partsOf(workspace, 'parameters');
    writeParameters(parts, parameterSet.components);
    const fingerprint = parts.fingerprint(SCHEME.id);
    const header = writeHeader({ kind: 'parameters', scheme: SCHEME.id, group: 0, fingerprint });
    this.variant = parameterSet.components.variant;
    this.compact = parameterSet.components.compact;
    this.modulus = parameterSet.orders.modulus;
    this.discriminant = parameterSet.orders.suborder.discriminant;
    this.fundamentalDiscriminant = parameterSet.orders.maximal.discriminant;
    const qBits = bitLength(parameterSet.components.primes[0] as bigint);
    this.security =
      this.variant === 'hsm-qk' ? Math.min(parameterSet.security, qBits) : parameterSet.security;
    this.hasProofs = this.variant === 'hsm-qk' && isUnchosen(parameterSet);
    this.fingerprint = toHex(fingerprint);
    this.#parameterSet = parameterSet;
    this.#bytes = concatenate(header, parts.toBody('public'));
  }

  /** @internal */
  static parameterSetOf(parameters: ClParameters): ParameterSet {
    return parameters.#parameterSet;
  }

  /** The seed that the parameters were checked against. Without one, they are taken on trust. */
  get seed(): Bytes | undefined {
    return this.#parameterSet.components.seed?.slice();
  }

  /** The parameters as bytes, which `importParameters` takes. */
  toBytes(): Bytes {
    return this.#bytes.slice();
  }

  /** The parameters as text, which `importParameters` takes. */
  toJSON(): string {
    return toText(this.#bytes);
  }

  /** The plain parts of the parameters. */
  components(): ParameterComponents {
    return this.#parameterSet.toComponents();
  }
}

/**
 * Makes parameters, which follow from the seed and the options alone. Those of `hsm-2k` have no
 * seed, and their users must trust whoever ran this.
 *
 * @example
 * const parameters = await generateParameters({ seed: 'wallet of 2027' });
 * const { publicKey, secretKey } = await generateKeys({ parameters });
 */
export async function generateParameters(options: ParameterOptions = {}): Promise<ClParameters> {
  checkOptions(options, [...SHAPE_OPTIONS, 'insecure', ...CALL_OPTIONS]);
  const requested = readParameterOptions(options);
  return runSetup(options, async (context) => {
    const parameterSet = await makeParameterSet(requested, context);
    return new ClParameters(parameterSet, context.workspace);
  });
}

/** Takes `toBytes()`, its text or `components()`. Parameters with a seed are derived again from it. */
export async function importParameters(
  source: KeySource | ParameterSource,
  options: ImportOptions = {},
): Promise<ClParameters> {
  const checks = { insecure: readImportOptions(options), repeatsSearch: true };
  const own = copySource(source, fieldsOf('parameters'));
  return runSetup(options, async (context) => {
    const { parameters } = readUnchecked(context.workspace, own, 'parameters');
    return new ClParameters(await openParameterSet(parameters, checks, context), context.workspace);
  });
}
