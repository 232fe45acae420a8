// One transaction on a board: it reads the head and some notes of the index, adds entries to the
// log, and commits all of that only if nobody else has appended meanwhile.
import { concatenateAll } from '../core/bytes.js';
import { laterVersion } from '../core/later-version.js';
import { fromText, toText } from '../core/text.js';
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedTerms } from './application.js';
import { shortfallOf } from './closing.js';
import type { Fault, Stage } from './link.js';
import { List, type ListSize, type Notes } from './list.js';
import { addLeaf, leafHash, rootOfPeaks } from './merkle.js';
import { pageCount } from './roll.js';
import type { BoardLog } from './storage.js';
import { deadlineOf } from './terms.js';

/** The messages that a trustee sends once. */
export type Step = 'join' | 'deal' | 'confirmation' | 'endorsement' | 'release';

/** A trustee's latest offer. */
export interface HeldOffer {
  trustee: number;
  text: string;
  cheats: number[];
  silent: number[];
  /** How many offers the trustee has made, but for those after a run that another ended. */
  made: number;
  isWaiting: boolean;
}

/** The note that every append rewrites. Bytes are in base64. */
export interface Head {
  version: 1;
  length: number;
  pages: number;
  /** The trustees who have done each step. */
  steps: Record<Step, number[]>;
  /** The id of the key, and the position in the log after which entries come. */
  key?: { id: string; from: number };
  list: ListSize;
  peaks: string[];
  /** The summary or the closing message, and the position in the log before which entries came. */
  stop?: { text: string; isSigned: boolean; time: number; to: number };
  complaints: number;
  faults: Fault[];
  cancellation?: string;
  /** Oldest first. */
  offers: HeldOffer[];
  /** `parts` counts the parts that each acting trustee has sent, and `ends` those who are done. */
  run?: { id: string; acting: number[]; offers: string[]; parts: number[]; ends: number };
  isFinished?: boolean;
}

/** The keys of the index, beside those of list.ts. */
export const KEYS = {
  head: 'head',
  result: 'result',
  /** The position in the log of a page of the roll. */
  page: (page: number): string => `p${page}`,
  step: (step: Step, trustee: number): string => `m${step}${trustee}`,
  /** The roots of the subtrees that end with a leaf of the list, side by side. */
  nodes: (position: number): string => `n${position}`,
  complaint: (number: number): string => `o${number}`,
  /** Marks a message as seen, by a hash. */
  seen: (hash: Uint8Array): string => `x${toText(hash)}`,
  /** The position in the log of a part of a run. */
  part: (run: string, trustee: number, part: number): string => `t${run}.${trustee}.${part}`,
};

const emptyHead = (): Head => ({
  version: 1,
  length: 0,
  pages: 0,
  steps: { join: [], deal: [], confirmation: [], endorsement: [], release: [] },
  list: { size: 0, count: 0, replacements: 0, standIns: 0 },
  peaks: [],
  complaints: 0,
  faults: [],
  offers: [],
});

/** Why a board is cancelled, if it is. One that has too few entries at its closing time is too. */
export function cancellationOf(terms: CheckedTerms, head: Head, now: number): string | undefined {
  const hasLapsed = !head.stop && now >= deadlineOf(terms.json);
  if (head.cancellation !== undefined || !hasLapsed) return head.cancellation;
  if (!head.key) return 'The closing time came before the trustees had made the key.';
  const shortfall = shortfallOf(terms, head.list);
  return shortfall && `The closing time has come. ${shortfall}`;
}

export function stageOf(terms: CheckedTerms, head: Head, now: number): Stage {
  if (cancellationOf(terms, head, now) !== undefined) return 'cancelled';
  if (head.isFinished) return 'finished';
  if (head.stop) return head.stop.isSigned ? 'closed' : 'stopped';
  if (head.key) return now < deadlineOf(terms.json) ? 'open' : 'stopped';
  const { roll } = terms.json;
  return roll && head.pages < pageCount(roll) ? 'roll' : 'key';
}

