// A verifier of transfers from docs/formats/payments.md alone, on @noble/curves and BigInt. It
// follows the protocol step by step, and shares no code with the library.
import { pippenger } from '@noble/curves/abstract/curve.js';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { join, numberBytes, sha256, toNumber } from './notation.js';

const CURVES = {
  secp256k1: {
    Point: secp256k1.Point,
    size: 33,
    H: '0250929b74c1a04954b78b4b6035e97a5e078a5a0f28ec96d547bfee9ace803ac0',
    shape: (hash) => join(Buffer.of(2), hash),
  },
  ristretto255: {
    Point: ristretto255.Point,
    size: 32,
    H: '8c9240b456a9e6dc65c377a1048d745f94a08cdb7f44cbcd7b46f34048871134',
    shape: (hash) => hash.map((byte, at) => byte & ({ 0: 0xfe, 31: 0x7f }[at] ?? 0xff)),
  },
};

const N = 96;
const list = (length, item) => Array.from({ length }, (_, index) => item(index));

export function nobleTransfers(group) {
  const { Point, size, shape } = CURVES[group];
  const { Fn, BASE: G, ZERO } = Point;
  const H = Point.fromHex(CURVES[group].H);
  const decode = (bytes) => (bytes.some((byte) => byte) ? Point.fromBytes(bytes) : ZERO);
  const encode = (point) => (point.is0() ? Buffer.alloc(size) : Buffer.from(point.toBytes(true)));
  const dot = (...terms) =>
    terms.reduce((sum, [k, point]) => sum.add(point.multiplyUnsafe(Fn.create(k))), ZERO);
  const power = (base, exponent) => Fn.pow(base, BigInt(exponent));

  function hash(type, ...fields) {
    const all = [`blindsum/1/payments/${type}`, group, ...fields].map((field) =>
      Buffer.from(field),
    );
    return sha256(...all.flatMap((field) => [numberBytes(field.length, 4), field]));
  }

  function generator(number, count = 0) {
    const label = Buffer.from('blindsum/1/payments/generator');
    try {
      return decode(shape(sha256(label, Buffer.of(0, number, count))));
    } catch {
      return generator(number, count + 1);
    }
  }
  const generators = list(2 * N, (number) => generator(number));

  /** What the proofs are about. `balance` is the sender's raw ciphertext. */
  function statementOf({ terms, sender, receiver, balance }, transfer) {
    const body = terms.subarray(15);
    const start = hash('transfer', hash('terms', body), transfer.subarray(0, 37));
    return join(
      start,
      sender,
      receiver,
      body.subarray(0, size),
      balance,
      transfer.subarray(37, 37 + 5 * size),
    );
  }

  const next = (transcript, label, message) =>
    sha256(transcript, Buffer.from(`${label}\0`), message);

  function rangesHold(transcript, commitments, points, scalars) {
    const challenge = (label, ...said) => {
      transcript = next(transcript, `range/${label}`, join(...said.map(encode)));
      return BigInt.asUintN(Fn.BITS - 1, toNumber(transcript));
    };
    const [A, ...rounds] = points;
    const [y, z] = [challenge('y', A), challenge('z')];
    const d = list(N, (i) => power(z, 2 + 2 * Math.floor(i / 48)) * 2n ** BigInt(i % 48));
    const total = (values) => values.reduce((sum, value) => sum + value);
    const zeta =
      (z - z * z) * total(list(N, (i) => power(y, i + 1))) - z * power(y, N + 1) * total(d);
    const P = [
      [1n, A],
      [zeta, G],
      ...list(N, (i) => [-z, generators[i]]),
      ...list(N, (i) => [z + d[i] * power(y, N - i), generators[N + i]]),
      ...commitments.map((V, j) => [power(y, N + 1) * power(z, 2 * j + 2), V]),
    ];

    // Each generator is kept as a list of terms over the first ones.
    const scaled = (k, terms) => terms.map(([factor, point]) => [Fn.create(k * factor), point]);
    let U = list(N, (i) => [[1n, generators[i]]]);
    let W = list(N, (i) => [[1n, generators[N + i]]]);
    while (U.length > 3) {
      const [L, R] = rounds.splice(0, 2);
      const e = challenge('round', L, R);
      const [k, inverse] = [U.length / 2, Fn.inv(e)];
      P.push([e * e, L], [inverse * inverse, R]);
      U = list(k, (i) => [...scaled(inverse, U[i]), ...scaled(Fn.div(e, power(y, k)), U[k + i])]);
      W = list(k, (i) => [...scaled(e, W[i]), ...scaled(inverse, W[k + i])]);
    }

    const [E, F] = rounds;
    const e = challenge('last', E, F);
    const [r, s, delta] = [scalars.slice(0, 3), scalars.slice(3, 6), scalars[6]];
    const right = [
      ...list(3, (i) => [...scaled(e * r[i], U[i]), ...scaled(e * s[i], W[i])]).flat(),
      [total(list(3, (i) => r[i] * s[i] * power(y, i + 1))), G],
      [delta, H],
    ];
    const factors = new Map();
    for (const [k, point] of [...scaled(e * e, P), [e, E], [1n, F], ...scaled(-1n, right)])
      factors.set(point, Fn.create((factors.get(point) ?? 0n) + k));
    return pippenger(Point, [...factors.keys()], [...factors.values()]).is0();
  }

  /** Which of the two proofs hold. It throws if the transfer is malformed. */
  function verify(about, bytes) {
    const transfer = Buffer.from(bytes);
    const statement = statementOf(about, transfer);
    const ranges = transfer.subarray(37 + 5 * size, -144);
    if (ranges.length !== 13 * size + 7 * 32) throw new Error('It has the wrong length.');
    const pointsIn = (from, count) =>
      list(count, (i) => decode(from.subarray(i * size, (i + 1) * size)));
    const scalarsIn = (from) =>
      list(from.length / 32, (i) => {
        const value = toNumber(from.subarray(32 * i, 32 * i + 32));
        if (value >= Fn.ORDER) throw new Error('A scalar is not below the order.');
        return value;
      });
    const [Ps, Pr, Pa, B, D, C, Ds, Dr, Da, rest] = pointsIn(statement.subarray(32), 10);
    const c = toNumber(transfer.subarray(-144, -128));
    const [v, r, restR, s] = scalarsIn(transfer.subarray(-128));
    const commitments = [
      dot([r, H], [v, G], [-c, C]),
      dot([restR, H], [s, Ds.subtract(D)], [-c, C.add(rest).subtract(B)]),
      dot([s, Ps], [-c, H]),
      dot([r, Ps], [-c, Ds]),
      dot([r, Pr], [-c, Dr]),
      dot([r, Pa], [-c, Da]),
    ];
    const signed = next(sha256(statement), 'transfer', join(ranges, ...commitments.map(encode)));
    return {
      sigma: toNumber(signed.subarray(0, 16)) === c,
      ranges: rangesHold(
        sha256(statement),
        [C, rest],
        pointsIn(ranges, 13),
        scalarsIn(ranges.subarray(13 * size)),
      ),
    };
  }

  return { G, H, size, inverse: (k) => Fn.inv(k), decode, encode, dot, statementOf, verify };
}
