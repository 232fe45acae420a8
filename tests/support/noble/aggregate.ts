// docs/formats/aggregate.md alone, on @noble/curves and BigInt: a verifier that follows it step by
// step, and a prover that can be told to cheat. It shares no code with the library.
import { randomBytes } from 'node:crypto';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { framed, join, numberBytes, repeat, sha256, toNumber } from './notation.js';

const CURVES = {
  secp256k1: {
    Point: secp256k1.Point,
    size: 33,
    bits: 255,
    shape: (hash) => join(Buffer.of(2), hash),
  },
  ristretto255: {
    Point: ristretto255.Point,
    size: 32,
    bits: 252,
    shape: (hash) => hash.map((byte, at) => byte & ({ 0: 0xfe, 31: 0x7f }[at] ?? 0xff)),
  },
};

const formOf = (form) => (typeof form === 'number' ? { terms: [[form, 1n]] } : form);
const formFields = (form) => {
  const { terms, constant = 0n } = formOf(form);
  return [terms.length, ...terms.flat(), constant];
};

function fieldsOf({ type, value, min, max, left, right, product, values }) {
  if (type === 'range') return [type, ...formFields(value), min, max];
  if (type === 'product') return [type, ...[left, right, product].flatMap(formFields)];
  return [type, values.length, ...values.flatMap(formFields), max];
}

function stepsOf(span, base) {
  const steps = [];
  let rest = span;
  while (rest >= base - 1n && rest >= 2n) {
    steps.push((rest + 1n) / base);
    rest -= (base - 1n) * steps.at(-1);
  }
  return { steps, rest };
}

function sizesIn(base, spans) {
  const parts = spans.map((span) => stepsOf(span, base));
  const D = parts.reduce((sum, { steps, rest }) => sum + steps.length + (rest > 1n ? 2 : 0), 0);
  const T = D > 0 ? Number(base) : 0;
  return { base, D, T, cost: D + T + parts.filter(({ rest }) => rest === 1n).length };
}

/** A term is a list's name, an index and a factor. `recipes` find the wires, in order. */
function compile(constraints) {
  const spans = constraints.flatMap(({ type, min = 0n, max }) =>
    type === 'product' ? [] : [max - min],
  );
  const { base, D, T } = repeat(8, (i) => sizesIn(2n << BigInt(i), spans)).toSorted(
    (p, q) => p.cost - q.cost,
  )[0];
  const [added, rows, recipes] = [[], [], []];
  let [digit, gate] = [0, D + T];
  const minus = (form) => {
    const { terms, constant = 0n } = formOf(form);
    return [...terms.map(([j, factor]) => ['m', j, -factor]), ['one', 0, -constant]];
  };
  const solving = (known, wire) => {
    rows.push([...known, [...wire, 1n]]);
    recipes.push({ known, wires: [[...wire, 1n]] });
  };
  function hold(negative, span) {
    const { steps, rest } = stepsOf(span, base);
    const wires = steps.map((step) => ['a', digit++, step, base - 1n]);
    if (rest > 0n) wires.push(['a', rest === 1n ? gate++ : digit++, 1n]);
    rows.push([...negative, ...wires]);
    recipes.push({ known: negative, wires });
    const last = wires.at(-1)?.[1];
    if (rest === 1n)
      solving(
        [
          ['a', last, -1n],
          ['one', 0, 1n],
        ],
        ['b', last],
      );
    if (rest > 1n)
      solving(
        [
          ['a', last, -1n],
          ['one', 0, rest + 1n - base],
        ],
        ['a', digit++],
      );
  }
  function factors(f, g) {
    solving(minus(f), ['a', gate]);
    solving(minus(g), ['b', gate]);
    return gate++;
  }
  function square(form) {
    const k = factors(form, form);
    const wire = ['a', gate++, 1n];
    added[k] = [wire];
    recipes.push({ known: [], gate: k, wires: [wire] });
    return wire;
  }
  for (const { type, value, min, max, left, right, product, values } of constraints) {
    if (type === 'range') hold([...minus(value), ['one', 0, min]], max - min);
    else if (type === 'product') added[factors(left, right)] = minus(product);
    else hold(values.map(square), max);
  }
  let rounds = 0;
  while (gate > 8 * 2 ** rounds) rounds++;
  const N = Math.max(1, Math.ceil(gate / 2 ** rounds)) * 2 ** rounds;
  return { N, D, T, rounds, added, rows, recipes };
}

