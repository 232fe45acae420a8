// Gathers the faults of a file, so that one run shows all that there is to correct.
import { BlindsumError } from '../../runtime/errors.js';
import { type FileName, placeOf } from './messages.js';

/** Reading stops at this many kinds of fault. */
const MAX_KINDS = 100;
/** For each kind, this many runs of rows are named, and the rest are counted. */
const MAX_RUNS = 20;

/** Several faults as one error. Its code is that of the first, and its message has a line for each. */
export class FaultList extends BlindsumError {
  readonly faults: readonly BlindsumError[];

  constructor(faults: [BlindsumError, ...BlindsumError[]]) {
    super(faults[0].code, faults.map(({ message }) => message).join('\n'));
    this.faults = faults;
  }
}

/** The rows in which one column has one fault. */
interface Kind {
  fault: BlindsumError;
  column: string | undefined;
  first: number;
  last: number;
  /** The rows after the first. */
  runs: [from: number, to: number][];
  unnamed: number;
}

export class Faults {
  readonly #source: FileName;
  readonly #kinds = new Map<string, Kind>();
  /** The faults that name their own place. */
  readonly #others: BlindsumError[] = [];

  constructor(source: FileName) {
    this.#source = source;
  }

  get isEmpty(): boolean {
    return this.#kinds.size + this.#others.length === 0;
  }

  /** Notes the fault of a row, or of a cell in it. Past the limit, it throws all that it has. */
  addAt(row: number, column: string | undefined, fault: BlindsumError): void {
    const key = `${column}\0${fault.problem.replace(/\d+/g, '')}\0${fault.hint}`;
    const kind = this.#kinds.get(key);
    if (!kind) {
      if (this.#kinds.size === MAX_KINDS) {
        const problem = `${placeOf(this.#source, row)}: Reading stopped here, after ${MAX_KINDS} kinds of fault.`;
        this.add(new BlindsumError('LIMIT_EXCEEDED', problem));
        this.throwIfAny();
      }
      this.#kinds.set(key, { fault, column, first: row, last: row, runs: [], unnamed: 0 });
      return;
    }
    if (row <= kind.last) return;
    kind.last = row;
    const run = kind.runs.at(-1);
    if (run?.[1] === row - 1) run[1] = row;
    else if (kind.runs.length < MAX_RUNS) kind.runs.push([row, row]);
    else kind.unnamed++;
  }

  /** Notes a fault whose message has its place already. */
  add(fault: BlindsumError): void {
    this.#others.push(fault);
  }

  throwIfAny(): void {
    const [first, ...rest] = [...this.#kinds.values()]
      .map((kind) => this.#describe(kind))
      .concat(this.#others);
    if (first) throw rest.length > 0 ? new FaultList([first, ...rest]) : first;
  }

  #describe({ fault, column, first, runs, unnamed }: Kind): BlindsumError {
    const sentences = [`${placeOf(this.#source, first, column)}: ${fault.problem}`];
    if (runs.length > 0) {
      const noun = typeof this.#source !== 'string' && this.#source.byLine ? 'line' : 'row';
      const rows = runs.map(([from, to]) => (from === to ? from : `${from} to ${to}`)).join(', ');
      const plural = /\D/.test(rows) ? 's' : '';
      const more = unnamed > 0 ? ` and ${unnamed} more` : '';
      sentences.push(`The same goes for ${noun}${plural} ${rows}${more}.`);
    }
    return new BlindsumError(fault.code, sentences.join(' '), { hint: fault.hint });
  }
}
