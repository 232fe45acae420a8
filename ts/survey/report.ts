// The bytes of a report, and its proof, which is bound to the survey and the sender.
//
//   report   header | the sender's length in one byte | sender | ciphertexts | proof
import { headerOf } from '../board/submission.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { AggregateProof, type Points } from '../proofs/aggregate/index.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import type { Part } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import { constraintsOf } from './constraints.js';
import type { Layout } from './layout.js';

export const MAX_SENDER_BYTES = 255;
/** More than the proof of the largest report takes. */
const MAX_PROOF_BYTES = 2048;

/** The fields of a report whose proof is yet to be checked, as views of its bytes. */
export interface Report {
  sender: Uint8Array;
  ciphertexts: Uint8Array;
  proof: Uint8Array;
}

export const invalidReport = (problem: string, hint: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', problem, hint);

const notWhole = (): BlindsumError =>
  invalidReport('The report is cut short or damaged.', 'Send it again, whole.');

/** What one survey fixes for its reports. */
export class ReportSpec {
  readonly algebra: PrimeOrderGroup;
  /** The point of the public key. */
  readonly key: Uint8Array;
  readonly layout: Layout;
  /** A hash of the key, the layout and whatever else tells this survey from others. */
  readonly id: Uint8Array;
  readonly maxBytes: number;
  readonly #header: Uint8Array;
  readonly #ciphertextBytes: number;
  #proof: Promise<AggregateProof> | undefined;

  constructor(algebra: PrimeOrderGroup, key: Uint8Array, layout: Layout, id: Uint8Array) {
    this.algebra = algebra;
    this.key = key;
    this.layout = layout;
    this.id = id;
    this.#header = headerOf(algebra, 'report', id);
    this.#ciphertextBytes = 2 * layout.width * algebra.pointBytes;
    this.maxBytes = HEADER_BYTES + 1 + MAX_SENDER_BYTES + this.#ciphertextBytes + MAX_PROOF_BYTES;
  }

  /** The compiled constraints. Its module is loaded on first use, and again after a failure. */
  proof(): Promise<AggregateProof> {
    const { algebra, key, layout } = this;
    this.#proof ??= AggregateProof.underPoint(
      algebra.group.name,
      key,
      layout.width,
      constraintsOf(layout),
    ).catch((error) => {
      this.#proof = undefined;
      throw error;
    });
    return this.#proof;
  }

  contextOf(sender: Uint8Array): Bytes {
    return Transcript.hash(this.algebra, 'report', [this.id, sender]);
  }

  write({ sender, ciphertexts, proof }: Report): Bytes {
    return concatenateAll([this.#header, [sender.length], sender, ciphertexts, proof]);
  }

  /** Encrypts and proves what `layout.encode` gave. */
  async seal(sender: Uint8Array, plaintexts: bigint[], activity: Activity): Promise<Bytes> {
    const proof = await this.proof();
    const sealed = await proof.encrypt(this.contextOf(sender), plaintexts, activity);
    return this.write({ sender, ...sealed });
  }

  /** Checks the header. The exact length of the proof is checked with the proof. */
  read(bytes: Uint8Array): Report {
    if (!startsWith(asBytes(bytes, 'A report', 'INVALID_MESSAGE'), this.#header)) {
      readHeader(bytes, 'report');
      throw invalidReport('The report is for another survey.', 'Make one for this survey.');
    }
    const reader = new ByteReader(bytes, notWhole);
    reader.take(HEADER_BYTES);
    const sender = reader.take(reader.uint(1));
    const ciphertexts = reader.take(this.#ciphertextBytes);
    if (sender.length === 0 || reader.remaining > MAX_PROOF_BYTES) throw notWhole();
    return { sender, ciphertexts, proof: reader.take(reader.remaining) };
  }

  /** For each report, its decoded ciphertexts, or why it is refused. */
  async check(reports: readonly Report[], part: Part): Promise<(Points | BlindsumError)[]> {
    const records = reports.map((report) => ({
      ...report,
      context: this.contextOf(report.sender),
    }));
    const problem =
      "The report's proof does not hold: it was copied from another sender, or altered, or an answer breaks the rules.";
    return (await (await this.proof()).verify(records, part)).map((verdict) => {
      if (!verdict.fault) return verdict.points;
      if (verdict.fault === 'malformed') return notWhole();
      return new BlindsumError('INVALID_PROOF', problem, 'Make a new one.');
    });
  }
}
