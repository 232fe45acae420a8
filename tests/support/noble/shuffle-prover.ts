// "Proving" in docs/formats/shuffle.md, for honest provers and for cheats. It runs in variable time,
// and multiplies only bases that can have tables, so that it is a fair peer for the benchmark.
import { randomBytes, randomInt } from 'node:crypto';
import { pippenger } from '@noble/curves/abstract/curve.js';
import {
  at,
  type Ciphertext,
  G,
  numberBytes,
  Point,
  pointBytes,
  repeat,
  Scalar,
  times,
  toNumber,
} from './notation.js';
import { challengesOf, generator, readRows, type Shuffle } from './shuffle.js';

/** What a prover does to the rows, and what it claims to have done. */
export interface Strategy {
  /** The output, given the refreshed input. */
  output(refreshed: Ciphertext[][]): Ciphertext[][];
  /** Each C[j] without its blinding, given the generators F[i]. */
  commit(generators: Point[]): Point[];
  /** v, given u. */
  permute(u: bigint[]): bigint[];
  /** Whether the chain ends at the product of u, whatever that of v is. */
  forcesProduct?: boolean;
}

/** Output row i is input row order[i]. */
export function permuting(order: number[]): Strategy {
  const apply = <T>(list: T[]): T[] => order.map((j) => at(list, j));
  const commit = (generators: Point[]): Point[] => {
    const moved = generators.slice();
    for (const [i, j] of order.entries()) moved[j] = at(generators, i);
    return moved;
  };
  return { output: apply, commit, permute: apply };
}

function randomOrder(count: number): number[] {
  const order = repeat(count, (i) => i);
  for (let i = count - 1; i > 0; i--) {
    const j = randomInt(i + 1);
    [order[i], order[j]] = [at(order, j), at(order, i)];
  }
  return order;
}

const random = (): bigint => Scalar.create(toNumber(randomBytes(48)));
const dot = (a: bigint[], b: bigint[]): bigint => a.reduce((sum, x, i) => sum + x * at(b, i), 0n);

/** The output's bytes, and a proof with no header. */
export function proveShuffle(
  statement: Omit<Shuffle, 'output'>,
  strategy?: Strategy,
): { output: Buffer; proof: Buffer } {
  const { key, width } = statement;
  const input = readRows(statement.input, width);
  const count = input.length;
  const plan = strategy ?? permuting(randomOrder(count));
  const rho = repeat(width, () => repeat(count, random));
  const rows = plan.output(
    input.map((row, j) =>
      row.map(([first, second], k): Ciphertext => {
        const factor = at(at(rho, k), j);
        return [first.add(times(factor, G)), second.add(times(factor, key))];
      }),
    ),
  );
  const output = pointBytes(rows.flat(2));

  const F = repeat(count, (i) => generator(i + 1));
  const r = repeat(count, random);
  const commitments = pointBytes(plan.commit(F).map((one, j) => one.add(times(at(r, j), G))));
  const { u, challenge } = challengesOf({ ...statement, output }, commitments);
  const v = plan.permute(u);

  // B[i] is R·G + V·F, for the running product V of v.
  const [b, nonceB, nonceV] = repeat(3, () => repeat(count, random)) as [
    bigint[],
    bigint[],
    bigint[],
  ];
  const onChain = (g: bigint, f: bigint): Point => times(g, G).add(times(f, generator(0)));
  let [R, V] = [0n, 1n];
  const links = v.flatMap((own, i) => {
    const L = onChain(at(nonceB, i) + at(nonceV, i) * R, at(nonceV, i) * V);
    [R, V] = [Scalar.create(at(b, i) + own * R), Scalar.create(own * V)];
    if (plan.forcesProduct && i === count - 1) V = u.reduce((all, one) => Scalar.mul(all, one));
    return [onChain(R, V), L];
  });
  const chain = pointBytes(links);

  const witnesses = [r.reduce((a, x) => a + x), R, dot(u, r), ...rho.map((one) => -dot(u, one))];
  const nonces = witnesses.map(random);
  const announce = (place: number, base: Point, points: Point[] = []): Point =>
    times(at(nonces, place), base).add(pippenger(Point, points, nonceV.slice(0, points.length)));
  const columns = repeat(2 * width, (place) => {
    const [k, half] = [place >> 1, place & 1];
    const points = rows.map((row) => at(at(row, k), half));
    return announce(3 + k, half === 0 ? G : key, points);
  });
  const announcements = pointBytes([announce(0, G), announce(1, G), announce(2, G, F), ...columns]);

  const c = challenge(chain, announcements);
  const respond = (nonce: bigint, witness: bigint): Buffer =>
    numberBytes(Scalar.create(nonce + c * witness), 32);
  const responses = [
    ...v.flatMap((own, i) => [respond(at(nonceB, i), at(b, i)), respond(at(nonceV, i), own)]),
    ...witnesses.map((witness, place) => respond(at(nonces, place), witness)),
  ];
  return { output, proof: Buffer.concat([commitments, chain, announcements, ...responses]) };
}