const STAGE_TEXTS: Record<Stage, string> = {
  roll: 'does not have its whole roll yet',
  key: 'is not open yet: its trustees are making its key',
  open: 'is still open',
  stopped: 'is closed',
  closed: 'is closed',
  finished: 'is closed, and has its result',
  cancelled: 'is cancelled',
};

export class Ledger implements Notes {
  head: Head = emptyHead();
  /** The time by which the closing time is judged. */
  readonly now: number;
  readonly terms: CheckedTerms;
  readonly #log: BoardLog;
  readonly #notes = new Map<string, unknown>();
  readonly #changed = new Set<string>();
  readonly #entries: Uint8Array[] = [];
  #peaks: Uint8Array[] | undefined;

  private constructor(terms: CheckedTerms, log: BoardLog, now: number) {
    this.terms = terms;
    this.#log = log;
    this.now = now;
  }

  /** Reads the head and these notes, as of one moment. */
  static async read(
    terms: CheckedTerms,
    log: BoardLog,
    keys: readonly string[] = [],
    now = Date.now(),
  ): Promise<Ledger> {
    const ledger = new Ledger(terms, log, now);
    await ledger.load([KEYS.head, ...keys]);
    ledger.head = (ledger.get(KEYS.head) as Head | undefined) ?? ledger.head;
    if (ledger.head.version !== 1) throw laterVersion("The board's index");
    return ledger;
  }

  /** Reads more notes. If they are newer than the head, `commit` fails. */
  async load(keys: readonly string[]): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !this.#notes.has(key));
    if (missing.length === 0) return;
    const values = await this.#log.lookup(missing);
    for (const [at, key] of missing.entries()) {
      const value = values[at];
      this.#notes.set(key, value === undefined ? undefined : JSON.parse(value));
    }
  }

  /** A note that has been loaded or set. */
  get(key: string): unknown {
    return this.#notes.get(key);
  }

  set(key: string, value: unknown): void {
    this.#notes.set(key, value);
    this.#changed.add(key);
  }

  get list(): List {
    return new List(this.terms, this, this.head.list);
  }

  get stage(): Stage {
    return stageOf(this.terms, this.head, this.now);
  }

  /** Throws unless the board is in one of these stages. `refused` is as in "ballots". */
  checkStage(stages: readonly Stage[], refused: string): void {
    const { stage } = this;
    if (stages.includes(stage)) return;
    const { event } = this.terms.application.words;
    const problem = `The ${event} ${STAGE_TEXTS[stage]}, so it takes no ${refused}.`;
    throw new BlindsumError('WRONG_STATE', problem);
  }

  /** Adds an entry to the log. Until then, `head.length` is the position that it will have. */
  append(entry: Uint8Array): void {
    this.#entries.push(entry);
    this.head.length++;
  }

  /** Adds the leaf of the entry that the list has just placed. */
  addLeaf(code: Uint8Array): void {
    const { engine } = this.terms.algebra;
    const position = this.head.list.size - 1;
    this.#peaks ??= this.head.peaks.map(fromText);
    const nodes = addLeaf(engine, this.#peaks, position, leafHash(engine, code));
    this.set(KEYS.nodes(position), toText(concatenateAll(nodes)));
  }

  /** The root of the list's tree. */
  root(): Uint8Array {
    return rootOfPeaks(this.terms.algebra.engine, this.#peaks ?? this.head.peaks.map(fromText));
  }

  get hasEntries(): boolean {
    return this.#entries.length > 0;
  }

  /** Makes the changes durable, unless another writer came first. */
  commit(): Promise<boolean> {
    if (this.#peaks) this.head.peaks = this.#peaks.map(toText);
    this.set(KEYS.head, this.head);
    const index = new Map([...this.#changed].map((key) => [key, JSON.stringify(this.get(key))]));
    return this.#log.append(this.head.length - this.#entries.length, this.#entries, index);
  }
}
