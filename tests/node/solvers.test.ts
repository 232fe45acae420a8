// A solver that is not a local table may answer anything, and none of its answers is believed.
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { configure } from 'blindsum';
import * as bgn from 'blindsum/bgn';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import * as twisted from 'blindsum/twisted-elgamal';
import { tallyElection } from 'blindsum/voting';
import { describe, expect, it } from 'vitest';
import { groupNamed } from '../../dist/core/groups.js';
import { loadModule } from '../../dist/group/module.js';
import { BGN_SOLVING } from '../../dist/schemes/bgn/solver.js';
import { ELGAMAL_SOLVING } from '../../dist/schemes/elgamal/solver.js';
import { checkAnswers } from '../../dist/schemes/elgamal/solver-check.js';
import { finishElection, openElection } from '../support/election.js';
import { fails, range } from '../support/helpers.js';
import { fundedLedger } from '../support/payments.js';

configure({ threads: 1 });
const answering = (...answers) => ({ solveMany: async () => answers });
const ORDERS = {
  secp256k1: secp256k1.Point.Fn.ORDER,
  ristretto255: ristretto255.Point.Fn.ORDER,
  modp: (await loadModule('ffdhe2048')).order,
  'bls12-381': bls12_381.fields.Fr.ORDER,
};
const { publicKey, secretKey } = await elgamal.generateKeys();

describe.each([
  ['secp256k1', elgamal, { group: 'secp256k1' }],
  ['ristretto255', elgamal, { group: 'ristretto255' }],
  ['ffdhe2048', elgamal, { group: 'ffdhe2048' }],
  ['secp256k1', twisted, { group: 'secp256k1' }],
  ['ristretto255', twisted, { group: 'ristretto255' }],
  ['bls12-381-g1', bgn, {}],
  ['bls12-381-gt', bgn, {}],
])('answers on %s (%#)', (group, scheme, options) => {
  const prepare = async () => {
    const { publicKey, secretKey } = await scheme.generateKeys(options);
    const values = [42n, 0n, -7n, publicKey.plaintextRange.max, publicKey.plaintextRange.min];
    const fresh = await publicKey.encryptMany(values);
    const ciphertexts = group.endsWith('gt')
      ? fresh.map((one) => publicKey.multiply(one, publicKey.encrypt(1)))
      : fresh;
    return { order: ORDERS[groupNamed(group).family], secretKey, values, ciphertexts };
  };

  it('are taken only if they are right', async () => {
    const { order, secretKey, values, ciphertexts } = await prepare();
    const decrypt = (answers) =>
      secretKey.decryptMany(ciphertexts, { table: answering(...answers) });
    expect(await decrypt(values)).toEqual(values);
    for (const [at, wrong] of [
      [0, 41n],
      [0, -42n],
      [0, 42n + order],
      [1, 1n],
      [1, -order],
      [2, order - 7n],
      [3, values[3] - 2n ** 64n],
      [4, 2n ** 9000n],
    ])
      await fails(decrypt(values.with(at, wrong)), 'UNAVAILABLE', at);
  });

  it('are checked against compressed points too', async () => {
    const { secretKey, values, ciphertexts } = await prepare();
    const points = ciphertexts.map((one) => secretKey.unmask(one));
    const { arithmeticOf } = group.startsWith('bls') ? BGN_SOLVING : ELGAMAL_SOLVING;
    const check = (answers) => checkAnswers(arithmeticOf, groupNamed(group), points, answers, {});
    expect(await check(values)).toEqual(values);
    await fails(check(values.with(2, 7n)), 'UNAVAILABLE', 2);
    points[3].fill(0xff);
    await fails(check(values), 'INVALID_ARGUMENT', 3);
  });
});

it('refuses a true value that lies outside the bounds', async () => {
  const decrypt = (m, bounds) =>
    secretKey.decrypt(publicKey.encrypt(m), { ...bounds, table: answering(m) });
  expect(await decrypt(100n, { min: 100, max: 100 })).toBe(100n);
  await fails(decrypt(999_999n, { max: 100 }), 'UNAVAILABLE');
  await fails(decrypt(99n, { min: 100 }), 'UNAVAILABLE');
  await fails(decrypt(-1n, { signed: false }), 'UNAVAILABLE');
});

it.each([[[]], [[42n, 42n]], [['42']], [[null]], [new Array(1)], [undefined], [{ length: 1 }]])(
  'takes no value from the answer %o',
  async (answer) => {
    const table = { solveMany: async () => answer };
    await fails(secretKey.decrypt(publicKey.encrypt(42), { table }), 'UNAVAILABLE');
  },
);

it('names the one wrong answer of a long batch', async () => {
  const values = range(4200).map(BigInt);
  const table = answering(...values.with(4199, 0n));
  const ciphertexts = await publicKey.encryptMany(values);
  await fails(secretKey.decryptMany(ciphertexts, { table }), 'UNAVAILABLE', 4199);
});

it('lets no solver change the points, the bounds or its checked answers', async () => {
  const ciphertext = publicKey.encrypt(42);
  const lies = [
    (points) => points[0].fill(0) && [0n],
    (points) => points.fill(secretKey.unmask(publicKey.encrypt(41))) && [41n],
    (points) => points.splice(0) && [],
    (_, options) => Object.assign(options, { max: undefined }) && [42n],
  ];
  for (const solveMany of lies)
    await fails(secretKey.decrypt(ciphertext, { table: { solveMany }, max: 41 }), 'UNAVAILABLE');

  const turns = [42n, 41n];
  const shifty = Object.defineProperty([], 0, { get: () => turns.shift() });
  expect(await secretKey.decrypt(ciphertext, { table: { solveMany: () => shifty } })).toBe(42n);
});

it('lets no solver pass for a local table', async () => {
  const real = await DlogTable.create({ bits: 8 });
  const { solveMany } = answering(41n);
  const turns = [solveMany, solveMany];
  for (const table of [
    Object.create(real, { solveMany: { value: solveMany } }),
    new Proxy(real, { get: (own, name) => (name === 'solveMany' ? solveMany : own[name]) }),
    Object.defineProperty({}, 'solveMany', { get: () => turns.shift() ?? real.solveMany }),
    Object.assign(await DlogTable.create({ bits: 8 }), { solveMany }),
  ])
    await fails(secretKey.decrypt(publicKey.encrypt(42), { table }), 'UNAVAILABLE');
});

it('checks the totals that trustees decrypt', async () => {
  const questions = [{ type: 'single', title: 'Which?', options: ['a', 'b'] }];
  const parties = await openElection({ questions, voters: 3 });
  for (const voter of range(3)) await parties.box.cast(await parties.ballot(voter, [[1, 0]]));
  const { closed, shares } = await finishElection(parties);
  const tally = await tallyElection(closed);
  await fails(tally.finish(shares, { table: answering(0n, 3n) }), 'UNAVAILABLE', 0);
  const { results } = await tally.finish(shares, { table: answering(3n, 0n) });
  expect(results[0].totals).toEqual([3, 0]);
});

it("checks a wallet's balance", async () => {
  const { pay, ledger } = await fundedLedger('secp256k1', 42);
  await fails(pay(1, { table: answering(41n) }), 'UNAVAILABLE');
  await ledger.apply(await pay(1, { table: answering(42n) }));
});
