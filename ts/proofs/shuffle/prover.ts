// Refreshes and permutes rows, and proves it. wasm/joint/shuffle.h has the equations and the jobs.
import { concatenateAll } from '../../core/bytes.js';
import { randomBytes } from '../../core/random.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { KeyTable } from '../../core/table-cache.js';
import { loadJointModule } from '../../group/joint-module.js';
import { openPoint } from '../../group/key-point.js';
import type { ElGamalModule } from '../../group/module.js';
import { addVectors, multiScalarMul } from '../../group/msm.js';
import { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import type { Call, Input } from '../../runtime/job.js';
import { memoizeAsync } from '../../runtime/memoize.js';
import { hashedGenerators } from '../generators.js';
import {
  challengeDigest,
  FIXED_EQUATIONS,
  POINT_BYTES,
  type ProofParts,
  partsOf,
  proofBytes,
  type RawShuffle,
  type Shape,
  shapeOf,
  statementDigest,
} from './layout.js';
import { overlapped, Page, pagesOf, portion, SEED_BYTES } from './pages.js';
import { sortRecords } from './sort.js';

// As in wasm/joint/sort.h and shuffle_prove.c.
const KEY_BYTES = 16;
const CHALLENGE_RECORD_BYTES = 64;

/** The fixed-base table of H, at which the chain starts. */
const chainTable = memoizeAsync((module: ElGamalModule) =>
  Activity.run({}, async (activity) =>
    module.buildTable(await hashedGenerators(module, 0, 1, { activity }), activity),
  ),
);

/** A key's table, which its cache cannot free until the caller releases it. */
async function retained(table: KeyTable): Promise<Block> {
  for (;;) {
    await table.prepare();
    const block = table.get();
    block?.retain();
    if (block) return block;
  }
}

/** One shuffle's secrets, and the steps that use them. */
class Prover {
  readonly #module: ElGamalModule;
  readonly #keyTable: Block;
  readonly #shape: Shape;
  readonly #pages: Page[];
  readonly #whole: Page;
  readonly #rowBytes: number;
  readonly #rowRecordBytes: number;
  readonly #generatorRecordBytes: number;
  readonly #seed = randomBytes(SEED_BYTES);
  readonly #secrets: Uint8Array[] = [this.#seed];

  constructor(module: ElGamalModule, keyTable: Block, shape: Shape) {
    this.#module = module;
    this.#keyTable = keyTable;
    this.#shape = shape;
    this.#pages = pagesOf(shape);
    this.#whole = new Page(shape.width, 0, shape.count);
    this.#rowBytes = 2 * shape.width * POINT_BYTES;
    this.#rowRecordBytes = 2 * KEY_BYTES + 2 * shape.width * module.elementBytes;
    this.#generatorRecordBytes = KEY_BYTES + module.elementBytes;
  }

  dispose(): void {
    wipeAll(this.#secrets);
    this.#keyTable.release();
  }

  /** Zeros that `dispose` wipes. */
  #secret(length: number): Uint8Array {
    const bytes = new Uint8Array(length);
    this.#secrets.push(bytes);
    return bytes;
  }

  /** The call of an operation on a page, whose output fills the targets one after another. */
  #call(operation: string, page: Page, inputs: Input[], ...targets: Uint8Array[]): Call<void> {
    const read = (output: Uint8Array): void => {
      let at = 0;
      for (const target of targets) {
        target.set(output.subarray(at, at + target.length));
        at += target.length;
      }
    };
    const output = targets.reduce((sum, { length }) => sum + length, 0);
    return { operation, inputs: [page.header, this.#seed, ...inputs], output, read };
  }

  /** Fills a list with an operation whose items are rows. */
  #fill(
    list: Uint8Array,
    operation: string,
    inputsOf: (page: Page) => Input[],
    whole: Part,
    itemsInRow = 1,
  ): Promise<void> {
    const rowBytes = list.length / this.#shape.count;
    return overlapped(this.#pages, whole, (page, part) => {
      const call = this.#call(operation, page, inputsOf(page), page.of(list, rowBytes));
      return this.#module.engine.run({ ...call, count: page.count * itemsInRow }, part);
    });
  }

  /** The refreshed rows as records, in their new order. */
  async permute(rows: Uint8Array, part: Part): Promise<Uint8Array> {
    const { engine, baseTable } = this.#module;
    const records = this.#secret(this.#shape.count * this.#rowRecordBytes);
    const inputsOf = (page: Page) => [baseTable, this.#keyTable, page.of(rows, this.#rowBytes)];
    await this.#fill(records, 'shuffle_refresh', inputsOf, part, this.#shape.width);
    await sortRecords(engine, records, this.#rowRecordBytes, part);
    return records;
  }

  /**
   * Writes the output rows, and the announcements other than the links', which need no challenge.
   * It gives each generator H[i] as a record under the number of the row that went to place i.
   */
  async announce(
    rowRecords: Uint8Array,
    shuffled: Uint8Array,
    { announcements }: ProofParts,
    whole: Part,
  ): Promise<Uint8Array> {
    const module = this.#module;
    const { engine, baseTable, elementBytes, integerBytes } = module;
    const { count, width } = this.#shape;
    const records = this.#secret(count * this.#generatorRecordBytes);
    const nonces = this.#secret(count * integerBytes);
    const sums = this.#secret((1 + 2 * width) * elementBytes);
    await overlapped(this.#pages, whole, async (page, part) => {
      const generators = await hashedGenerators(module, 1 + page.first, page.count, part);
      const columns = Array.from({ length: 2 * width }, () => new Uint8Array(generators.length));
      const ownNonces = page.of(nonces, integerBytes);
      const unpack = this.#call(
        'shuffle_unpack',
        page,
        [page.of(rowRecords, this.#rowRecordBytes), generators],
        page.of(records, this.#generatorRecordBytes),
        ...columns,
        ownNonces,
        page.of(shuffled, this.#rowBytes),
      );
      await engine.run(unpack, portion(part, 0));
      const each = portion(part, 1 / (1 + columns.length));
      const parts = await Promise.all(
        [generators, ...columns].map((points) => multiScalarMul(module, points, ownNonces, each)),
      );
      const joined = concatenateAll(parts);
      const total = addVectors(module, sums, joined);
      sums.set(total);
      wipeAll([...parts, joined, total]);
    });
    const inputs = [baseTable, this.#keyTable, sums];
    const call = this.#call('shuffle_announce', this.#whole, inputs, announcements);
    await engine.run(call, portion(whole, 0));
    return records;
  }

  /** Commits to the permutation. Sorting takes each generator to the place that its row came from. */
  async commit(generatorRecords: Uint8Array, { commitments }: ProofParts, part: Part) {
    const { engine, baseTable } = this.#module;
    const recordBytes = this.#generatorRecordBytes;
    await sortRecords(engine, generatorRecords, recordBytes, part);
    const inputsOf = (page: Page) => [baseTable, page.of(generatorRecords, recordBytes)];
    await this.#fill(commitments, 'shuffle_commit', inputsOf, part);
  }

  /** The challenges u as records, permuted as the rows were. */
  async permuteChallenges(statement: Uint8Array, part: Part): Promise<Uint8Array> {
    const records = this.#secret(this.#shape.count * CHALLENGE_RECORD_BYTES);
    await this.#fill(records, 'shuffle_challenges', () => [statement], part);
    await sortRecords(this.#module.engine, records, CHALLENGE_RECORD_BYTES, part);
    return records;
  }

  /** Writes the chain, and gives the witnesses that are totals over all rows. */
  async chain(
    statement: Uint8Array,
    challenges: Uint8Array,
    { chain }: ProofParts,
    part: Part,
  ): Promise<Uint8Array> {
    const { engine, baseTable, integerBytes } = this.#module;
    const table = await chainTable(this.#module);
    const totals = this.#secret((FIXED_EQUATIONS + this.#shape.width) * integerBytes);
    const allProducts = this.#secret((this.#shape.count + 1) * integerBytes);
    // Pages start in order, so each finds the totals of those before it.
    const inputsOf = (page: Page): Input[] => {
      const products = page.of(allProducts, integerBytes, 1);
      const before = page.first === 0 ? undefined : totals;
      const inputs = [statement, page.of(challenges, CHALLENGE_RECORD_BYTES), before];
      engine.call(this.#call('shuffle_accumulate', page, inputs, totals, products));
      return [baseTable, table, products];
    };
    await this.#fill(chain, 'shuffle_chain', inputsOf, part);
    return totals;
  }

  async respond(
    challenge: Uint8Array,
    challenges: Uint8Array,
    totals: Uint8Array,
    { rowResponses, totalResponses }: ProofParts,
    part: Part,
  ): Promise<void> {
    const inputsOf = (page: Page) => [challenge, page.of(challenges, CHALLENGE_RECORD_BYTES)];
    await this.#fill(rowResponses, 'shuffle_respond_rows', inputsOf, part);
    this.#module.engine.call(
      this.#call('shuffle_respond_totals', this.#whole, [challenge, totals], totalResponses),
    );
  }
}

/** The shuffled rows, followed by their proof. An invalid point is `INVALID_CIPHERTEXT`. */
export async function proveRawShuffle(shuffle: RawShuffle, part: Part): Promise<Bytes> {
  const { algebra, key, rows } = shuffle;
  const shape = shapeOf(rows);
  const message = new Uint8Array(rows.bytes.length + proofBytes(shape));
  const shuffled = message.subarray(0, rows.bytes.length);
  const proof = partsOf(message.subarray(rows.bytes.length), shape);
  const module = await loadJointModule();
  const prover = new Prover(module, await retained(openPoint(module, key.point).table), shape);
  try {
    const rowRecords = await prover.permute(rows.bytes, portion(part, 0.25));
    const generatorRecords = await prover.announce(rowRecords, shuffled, proof, portion(part, 0.4));
    await prover.commit(generatorRecords, proof, portion(part, 0.07));
    const statement = await statementDigest(shuffle, shuffled, proof);
    const challenges = await prover.permuteChallenges(statement, portion(part, 0.01));
    const totals = await prover.chain(statement, challenges, proof, portion(part, 0.25));
    const challenge = await challengeDigest(algebra, statement, proof);
    await prover.respond(challenge, challenges, totals, proof, portion(part, 0.02));
    return message;
  } finally {
    prover.dispose();
  }
}