/** `second` is the second generator of a twisted key. */
export function nobleAggregate({ group, point, second, count, constraints }) {
  const { Point, size, bits, shape } = CURVES[group];
  const { Fn, BASE: G, ZERO } = Point;
  const H = (label, ...fields) => sha256(framed([`blindsum/1/${label}`, group, ...fields]));
  const decode = (bytes) => (bytes.some(Boolean) ? Point.fromBytes(bytes) : ZERO);
  const encode = (...all) =>
    join(...all.map((p) => (p.is0() ? Buffer.alloc(size) : p.toBytes(true))));
  const scalarBytes = (all) => join(...all.map((k) => numberBytes(Fn.create(k), 32)));
  const dot = (ks, points) =>
    ks.reduce((sum, k, i) => sum.add(points[i].multiplyUnsafe(Fn.create(k))), ZERO);
  const inner = (p, q) => Fn.create(p.reduce((sum, k, i) => sum + k * q[i], 0n));
  const inverse = (k) => Fn.inv(Fn.create(k));
  const power = (k, exponent) => Fn.pow(k, BigInt(exponent));
  const weighted = (p, q, y) =>
    inner(
      p.map((k, i) => k * power(y, i + 1)),
      q,
    );
  const random = () => Fn.create(toNumber(randomBytes(48)));
  const zeros = (length) => repeat(length, () => 0n);

  function generator(number, counter = 0) {
    try {
      return decode(shape(sha256(H('generators'), numberBytes(number, 4), Buffer.of(counter))));
    } catch {
      return generator(number, counter + 1);
    }
  }
  const { N, D, T, rounds, added, rows, recipes } = compile(constraints);
  const [F, U0, W0] = [
    generator(0),
    repeat(N, (k) => generator(1 + k)),
    repeat(N, (k) => generator(1 + N + k)),
  ];
  const [B, K] = second ? [decode(point), decode(second)] : [G, decode(point)];
  const digest = H(
    'proof/aggregate',
    second ? join(point, second) : point,
    count,
    ...constraints.flatMap(fieldsOf),
  );

  function transcriptOf(context, ciphertexts) {
    let t = sha256(context, ciphertexts);
    const step = (label, message = Buffer.of()) => {
      t = sha256(t, Buffer.from(`${label}\0`), message);
      return BigInt.asUintN(bits, toNumber(t));
    };
    step('aggregate/constraints', digest);
    return step;
  }

  /** wm, and what Q adds on U, on W and on G. */
  function weigh(e, y, u) {
    const all = repeat(N, (k) =>
      k < D
        ? [
            ['b', k, e],
            ['one', 0, -1n],
          ]
        : (added[k] ?? []),
    );
    all.push(
      [
        ...repeat(D, (k) => ['b', k, 1n]),
        ...repeat(T, (j) => ['a', D + j, -inverse(e + BigInt(j))]),
      ],
      ...rows,
    );
    const w = { a: zeros(N), b: zeros(N), m: zeros(count), one: [0n] };
    for (const [row, terms] of all.entries())
      for (const [name, index, factor] of terms) w[name][index] += factor * power(y, row + 1);
    const over = (list) => list.map((k, i) => k * inverse(power(y, i + 1)));
    const onU = over(w.b);
    return {
      wm: w.m,
      onU,
      onW: over(w.a).map((k) => u * k),
      onG: u * (inner(w.a, onU) - w.one[0]),
    };
  }

  function fold(U, W, x, y) {
    const h = U.length / 2;
    return [
      repeat(h, (k) => dot([inverse(x), x * inverse(power(y, h))], [U[k], U[h + k]])),
      repeat(h, (k) => dot([x, inverse(x)], [W[k], W[h + k]])),
    ];
  }

  /** The checks that fail, of `ephemeral`, `masked`, `value` and `argument`. */
  function faults({ context, ciphertexts, proof }) {
    let rest = Buffer.from(join(ciphertexts, proof));
    const take = (length) => {
      const taken = rest.subarray(0, length);
      rest = rest.subarray(length);
      return taken;
    };
    const points = (length) => repeat(length, () => decode(take(size)));
    const scalars = (length) => repeat(length, () => toNumber(take(32)));
    const pairs = repeat(count, () => (second ? points(2).reverse() : points(2)));
    const [A1, A2, V, T1, T2, T3] = points(6);
    const [zr, zm, zg] = scalars(3);
    const step = transcriptOf(context, ciphertexts);
    const [e, y, u] = [
      step('aggregate/e', encode(A1)),
      step('aggregate/y', encode(A2)),
      step('aggregate/u'),
    ];
    const c = step('aggregate/c', encode(V, T1, T2, T3));
    step('aggregate/responses', scalarBytes([zr, zm, zg]));
    const { wm, onU, onW, onG } = weigh(e, y, u);
    const [E, M] = [0, 1].map((place) =>
      dot(
        wm,
        pairs.map((pair) => pair[place]),
      ),
    );

    let [U, W] = [U0, W0];
    let Q = dot([1n, u, -u, onG, ...onU, ...onW], [A1, A2, V, G, ...U, ...W]);
    for (let round = 0; round < rounds; round++) {
      const [L, R] = points(2);
      const x = step('range/round', encode(L, R));
      Q = dot([1n, x * x, inverse(x * x)], [Q, L, R]);
      [U, W] = fold(U, W, x, y);
    }
    const [X, Y] = points(2);
    const x = step('range/last', encode(X, Y));
    const [a, b, [delta]] = [scalars(U.length), scalars(U.length), scalars(1)];
    const opened = dot(
      [...a, ...b].map((k) => k * x),
      [...U, ...W],
    ).add(dot([weighted(a, b, y), delta], [G, F]));
    return Object.entries({
      length: rest.length === 0,
      ephemeral: dot([1n, c], [T1, E]).equals(dot([zr], [B])),
      masked: dot([1n, c], [T2, M]).equals(dot([zr, zm], [K, G])),
      value: dot([1n, c], [T3, V]).equals(dot([zm, zg], [G, F])),
      argument: dot([x * x, x, 1n], [Q, X, Y]).equals(opened),
    }).flatMap(([name, holds]) => (holds ? [] : [name]));
  }

  function solve(m) {
    const v = { a: zeros(N), b: zeros(N), m, one: [1n] };
    for (const { known, gate, wires } of recipes) {
      let left = gate === undefined ? 0n : -v.a[gate] * v.b[gate];
      for (const [name, index, factor] of known) left -= factor * v[name][index];
      for (const [name, index, step, top] of wires) {
        v[name][index] = top !== undefined && left / step > top ? top : left / step;
        left -= step * v[name][index];
      }
    }
    return v;
  }

  function argue(step, y, lists, blind) {
    let [[a, b], U, W, alpha] = [lists, U0, W0, blind];
    const sent = [];
    for (let h = N / 2; sent.length < rounds; h /= 2) {
      const [a1, a2, b1, b2] = [a.slice(0, h), a.slice(h), b.slice(0, h), b.slice(h)];
      const [up, left, right] = [power(y, h), random(), random()];
      const L = dot(
        [...a1.map((k) => k * inverse(up)), ...b2, weighted(a1, b2, y), left],
        [...U.slice(h), ...W.slice(0, h), G, F],
      );
      const R = dot(
        [...a2.map((k) => k * up), ...b1, up * weighted(a2, b1, y), right],
        [...U.slice(0, h), ...W.slice(h), G, F],
      );
      sent.push(encode(L, R));
      const x = step('range/round', sent.at(-1));
      a = a1.map((k, i) => Fn.create(x * k + up * inverse(x) * a2[i]));
      b = b1.map((k, i) => Fn.create(inverse(x) * k + x * b2[i]));
      alpha += x * x * left + inverse(x * x) * right;
      [U, W] = fold(U, W, x, y);
    }
    const [r, s, delta, eta] = [a.map(random), a.map(random), random(), random()];
    const X = dot([...r, ...s, weighted(r, b, y) + weighted(s, a, y), delta], [...U, ...W, G, F]);
    const last = encode(X, dot([weighted(r, s, y), eta], [G, F]));
    const x = step('range/last', last);
    const masked = [...r.map((k, i) => k + x * a[i]), ...s.map((k, i) => k + x * b[i])];
    return join(...sent, last, scalarBytes([...masked, eta + x * delta + x * x * alpha]));
  }

  /**
   * Encrypts and proves. `cheat` may name other plaintexts that are `claimed` in the wires or `linked`
   * to the ciphertexts, give the link's `randomness` from the true one, change the wires `early`, and
   * change them `late`, once e is known, by parts of A2 that it returns.
   */
  function forge(context, plaintexts, cheat = {}) {
    const { claimed = plaintexts, linked = claimed, randomness = (r) => r, early, late } = cheat;
    const r = plaintexts.map(random);
    const pairs = plaintexts.map((m, j) => [dot([r[j]], [B]), dot([r[j], m], [K, G])]);
    const ciphertexts = encode(...pairs.flatMap((pair) => (second ? pair.reverse() : pair)));
    const step = transcriptOf(context, ciphertexts);
    const { a, b } = solve(claimed);
    early?.({ a, b });
    for (let j = 0; j < T; j++)
      a[D + j] = BigInt(a.slice(0, D).filter((d) => d === BigInt(j)).length);
    const [alpha1, alpha2, gamma, kr, km, kg] = repeat(6, random);
    const A1 = dot([...a, alpha1], [...U0, F]);
    const e = step('aggregate/e', encode(A1));
    for (let k = 0; k < D; k++) b[k] = inverse(a[k] + e);
    const a2 = zeros(N);
    late?.({ a, b, a2, e, inverse, D, T });
    const A2 = dot([...a2, ...b, alpha2], [...U0, ...W0, F]);
    const [y, u] = [step('aggregate/y', encode(A2)), step('aggregate/u')];
    const { wm, onU, onW } = weigh(e, y, u);
    const link = encode(
      dot([inner(wm, claimed), gamma], [G, F]),
      dot([kr], [B]),
      dot([kr, km], [K, G]),
      dot([km, kg], [G, F]),
    );
    const c = step('aggregate/c', link);
    const z = scalarBytes([
      kr + c * inner(wm, r.map(randomness)),
      km + c * inner(wm, linked),
      kg + c * gamma,
    ]);
    step('aggregate/responses', z);
    const lists = [a.map((k, i) => k + u * a2[i] + onU[i]), b.map((k, i) => u * k + onW[i])];
    const argument = argue(step, y, lists, alpha1 + u * (alpha2 - gamma));
    return { context, ciphertexts, proof: join(encode(A1, A2), link, z, argument) };
  }

  return {
    faults,
    forge,
    inverse,
    contextOf: (text) => H('proof/context', text),
    digits: D,
    base: T,
  };
}
