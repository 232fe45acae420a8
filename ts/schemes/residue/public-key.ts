// The backend of a public key over a ring: each operation is a formula, recorded on first use.
import { type Cell, type Formula, Recorder, roomFor } from '../../bignum/formula.js';
import type { Natural } from '../../bignum/natural.js';
import type { Residue } from '../../bignum/ring.js';
import { Workspace } from '../../bignum/workspace.js';
import type { KeyCall, KeyOperation, PublicKeyBackend } from '../../core/base-public-key.js';
import { CiphertextCodec } from '../../core/ciphertext.js';
import type { Header } from '../../core/header.js';
import { words } from '../../core/integers.js';
import type { KeyModule } from '../../core/key-module.js';
import { choosePlaintexts, type Range } from '../../core/plaintexts.js';
import type { KeyTable } from '../../core/table-cache.js';
import { toHex } from '../../core/text.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { type Engine, ignored } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import type { Input } from '../../runtime/job.js';
import type { AnyDescriptor, FixedBase } from './descriptor.js';
import { Layout, valuesOf, type Weights } from './layout.js';
import { Parts } from './parts.js';

export class ResidueBackend<Components> implements PublicKeyBackend<Components> {
  readonly scheme: string;
  readonly engine: Engine;
  readonly header: Omit<Header, 'kind'>;
  readonly body: Bytes;
  readonly codec: CiphertextCodec;
  readonly plaintextRange: Range;
  readonly modulus: bigint;
  readonly modular: boolean;
  readonly layout: Layout;
  readonly parts: Parts;
  readonly #formulas = new Map<string, Formula>();
  /** The key's fixed bases, whose combs lie one after another in its table. */
  readonly #bases: { base: Residue; bits: number; offset: number }[] = [];
  readonly #table: KeyTable;
  #tableBytes = 0;

  /** Checks the public parts, and copies them out of their workspace. */
  constructor(
    { engine, keyTables }: KeyModule,
    descriptor: AnyDescriptor,
    given: Parts,
    insecure: boolean,
    modular: boolean | undefined,
  ) {
    const body = given.toBody('public');
    this.parts = new Parts(new Workspace(engine), descriptor.fields);
    this.parts.readBody(body, 'public');
    this.layout = new Layout(descriptor.encryption(this.parts, this.#fixedBase, insecure));
    const space = choosePlaintexts(descriptor.name, this.layout.ranges, modular);
    this.scheme = descriptor.name;
    this.engine = engine;
    this.header = {
      scheme: descriptor.id,
      group: 0,
      fingerprint: this.parts.fingerprint(descriptor.id),
      ...space.stated,
    };
    this.body = body.slice();
    this.codec = new CiphertextCodec(this.header, [this.layout.bodyBytes]);
    this.plaintextRange = space.plaintextRange;
    this.modular = space.modular;
    this.modulus = this.layout.encryption.modulus;
    this.#table = keyTables.tableFor(`${descriptor.id} ${toHex(body)}`, (activity) =>
      this.#buildTable(activity),
    );
  }

  readonly #fixedBase: FixedBase = (base, bits) => {
    const offset = this.#tableBytes;
    const comb: Cell = { bits: base.ring.combBits(bits), fixed: ['tables', offset] };
    this.#bases.push({ base, bits, offset });
    this.#tableBytes += roomFor(comb);
    return (exponent) =>
      exponent.cell.recorder?.hasTables
        ? base.ring.combPower(comb, exponent, bits)
        : base.power(exponent, bits);
  };

