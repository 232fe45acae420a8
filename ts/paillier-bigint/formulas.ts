// Formulas as synchronous functions of bigints.
import { builds } from '#inline/residue-rings';
import { Recorder } from '../bignum/formula.js';
import { fromBigEndian, Natural } from '../bignum/natural.js';
import { Workspace } from '../bignum/workspace.js';
import { integerWriter } from '../core/integers.js';
import { Engine } from '../runtime/engine.js';
import { instantiateSync } from '../runtime/loader.js';

/** Its arguments are not negative, and each is below the bound that the formula declared for it. */
export type Evaluate = (...values: bigint[]) => bigint;

/** Declares a formula's next argument, which is below 2^bits. */
export type NextArgument = (bits: number) => Natural;

let engine: Engine | undefined;

/** The module for rings, compiled on first use from builds that are part of the script. */
export function inlineEngine(): Engine {
  engine ??= new Engine(instantiateSync(builds));
  return engine;
}

/** Records `equations` once. What they work out from known numbers is not repeated at each call. */
export function compile(
  equations: (workspace: Workspace, argument: NextArgument, formula: Recorder) => Natural,
): Evaluate {
  return Workspace.with(inlineEngine(), (workspace) => {
    const formula = new Recorder();
    const widths: number[] = [];
    const argument: NextArgument = (bits) => {
      const input = widths.push(8 * Math.ceil(bits / 64)) - 1;
      return new Natural(workspace, formula.record('readLittle', bits, [], [input, 0, 0]));
    };
    const result = equations(workspace, argument, formula);
    const output = Math.ceil(result.bits / 8);
    formula.record('write', 0, [result.cell], [output, 0, 0]);
    const { bytes } = formula.compile();
    return (...values) => {
      const operands = widths.map((width, i) => integerWriter(values.slice(i, i + 1), width));
      const inputs = [bytes, undefined, ...operands];
      return inlineEngine().call({ operation: 'evaluate', inputs, output, read: fromBigEndian });
    };
  });
}
