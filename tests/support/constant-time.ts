// Checks that a shipped module takes the same branches and touches the same addresses whatever the
// secrets.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { inFreshNode, ROOT } from './helpers.js';
import { withTrace } from './trace.js';

// These functions run in a Node of their own, so they use nothing from around them.

/** Gives `over`, which counts the different traces that a call leaves over some secrets. */
function countInto(counts, engine) {
  const { exports } = engine.heap.instance;
  const { step } = exports;
  let traces = [];
  exports.step = (job) => {
    globalThis.trace.value = 0n;
    const more = step(job);
    traces.push(globalThis.trace.value);
    return more;
  };
  return async (name, secrets, call, before = () => {}) => {
    const seen = new Set();
    // The first round lets the allocator settle, so that jobs have the same address each time.
    for (const round of [0, 1, 2]) {
      for (const secret of secrets) {
        const prepared = await before(secret);
        traces = [];
        await call(secret, prepared);
        if (round > 0) seen.add(traces.join());
      }
    }
    counts[name] = seen.has('') ? 0 : seen.size;
  };
}

async function groupCalls(tracing, group, { generateKeys }, { loadModule }, proofs) {
  const { publicKey, secretKey } = await generateKeys({ group, modular: true });
  const { engine, baseTable } = await loadModule(group);
  // Modulo a prime, time depends on ciphertexts, and traced powers are slow.
  const isCurve = !group.startsWith('ffdhe');
  const [batch, pooled, terms] = isCurve ? [20, 40, 5] : [1, 1, 1];
  const over = tracing(engine);

  const { max } = publicKey.plaintextRange;
  const c = publicKey.encrypt(5);
  const many = (count, value) => new Array(count).fill(value);
  const short = [0n, 1n, -1n, 32n, 2n ** 64n - 1n, 1n - 2n ** 64n];
  const long = [2n ** 64n, -max, ...(isCurve ? [-(2n ** 64n), 2n ** 200n, max] : [])];
  await over('short against long', [1n, max], (m) => publicKey.encrypt(m));
  for (const [size, values] of Object.entries({ short, long })) {
    await over(`encrypt ${size}`, values, (m) => publicKey.encrypt(m));
    await over(`encryptMany ${size}`, values, (m) => publicKey.encryptMany(many(batch, m)));
    await over(`addPlain ${size}`, values, (m) => publicKey.addPlain(c, m));
    await over(`scale ${size}`, values, (k) => publicKey.scale(c, k));
    await over(`dot ${size}`, values, (k) => publicKey.dot(many(terms, c), many(terms, k)));
    const fillPool = () => publicKey.precompute(pooled);
    await over(`pooled ${size}`, values, (m) => publicKey.encryptMany(many(pooled, m)), fillPool);
  }
  await over('rerandomize', short, () => publicKey.rerandomize(c));
  const encrypt = (m) => publicKey.encrypt(m);
  if (isCurve)
    await over('unmask by plaintext', [...short, ...long], (_, a) => secretKey.unmask(a), encrypt);

  const secret = secretKey.secret();
  const scalars = [1n, 2n, 2n ** 128n, ...(isCurve ? [max, 2n * max] : [2n ** 225n - 1n])];
  const setSecret = (s) =>
    secret.view().set(Buffer.from(s.toString(16).padStart(64, '0'), 'hex').reverse());
  const run = (operation, inputs, output) => () =>
    engine.call({ operation, inputs, output, read: () => {} });
  const stopped = new Error('The search is not constant-time, so the trace ends before it.');
  const stopAtSearch = { table: { solveMany: () => Promise.reject(stopped) } };
  const unlessStopped = (error) => error === stopped || Promise.reject(error);
  await over('unmask by key', scalars, () => secretKey.unmask(c), setSecret);
  await over(
    'unmask many',
    scalars,
    () => secretKey.decryptMany(many(terms + 1, c), stopAtSearch).catch(unlessStopped),
    setSecret,
  );
  await over('derive_public', scalars, run('derive_public', [baseTable, secret], 256), setSecret);
  await over('generate_secret', scalars, run('generate_secret', [], secret));

  // Which value is the true one, the digits of a range, and the keys and nonces of a prover.
  const encrypted = (m) => proofs.encryptWithOpening(publicKey, m);
  // The statement's ciphertext is public, and modulo a prime its check is not constant-time.
  const opened = async (m) => {
    delete publicKey.toRaw;
    const made = await encrypted(m);
    const raw = publicKey.toRaw(made.ciphertext);
    publicKey.toRaw = () => raw;
    return made;
  };
  const proving =
    (statement) =>
    (_, { ciphertext, opening }) =>
      proofs.prove({ ...statement, publicKey, ciphertext, context: null }, opening);
  const values = isCurve ? [0n, -1n, max] : [0n, -1n];
  await over('prove set', values, proving({ type: 'set', values }), opened);
  if (!isCurve) return;
  await over('encryptWithOpening', short, encrypted);
  await over('prove plaintext', values, proving({ type: 'plaintext' }), opened);
  await over('prove range', [0n, 77n, 249n], proving({ type: 'range', min: 0, max: 249 }), opened);
  const statement = { type: 'secret-key', publicKey, context: null };
  await over('prove secret-key', scalars, () => proofs.prove(statement, secretKey), setSecret);
}

