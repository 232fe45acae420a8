// A public key, over the operations of wasm/schemes/cl/cl.c.
import { bitLength } from '../../bignum/natural.js';
import { coefficientsOf, type Form } from '../../classgroup/forms.js';
import { type Numeral, numberBytes, numberList } from '../../classgroup/numbers.js';
import type { KeyCall, KeyOperation, PublicKeyBackend } from '../../core/base-public-key.js';
import { CiphertextCodec } from '../../core/ciphertext.js';
import { COMPACT, type PointEncoding, WORKING } from '../../core/groups.js';
import type { Header } from '../../core/header.js';
import { centredRange, type Range } from '../../core/plaintexts.js';
import { PublicKey, type schemeBrand } from '../../core/public-key.js';
import type { KeyTable } from '../../core/table-cache.js';
import { toHex } from '../../core/text.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Engine } from '../../runtime/engine.js';
import type { Input } from '../../runtime/job.js';
import type { Parts } from '../residue/parts.js';
import { formParts, partsOf, SCHEME, writeParameters } from './format.js';
import type { ParameterComponents, ParameterSet } from './parameter-set.js';
import { ClParameters } from './parameters.js';
import type { SetupContext } from './setup.js';

/** A public key's plain parts. */
export interface PublicComponents extends ParameterComponents {
  /** The public form g^x. */
  h: Form;
}

/** The two forms of a ciphertext are worked on apart, and so on two threads. */
const HALVES = 2;

export class ClBackend implements PublicKeyBackend<PublicComponents> {
  readonly scheme = SCHEME.name;
  readonly parameterSet: ParameterSet;
  readonly parameters: ClParameters;
  readonly h: Form;
  readonly engine: Engine;
  readonly header: Omit<Header, 'kind'>;
  readonly body: Bytes;
  readonly codec: CiphertextCodec;
  readonly plaintextRange: Range;
  readonly modulus: bigint;
  readonly modular = true;
  /** The first input of every operation. */
  readonly key: Bytes;
  readonly #table: KeyTable;

  private constructor(
    parameterSet: ParameterSet,
    h: Form,
    lifted: Form,
    { workspace }: SetupContext,
  ) {
    const { orders, group, components, module } = parameterSet;
    const { modulus, suborder } = orders;
    this.parameterSet = parameterSet;
    this.parameters = new ClParameters(parameterSet, workspace);
    this.h = h;
    this.engine = module.engine;
    const parts = this.writeTo(partsOf(workspace, 'public key'));
    this.header = { scheme: SCHEME.id, group: 0, fingerprint: parts.fingerprint(SCHEME.id) };
    this.body = parts.toBody('public').slice();
    const bodyBytes = (form: PointEncoding): number =>
      group.encodedBytes[form] + suborder.encodedBytes[form];
    this.codec = new CiphertextCodec(this.header, [bodyBytes(WORKING), bodyBytes(COMPACT)]);
    this.plaintextRange = centredRange(modulus);
    this.modulus = modulus;
    this.key = numberBytes([
      ...orders.numbers,
      Number(components.compact),
      parameterSet.exponentBits,
      parameterSet.fullExponentBits,
      ...[components.g, lifted].flatMap(coefficientsOf),
    ]);
    const tableBytes = group.combBytes + suborder.combBytes;
    const combs = { operation: 'combs', count: HALVES, inputs: [this.key], isHeavy: true };
    this.#table = module.keyTables.tableFor(toHex(this.body), (activity) =>
      this.engine.make(combs, tableBytes, { activity }),
    );
  }

  /** Makes the backend of the public form h, which it checks. */
  static async open(
    parameterSet: ParameterSet,
    h: Form,
    context: SetupContext,
  ): Promise<ClBackend> {
    parameterSet.checkBase(h, { code: 'INVALID_KEY', name: "The key's h" });
    const lifted = parameterSet.components.compact
      ? await parameterSet.orders.toSuborder(h, context.activity)
      : h;
    return new ClBackend(parameterSet, h, lifted, context);
  }

  writeTo(parts: Parts): Parts {
    writeParameters(parts, this.parameterSet.components);
    parts.set({ h: formParts(this.h) });
    return parts;
  }

  prepare(): Promise<void> {
    return this.#table.prepare();
  }

  components(): PublicComponents {
    return { ...this.parameterSet.toComponents(), h: { ...this.h } };
  }

  plaintexts(values: readonly Numeral[]): Input {
    return numberList(values, bitLength(this.modulus));
  }

  weights(values: readonly bigint[]): Input {
    return this.plaintexts(values);
  }

  job(operation: KeyOperation | 'encrypt_with', operands: Input[]): KeyCall {
    const masks = ['encrypt', 'encrypt_with', 'rerandomize'].includes(operation);
    return {
      operation: operation === 'spend_zero' ? 'add_plain' : operation,
      inputs: [this.key, masks ? this.#table.get() : undefined, ...operands],
      isHeavy: masks || operation === 'scale' || operation === 'dot',
      pieces: operation === 'sum' || operation === 'dot' ? 1 : HALVES,
    };
  }
}

/** Encrypts integers modulo `parameters.modulus`, and adds them. */
export class ClPublicKey extends PublicKey<PublicComponents> {
  /** @internal The scheme's name, for the compiler alone. */
  declare readonly [schemeBrand]?: 'cl';
  /** The key's class group, which other keys may share. */
  readonly parameters: ClParameters;
  readonly #backend: ClBackend;

  /** Keys come from `generateKeys` and `importPublicKey`. */
  constructor(backend: ClBackend) {
    super(backend);
    this.parameters = backend.parameters;
    this.#backend = backend;
  }

  /** @internal */
  static backendOf(key: ClPublicKey): ClBackend {
    return key.#backend;
  }
}
