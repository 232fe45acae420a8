import { configure } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { shuffle, verifyShuffle } from 'blindsum/proofs';
import { at, G, Point } from '../../../tests/support/noble/notation.js';
import { checkShuffle, generator } from '../../../tests/support/noble/shuffle.js';
import { proveShuffle } from '../../../tests/support/noble/shuffle-prover.js';
import { ceiling } from '../ceiling.js';
import {
  type Entrant,
  entrant,
  type Figures,
  race,
  repeat,
  sized,
  withoutWarmUp,
} from '../timing.js';

export const shuffleRows = (): number => sized(10_000, 100);

/** The width of noble's tables. From 10 bits on, a wider one gains little. */
const WINDOW_BITS = 12;
const PROOF_HEADER_BYTES = 15;

/** Rows of one compact ciphertext, shuffled once. That warms the code, and hashes the generators. */
async function prepare(count: number) {
  const { publicKey } = await generateKeys();
  const rows = (await publicKey.encryptMany(repeat(count))).map((ciphertext) => [
    publicKey.compress(ciphertext),
  ]);
  const input = { publicKey, rows, context: 'a benchmark' };
  const { shuffled, proof } = await shuffle(input);
  return {
    ...input,
    shuffled,
    proof,
    prove: () => shuffle(input),
    verify: () => verifyShuffle({ ...input, shuffled }, proof),
  };
}

const timed = (samples: number, work: () => unknown): Entrant =>
  withoutWarmUp(entrant(repeat(samples), work));

export async function besideNoble(): Promise<Figures> {
  const ours = await prepare(shuffleRows());
  const raw = (rows: Uint8Array[][]): Buffer =>
    Buffer.concat(rows.map((row) => ours.publicKey.toRaw(at(row, 0))));
  const statement = {
    key: Point.fromBytes(ours.publicKey.components().point),
    context: Buffer.from(ours.context),
    width: 1,
    input: raw(ours.rows),
    output: raw(ours.shuffled),
  };
  // Like ours, noble starts with its generators hashed and its tables built.
  generator(shuffleRows());
  for (const base of [G, statement.key, generator(0)])
    base.precompute(sized(WINDOW_BITS, 6)).multiplyUnsafe(2n);
  return race({
    prove: timed(7, ours.prove),
    verify: timed(7, ours.verify),
    nobleProve: timed(2, () => proveShuffle(statement)),
    nobleVerify: timed(2, () => checkShuffle(statement, ours.proof.subarray(PROOF_HEADER_BYTES))),
  });
}

export async function growth(): Promise<Figures> {
  const [few, many] = [await prepare(shuffleRows()), await prepare(10 * shuffleRows())];
  const times = await race({
    'prove/few': timed(21, few.prove),
    'prove/many': timed(3, many.prove),
    'verify/few': timed(21, few.verify),
    'verify/many': timed(3, many.verify),
  });
  return { ...times, peakBytes: 1024 * process.resourceUsage().maxRSS };
}

export async function threaded(): Promise<Figures> {
  const { prove, verify } = await prepare(shuffleRows());
  const on = (threads: number, work: () => unknown): Entrant =>
    entrant(repeat(7), () => {
      configure({ threads });
      return work();
    });
  return race({
    'prove/1': on(1, prove),
    'prove/2': on(2, prove),
    'verify/1': on(1, verify),
    'verify/2': on(2, verify),
    ...ceiling(),
  });
}