  #buildTable(activity: Activity): Promise<Block> {
    return this.engine.heap.allocateFor(this.#tableBytes, async (output) => {
      const builds = this.#bases.map(({ base, bits, offset }) => {
        const formula = new Recorder();
        base.deferred(formula).comb(bits).fixed = ['output', offset];
        const inputs = [formula.compile().bytes];
        const call = { operation: 'evaluate', inputs, output, isHeavy: true, read: ignored };
        return this.engine.run(call, { activity });
      });
      await Promise.all(builds);
      return output;
    });
  }

  async prepare(): Promise<void> {
    if (this.#bases.length > 0) await this.#table.prepare();
  }

  /** The combs of the key's fixed bases, if it has any and they are built. */
  tables(): Block | undefined {
    return this.#bases.length > 0 ? this.#table.get() : undefined;
  }

  components(): Components {
    return this.parts.toComponents('public') as Components;
  }

  plaintexts(values: readonly bigint[]): Input {
    return this.layout.plaintexts(values);
  }

  weights(values: readonly bigint[]): Input {
    return this.layout.weights(values);
  }

  /** The job of a formula that gives a ciphertext. `name` stands for all that `record` depends on. */
  formulaJob(
    name: string,
    operands: Input[],
    record: (formula: Recorder) => Natural[],
    usesTable = false,
  ): KeyCall {
    const table = usesTable ? this.tables() : undefined;
    const key = `${name} ${table !== undefined}`;
    let formula = this.#formulas.get(key);
    if (!formula) {
      const recorder = new Recorder(table !== undefined);
      this.layout.writeParts(recorder, record(recorder));
      formula = recorder.compile();
      this.#formulas.set(key, formula);
    }
    return {
      operation: 'evaluate',
      inputs: [formula.bytes, table, ...operands],
      isHeavy: formula.isHeavy,
    };
  }

  job(operation: KeyOperation, operands: Input[]): KeyCall {
    const bits = operation === 'scale' || operation === 'dot' ? (operands[1] as Weights).bits : 0;
    if (operation === 'sum' || operation === 'dot') {
      const { ring, width, needsJacobi } = this.layout.encryption;
      const inputs = [ring.cell.bytes, words(width, Number(needsJacobi), bits), ...operands];
      return { operation, inputs, isHeavy: operation === 'dot' };
    }
    const name = operation === 'encrypt' && operands.length === 0 ? 'zero' : operation;
    const usesTable = ['zero', 'encrypt', 'rerandomize', 'add_plain', 'spend_zero'].includes(name);
    return this.formulaJob(
      `${name} ${bits}`,
      operands,
      (formula) => this.#record(name, formula, bits),
      usesTable,
    );
  }

  #record(
    operation: Exclude<KeyOperation, 'sum' | 'dot'> | 'zero',
    formula: Recorder,
    weightBits: number,
  ): Natural[] {
    const { layout } = this;
    const { ring, mask, fullMask = mask } = layout.encryption;
    const enter = (parts: Natural[]): Residue[] => parts.map((part) => ring.of(part));
    const times = (a: Residue[], b: Residue[]): Natural[] =>
      a.map((part, place) => part.times(b[place] as Residue).value());
    const unchecked = (input: number): Natural[] => layout.readParts(formula, input);
    const members = (): Natural[] => layout.readMembers(formula, 0);
    const inverses = (parts: Natural[]): Natural[] =>
      parts.map((part) => part.inverseVartime(ring.modulus));
    const plusPlaintext = (parts: Residue[], input: number): Natural[] =>
      valuesOf(layout.withPlaintext(parts, layout.readPlaintext(formula, input)));
    // One test of the result does for two of the inputs: a factor that is no unit shows in it.
    const tested = (result: Natural[]): Natural[] => layout.requireMembersVartime(result);

    switch (operation) {
      case 'zero':
        return valuesOf(mask(formula));
      case 'encrypt':
        return plusPlaintext(mask(formula), 0);
      case 'spend_zero':
        return plusPlaintext(enter(unchecked(0)), 1);
      case 'add_plain':
        return plusPlaintext(enter(members()), 1);
      case 'rerandomize':
        return times(enter(members()), fullMask(formula));
      case 'recode':
        return members();
      case 'add':
        return tested(times(enter(unchecked(0)), enter(unchecked(1))));
      case 'subtract':
        return tested(times(enter(unchecked(0)), enter(inverses(unchecked(1)))));
      case 'negate':
        return inverses(members());
      case 'scale': {
        const parts = members();
        const { isNegative, size } = layout.readWeight(formula, 1, weightBits);
        return parts.map((part) =>
          ring
            .of(isNegative.select(part.inverseVartime(ring.modulus), part))
            .power(size)
            .value(),
        );
      }
    }
  }
}
