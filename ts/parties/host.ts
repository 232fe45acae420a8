// Boards in this process, over a storage.
import { Board } from '../board/board.js';
import { type WorkersOption, workersIn } from '../board/check.js';
import { Credential } from '../board/credential.js';
import { readCode } from '../board/fields.js';
import type { BoardLink } from '../board/link.js';
import { asStorage, type Storage } from '../board/storage.js';
import type { Terms } from '../board/terms.js';
import { toHex, toText } from '../core/text.js';
import { checkOptions } from '../runtime/arguments.js';
import { BoundedMap } from '../runtime/bounded-map.js';
import { BlindsumError } from '../runtime/errors.js';
import { applicationOf } from './applications.js';

/** How many boards stay open. Each holds its terms and a table for its key, but not its entries. */
const OPEN_BOARDS = 64;

/** Where boards are made and found: a storage in this process, or a server. */
export interface BoardHost {
  /** The public credential with which it signs receipts, in base64, for the `board` of new terms. */
  credential(): Promise<string>;
  /** Starts the board of some terms, or finds it. `publish` also sends their roll. */
  create(terms: Terms): Promise<BoardLink>;
}

/** The boards of one storage. */
export interface LocalHost extends BoardHost {
  /** The board with this id, if there is one. */
  find(id: string): Promise<BoardLink | undefined>;
  /** Waits for work in the background, and wipes the key of receipts. The storage stays open. */
  close(): Promise<void>;
}

export class Host implements LocalHost {
  readonly #storage: Storage;
  readonly #options: WorkersOption & { credential: Credential };
  /** Boards that have left the cache, until their work is done. */
  readonly #leaving = new Set<Promise<void>>();
  readonly #open = new Set<Board>();
  readonly #boards = new BoundedMap<string, Board>(
    OPEN_BOARDS,
    () => 1,
    (board) => {
      this.#open.delete(board);
      const done = board.idle().finally(() => this.#leaving.delete(done));
      this.#leaving.add(done);
    },
  );

  private constructor(storage: Storage, options: WorkersOption & { credential: Credential }) {
    this.#storage = storage;
    this.#options = options;
  }

  static async open(storage: Storage, options: WorkersOption = {}): Promise<Host> {
    checkOptions(options, ['workers']);
    const workers = workersIn(options);
    const fresh = await Credential.generate();
    const offered = fresh.toBytes();
    fresh.dispose();
    const kept = await asStorage(storage)
      .keepKey(offered)
      .finally(() => offered.fill(0));
    const credential = await Credential.import(kept).finally(() => kept.fill(0));
    return new Host(storage, { workers, credential });
  }

  async credential(): Promise<string> {
    return toText(this.#options.credential.publicCredential);
  }

  async create(json: Terms): Promise<Board> {
    const terms = await (await applicationOf(json?.kind)).readTerms(json);
    if (terms.json.board !== null && terms.json.board !== (await this.credential())) {
      const problem = "The terms name another board's key for their receipts.";
      throw new BlindsumError('KEY_MISMATCH', problem, "Make them with this one's credential.");
    }
    const id = toHex(terms.id);
    // An open board does not keep its roll in memory.
    const bare = terms.json.version === 1 ? terms : { ...terms, roll: undefined };
    return (
      this.#boards.get(id) ??
      this.#keep(await Board.create(bare, this.#storage.log(id), this.#options))
    );
  }

  async find(given: string): Promise<Board | undefined> {
    const id = readCode(given, "A board's id");
    const known = this.#boards.get(id);
    if (known) return known;
    const board = await Board.open(applicationOf, id, this.#storage.log(id), this.#options);
    return board && this.#keep(board);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#leaving, ...[...this.#open].map((board) => board.idle())]);
    this.#options.credential.dispose();
  }

  /** Two calls may have opened the same board at once. They then share the first. */
  #keep(board: Board): Board {
    const first = this.#boards.get(board.id);
    if (first) return first;
    this.#open.add(board);
    this.#boards.set(board.id, board);
    return board;
  }
}

/**
 * Serves the boards of a storage to this process, with no HTTP. It makes the storage's key for
 * receipts if there is none.
 */
export function hostBoards(storage: Storage, options: WorkersOption = {}): Promise<LocalHost> {
  return Host.open(storage, options);
}