async function twistedCalls(tracing, group, twisted, { loadModule }) {
  const { publicKey, secretKey } = await twisted.generateKeys({ group, modular: true });
  const both = await twisted.Recipients.of([
    publicKey,
    (await twisted.generateKeys({ group })).publicKey,
  ]);
  await both.encryptMany([0]);
  const over = tracing((await loadModule(group)).engine);
  const { max } = publicKey.plaintextRange;
  const short = [0n, -1n, 2n ** 64n - 1n];
  const encrypt = (m) => publicKey.encrypt(m);
  await over('short against long', [1n, max], encrypt);
  await over('encrypt', short, encrypt);
  await over('encrypt for two', short, (m) => both.encrypt(m));
  await over('unmask by plaintext', [...short, max], (_, c) => secretKey.unmask(c), encrypt);
  const c = encrypt(5);
  const setSecret = (byte) => secretKey.secret().view(0, 31).fill(byte);
  await over('unmask by key', [0, 1, 0x88, 0xff], () => secretKey.unmask(c), setSecret);
}

async function ringCalls(
  tracing,
  _,
  { schemes },
  { loadRings },
  { Natural },
  { Ring },
  { Workspace },
) {
  const { engine } = await loadRings();
  const over = tracing(engine);
  for (const [name, options] of [
    ['paillier', {}],
    ['paillier', { variant: 'classic', s: 2 }],
    ['joye-libert', { bits: 512 }],
    ['dgk', { bits: 512 }],
    ['goldwasser-micali', {}],
    ['okamoto-uchiyama', {}],
    ['bcp', {}],
  ]) {
    const scheme = await schemes.find((known) => known.name === name).load();
    const { publicKey, secretKey } = await scheme.generateKeys({
      bits: 384,
      insecure: true,
      ...options,
    });
    const { min, max } = publicKey.plaintextRange;
    const values = [0n, 1n, -1n, min, max];
    await over(`${name} ${options.s} encrypt`, values, (m) => publicKey.encrypt(m));
    await over(
      `${name} ${options.s} pooled`,
      values,
      (m) => publicKey.encrypt(m),
      () => publicKey.precompute(1),
    );
    if (name !== 'paillier') continue;
    await over(`${name} ${options.s} owner`, values, (m) => secretKey.encrypt(m));
    if (options.s) continue;
    const [c, short] = [publicKey.encrypt(5), [0n, 1n, -1n, 2n ** 32n - 1n, -(2n ** 32n)]];
    await over('short against long', [1n, max], (k) => publicKey.scale(c, k));
    await over('scale', short, (k) => publicKey.scale(c, k));
    await over('dot', short, (k) => publicKey.dot(new Array(30).fill(c), new Array(30).fill(k)));
  }

  // A decryption first tests its public ciphertext in variable time. This is all that follows.
  const workspace = new Workspace(engine);
  const top = 2n ** 300n;
  const secrets = [
    [top + 1n, 0n],
    [2n * top - 1n, top - 1n],
    [top + 12_345n, top / 3n],
    [top + 7n, 1n],
  ];
  const record = ([modulus, secret]) => {
    const x = Natural.of(workspace, top + secret)
      .deferred()
      .slice(0, 300);
    const ring = new Ring(Natural.of(workspace, modulus));
    const power = ring.of(x.times(x).times(x)).power(x);
    const value = power.times(power.squared(3)).when(x.isBelow(5), power).value();
    const { recorder } = value.equals(x).select(value.plus(x), value.minus(x)).cell;
    return recorder.compile().bytes;
  };
  const evaluate = (_, bytes) =>
    engine.call({ operation: 'evaluate', inputs: [bytes], output: 0, read: () => {} });
  await over('any modulus, base and exponent', secrets, evaluate, record);
}

const ELGAMAL = ['schemes/elgamal/index', 'group/module', 'proofs/index'];
const RINGS = ['index', 'bignum/module', 'bignum/natural', 'bignum/ring', 'bignum/workspace'];
const MODULES = {
  'elgamal-secp256k1': [groupCalls, 'secp256k1', ELGAMAL, 23],
  'elgamal-ristretto255': [groupCalls, 'ristretto255', ELGAMAL, 23],
  'elgamal-modp': [groupCalls, 'ffdhe2048', ELGAMAL, 18],
  'residue-rings': [ringCalls, '', RINGS, 19],
};

