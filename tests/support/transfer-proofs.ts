// The proofs of a transfer, against an independent verifier and against senders who lie.
import { Ledger, readTransfer, Wallet } from 'blindsum/payments';
import { expect, it } from 'vitest';
import { loadPayments } from '../../dist/payments/module.js';
import { proveTransfer } from '../../dist/payments/prover.js';
import { secretScalarOf } from '../../dist/proofs/elgamal/keys.js';
import { Activity } from '../../dist/runtime/activity.js';
import { fails, flipped, range } from './helpers.js';
import { nobleTransfers } from './noble/transfer.js';
import { fromBigEndian, joined, toBigEndian } from './oracle.js';
import { aboutTransfer, accountAfter, fundedLedger } from './payments.js';

const MAX = 2n ** 48n - 1n;
const [HEAD_BYTES, SIGMA_BYTES] = [37, 144];

export async function checkTransferProofs(group) {
  const noble = nobleTransfers(group);
  const { G, H, size, dot, decode, encode } = noble;
  const module = await loadPayments(group);
  const { algebra, vectors, generators } = module;
  const bank = await fundedLedger(group, 1000);
  const { ledger, payer, payee, auditor } = bank;
  const about = aboutTransfer(bank);
  const honest = await bank.pay(300, { balance: 1000 });
  const refuses = (transfer, code = 'INVALID_PROOF') =>
    fails(ledger.verifyMany([transfer]), code, 0);

  /** The library's prover on whatever it is told, with none of the wallet's checks. */
  async function forge(lies = {}, { head = honest.subarray(0, HEAD_BYTES), known = about } = {}) {
    const [r, restR] = [12_345n, 67_890n];
    const { amount = 300n, rest = 1000n - amount, proved = amount, key = payer.secretKey } = lies;
    const handles = Object.entries({ sender: payer, receiver: payee, auditor }).map(
      ([reader, { publicKey }]) => {
        const handle = dot([r, decode(publicKey.components().point)]);
        return handle.add(lies[reader] ?? dot());
      },
    );
    const points = [dot([amount, G], [r, H]), ...handles, dot([rest, G], [restR, H])];
    const start = joined([head, ...points.map(encode)]);
    const statement = noble.statementOf(known, start);
    const scalars = (...values) => values.map((value) => algebra.scalars.of(value));
    const secrets = {
      amount: scalars(proved, r),
      rest: scalars(rest, restR),
      key: secretScalarOf(algebra, key),
    };
    const proofs = await Activity.run({}, (activity) =>
      proveTransfer(module, statement, secrets, activity),
    );
    const ranges = proofs.slice(0, -SIGMA_BYTES);
    /** With another range proof, which a true sigma proof signs. */
    const signing = (other) => {
      const inputs = [
        generators,
        joined([statement, other]),
        algebra.scalars.writer([...secrets.amount, secrets.rest[1], secrets.key]),
      ];
      const sigma = vectors.engine.call({
        operation: 'sign',
        inputs,
        output: SIGMA_BYTES,
        read: (bytes) => bytes.slice(),
      });
      return joined([start, other, sigma]);
    };
    return { transfer: joined([start, proofs]), ranges, signing };
  }

  it('is under 1 kB, never the same twice, and holds for the independent verifier', async () => {
    expect(honest).toHaveLength(group === 'secp256k1' ? 999 : 981);
    expect(noble.verify(about, honest)).toEqual({ sigma: true, ranges: true });
    const again = await bank.pay(300, { balance: 1000 });
    const shared = range(honest.length - HEAD_BYTES - 8, HEAD_BYTES).filter((at) =>
      Buffer.from(again).includes(honest.subarray(at, at + 8), HEAD_BYTES),
    );
    expect(shared).toEqual([]);
  });

  it('moves 0 and 2^48 - 1, out of a balance of 2^48 - 1', async () => {
    const rich = await fundedLedger(group, MAX, { maxSupply: MAX });
    await rich.ledger.apply(await rich.pay(0, { balance: MAX }));
    const all = await rich.pay(MAX, { balance: MAX });
    expect(noble.verify(aboutTransfer(rich), all)).toEqual({ sigma: true, ranges: true });
    await rich.ledger.applyMany([all]);
    await rich.ledger.apply(await rich.pay(0, { balance: 0 }));
    const { pending } = rich.ledger.account(rich.payee.publicKey);
    expect(rich.payee.secretKey.isZero(rich.payee.publicKey.addPlain(pending, -MAX))).toBe(true);
  });

  it('takes what the forger makes when it tells no lie', async () => {
    const { transfer, ranges, signing } = await forge();
    await ledger.verifyMany([transfer]);
    await ledger.verifyMany([signing(ranges)]);
  });

  it.each([
    ['an overdraft', { amount: 1001n }, { sigma: true, ranges: false }],
    ['a negative amount', { amount: -1n }, { sigma: true, ranges: false }],
    ['a rest that is too large', { amount: 1001n, rest: 0n }, { sigma: false, ranges: true }],
    ['an amount of 2^48 more', { amount: 2n ** 48n + 1n }],
    ['a proof about another amount', { proved: 299n }],
    ['a wrong key', { key: payee.secretKey }],
    ['another amount for the sender', { sender: G }],
    ['another amount for the receiver', { receiver: G }],
    ['another amount for the auditor', { auditor: G }],
  ])('refuses %s', async (_, lies, verdict?) => {
    const { transfer } = await forge(lies);
    await refuses(transfer);
    if (verdict) expect(noble.verify(about, transfer)).toEqual(verdict);
  });

  it('refuses a handle that shows the auditor a smaller amount', async () => {
    // C - s·(D + k·G) = (v - s·k)·G, which takes an auditor's key that the sender knows.
    const s = fromBigEndian(algebra.scalars.encode(secretScalarOf(algebra, auditor.secretKey)));
    const { transfer } = await forge({ auditor: dot([299n * noble.inverse(s), G]) });
    const { amount } = await readTransfer(ledger.terms, transfer);
    expect([
      await auditor.secretKey.decrypt(amount.auditor),
      await payee.secretKey.decrypt(amount.receiver),
    ]).toEqual([1n, 300n]);
    await refuses(transfer);
  });

  it('checks every field of a range proof, even if the sender signs the change', async () => {
    const { ranges, signing } = await forge();
    for (const at of range(13).map((index) => index * size)) {
      const changed = ranges.slice();
      changed.set(encode(decode(ranges.subarray(at, at + size)).add(G)), at);
      await refuses(signing(changed));
    }
    for (const index of range(7)) await refuses(signing(flipped(ranges, -1 - 32 * index)));
    await refuses(signing(new Uint8Array(ranges.length)));
    await refuses(signing(ranges.slice().fill(255, -32)));
    // Equal and opposite points meet in the batch's buckets, where they have no chord.
    for (const other of [G, G.negate()]) {
      const points = range(13).map((index) => encode(index % 2 === 0 ? G : other));
      await refuses(signing(joined([...points, ranges.subarray(13 * size)])));
    }
  });

  it('refuses a change to any field', async () => {
    const fields = [
      [2, 'INVALID_MESSAGE'],
      [1, 'UNSUPPORTED_VERSION'],
      [1, 'INVALID_MESSAGE'],
      [1, 'INVALID_MESSAGE'],
      [1, 'KEY_MISMATCH'],
      [8, 'KEY_MISMATCH'],
      [1, 'INVALID_MESSAGE'],
      [8, 'KEY_MISMATCH'],
      [6, 'WRONG_STATE'],
      [8, 'KEY_MISMATCH'],
      ...range(18).map(() => [size]),
      ...[...range(7).fill(32), 16, 32, 32, 32, 32].map((length) => [length, 'INVALID_PROOF']),
    ];
    let at = 0;
    for (const [length, code] of fields) {
      if (code) await refuses(flipped(honest, at + length - 1), code);
      else {
        const changed = honest.slice();
        changed.set(encode(decode(honest.subarray(at, at + size)).negate()), at);
        await refuses(changed);
        await refuses(
          changed.fill(255, at, at + size),
          at < HEAD_BYTES + 4 * size ? 'INVALID_MESSAGE' : 'INVALID_PROOF',
        );
      }
      at += length;
    }
    expect(at).toBe(honest.length);
    for (const cut of [0, 14, 20, -1]) await refuses(honest.subarray(0, cut), 'INVALID_MESSAGE');
    await refuses(joined([honest, Uint8Array.of(0)]), 'INVALID_MESSAGE');
  });

  it('binds the proofs to the receiver, the sequence number and the ledger', async () => {
    const third = await bank.member();
    const redirected = honest.slice();
    redirected.set(Buffer.from(third.publicKey.fingerprint, 'hex'), HEAD_BYTES - 8);
    await refuses(redirected);

    // Collecting nothing leaves the balance as it was, so only the number tells the two apart.
    const collection = await payer.wallet.collect(ledger.account(payer.publicKey));
    const renumbered = honest.slice();
    renumbered[HEAD_BYTES - 9]++;
    await fails(ledger.verifyMany([collection, renumbered]), 'INVALID_PROOF', 1);

    // The same keys, balances and context.
    const twin = await Ledger.create({ auditor: auditor.publicKey });
    const wallets = await Promise.all(
      [payer, payee].map((each) => Wallet.open(twin.terms, each.secretKey)),
    );
    await twin.applyMany(await Promise.all(wallets.map((wallet) => wallet.register())));
    await twin.issue(payer.publicKey, 1000);
    await twin.apply(await wallets[0].collect({ sequence: 0 }));
    expect(twin.account(payer.publicKey)).toEqual(ledger.account(payer.publicKey));
    await fails(twin.apply(honest), 'KEY_MISMATCH');
    await fails(
      twin.apply(joined([twin.terms.subarray(0, 14), honest.subarray(14)])),
      'INVALID_PROOF',
    );
  });

  it('finds the first false range proof of a batch, even if two would cancel', async () => {
    const forged = [];
    let account = ledger.account(payer.publicKey);
    for (const index of range(3)) {
      const head = honest.slice(0, HEAD_BYTES);
      head[HEAD_BYTES - 9] += index;
      const known = { ...about, balance: payer.publicKey.toRaw(account.available) };
      forged.push(await forge({ rest: 700n - 300n * BigInt(index) }, { head, known }));
      account = await accountAfter(bank, account, forged[index].transfer);
    }
    // The last response is hashed into no challenge of the range proof, and is a factor of H alone.
    const shifted = (...shifts) =>
      forged.map(({ ranges, signing }, index) => {
        const last = fromBigEndian(ranges.subarray(-32)) + shifts[index];
        return signing(joined([ranges.subarray(0, -32), toBigEndian(last)]));
      });
    await ledger.verifyMany(shifted(0n, 0n, 0n));
    await fails(ledger.verifyMany(shifted(1n, -1n, 0n)), 'INVALID_PROOF', 0);
    await fails(ledger.verifyMany(shifted(0n, 1n, -1n)), 'INVALID_PROOF', 1);
    await fails(ledger.verifyMany(shifted(0n, 0n, 1n)), 'INVALID_PROOF', 2);
    await fails(
      ledger.verifyMany(shifted(0n, 1n, 0n).with(2, flipped(forged[2].transfer, -1))),
      'INVALID_PROOF',
      1,
    );
  });
}
