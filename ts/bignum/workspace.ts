// Where numbers live. An operation on known numbers is worked out at once; one that involves the
// input of a formula is recorded in it. So one set of equations serves to make keys and to use them.
import type { Activity } from '../runtime/activity.js';
import { copied, type Engine } from '../runtime/engine.js';
import type { Call } from '../runtime/job.js';
import { type Cell, type Opcode, Recorder, roomFor } from './formula.js';
import { loadRings } from './module.js';
import { resultOf, type Steps } from './steps.js';

export class Workspace {
  readonly engine: Engine;
  /** A workspace that is never wiped, such as a public key's, holds on to nothing. */
  #held: Uint8Array[] | undefined;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** Runs `body` in a workspace that is wiped afterwards, whether it returns or resolves. */
  static with<T>(engine: Engine, body: (workspace: Workspace) => T): T {
    const workspace = new Workspace(engine);
    const held: Uint8Array[] = [];
    workspace.#held = held;
    const wipe = (): void => {
      for (const bytes of held.splice(0)) bytes.fill(0);
    };
    let result: T | undefined;
    try {
      result = body(workspace);
      return result instanceof Promise ? (result.finally(wipe) as T) : result;
    } finally {
      if (!(result instanceof Promise)) wipe();
    }
  }

  /** Takes over some bytes, to wipe them with the rest. */
  hold(bytes: Uint8Array): Uint8Array {
    this.#held?.push(bytes);
    return bytes;
  }

  apply(opcode: Opcode, bits: number, operands: Cell[], numbers?: number[]): Cell {
    const recorder = operands.find((cell) => cell.recorder)?.recorder;
    const result = (recorder ?? new Recorder()).record(opcode, bits, operands, numbers);
    return recorder ? result : this.engine.call(this.#working(result));
  }

  /** Works out a recorded result off the calling thread. */
  evaluateAsync(result: Cell, activity: Activity): Promise<Cell> {
    return this.engine.run(this.#working(result), { activity });
  }

  /** Works out a recorded result as one of several steps. */
  evaluation(result: Cell): Steps<Cell> {
    return resultOf(this.#working(result));
  }

  #working(result: Cell): Call<Cell> {
    result.fixed = ['output', 0];
    const { bytes, isHeavy } = (result.recorder as Recorder).compile();
    return {
      operation: 'evaluate',
      inputs: [this.hold(bytes)],
      output: roomFor(result),
      isHeavy,
      read: (output) => ({ bits: result.bits, bytes: this.hold(copied(output)) }),
    };
  }
}

/** {@link Workspace.with}, in the module for rings. */
export async function withWorkspace<T>(use: (workspace: Workspace) => Promise<T>): Promise<T> {
  return Workspace.with((await loadRings()).engine, use);
}