export const twistedPlan = (group) => [
  twistedCalls,
  group,
  ['schemes/twisted-elgamal/index', 'group/module'],
  4,
];

async function paymentCalls(
  tracing,
  group,
  { generateKeys },
  { Ledger, Wallet },
  { loadPayments },
) {
  const { algebra, vectors } = await loadPayments(group);
  const { engine } = vectors;
  const over = tracing(engine);
  const point = (await generateKeys({ group })).publicKey;
  const { terms } = await Ledger.create({ auditor: point, maxSupply: 2 ** 48 - 1 });
  const top = 2n ** 48n - 1n;
  const prepare = async ([balance]) => {
    const { publicKey, secretKey } = await generateKeys({ group });
    return [
      await Wallet.open(terms, secretKey),
      { sequence: 0, available: publicKey.encrypt(balance) },
    ];
  };
  const pay = ([balance, amount], [wallet, account]) =>
    wallet.transfer({ account, to: point, amount, balance });
  await over(
    'transfer',
    [
      [0n, 0n],
      [top, top],
      [top, top / 3n],
    ],
    pay,
    prepare,
  );
  const slot = new Uint8Array(1 + 3 * algebra.group.pointBytes[0]).fill(1, 0, 1);
  const scale = (k) =>
    engine.call({
      operation: 'scale',
      inputs: [slot, algebra.scalars.of(k)],
      output: slot.length,
      read: () => {},
    });
  await over('short against long', [1n, 2n ** 200n], scale);
}

export const paymentsPlan = (group) => [
  paymentCalls,
  group,
  ['schemes/twisted-elgamal/index', 'payments/index', 'payments/module'],
  1,
];

async function aggregateCalls(
  tracing,
  group,
  { generateKeys },
  { AggregateProof },
  { loadRangeGroup },
  { PrimeOrderGroup },
  { Activity },
) {
  const algebra = await PrimeOrderGroup.of(group);
  const { engine } = await loadRangeGroup(algebra.group.name);
  const over = tracing(engine);
  // Enough gates for the comb, and each way of finding a wire.
  const system = await AggregateProof.create((await generateKeys({ group })).publicKey, 3, [
    { type: 'range', value: 0, min: -99n, max: 2n ** 40n },
    { type: 'range', value: 1, min: 0n, max: 1n },
    { type: 'product', left: 0, right: 1, product: 2 },
    { type: 'squares', values: [2], max: 2n ** 80n },
  ]);
  const encrypt = ([value, bit]) =>
    Activity.run({}, (activity) =>
      system.encrypt(new Uint8Array(32), [value, bit, value * bit], activity),
    );
  await over(
    'prove',
    [
      [-99n, 1n],
      [0n, 0n],
      [2n ** 40n, 1n],
    ],
    encrypt,
  );
  // The verifier's sums are the control: they skip a digit that is zero.
  const sum = (k) =>
    engine.call({
      operation: 'window_parts_vartime',
      inputs: [algebra.generator, algebra.scalars.of(k), Uint8Array.of(6, 0, 0, 0)],
      output: algebra.generator.length,
      read: () => {},
    });
  await over('short against long', [0n, 1n], sum);
}

export const aggregatePlan = (group) => [
  aggregateCalls,
  group,
  [
    'schemes/elgamal/index',
    'proofs/aggregate/index',
    'proofs/aggregate/module',
    'group/prime-order-group',
    'runtime/activity',
  ],
  1,
];

/** `build` is such as 'residue-rings.simd'. */
export async function checkConstantTime(build, folder, plan = MODULES[build.split('.')[0]]) {
  const [calls, group, imports, expected] = plan;
  const path = join(folder, build);
  writeFileSync(path, await withTrace(readFileSync(join(ROOT, `wasm/prebuilt/${build}.wasm`))));
  const { 'short against long': control, ...counts } = await inFreshNode(`
    import { readFileSync } from 'node:fs';
    import { configure } from 'blindsum';
    const isTraced = (url) => url.href.includes('${build.split('.')[0]}.');
    configure({ simd: false, loadWasm: (url) => readFileSync(isTraced(url) ? ${JSON.stringify(path)} : url) });
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...parts) => {
      const instance = await instantiate(...parts);
      globalThis.trace ??= instance.exports.trace;
      return instance;
    };
    const counts = {};
    const modules = [${imports.map((file) => `await import('./dist/${file}.js')`)}];
    await (${calls})((engine) => (${countInto})(counts, engine), '${group}', ...modules);
    console.log(JSON.stringify(counts));`);

  // The one leak that is allowed shows that a leak is seen.
  expect(control).toBe(2);
  expect(Object.keys(counts)).toHaveLength(expected);
  expect(Object.entries(counts).filter(([, traces]) => traces !== 1)).toEqual([]);
}
