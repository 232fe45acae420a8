import {
  BatchedRangeProofU128Data,
  PedersenCommitment,
  PedersenOpening,
} from '@solana/zk-sdk/node';
import { Ledger, readTransfer, Wallet } from 'blindsum/payments';
import { generateKeys, type KeyOptions } from 'blindsum/twisted-elgamal';
import { entrant, type Figures, race, repeat, sized } from '../timing.js';

const BATCH = sized(96, 4);
const [BALANCE, AMOUNT] = [2n ** 48n - 1n, 2n ** 40n];

/** The peer's proof for two numbers. It has none for 48 bits, so each has 64. */
function peerProof(): BatchedRangeProofU128Data {
  const amounts = BigUint64Array.of(AMOUNT, BALANCE - AMOUNT);
  const openings = repeat(2).map(() => new PedersenOpening());
  const commitments = openings.map((opening, at) =>
    PedersenCommitment.from(amounts[at] as bigint, opening),
  );
  return new BatchedRangeProofU128Data(commitments, amounts, Uint8Array.of(64, 64), openings);
}

export async function transfers(name: string): Promise<Figures> {
  const group = name as KeyOptions['group'];
  const [payer, payee, auditor] = [
    await generateKeys({ group }),
    await generateKeys({ group }),
    await generateKeys({ group }),
  ];
  const ledger = await Ledger.create({ auditor: auditor.publicKey, maxSupply: BALANCE });
  const wallet = await Wallet.open(ledger.terms, payer.secretKey);
  await ledger.apply(await wallet.register());
  await ledger.apply(await (await Wallet.open(ledger.terms, payee.secretKey)).register());
  await ledger.issue(payer.publicKey, BALANCE);
  await ledger.apply(await wallet.collect({ sequence: 0 }));

  const start = {
    account: ledger.account(payer.publicKey),
    to: payee.publicKey,
    amount: AMOUNT,
    balance: BALANCE,
  };
  const chain: Uint8Array[] = [];
  for (let { account, balance } = start; chain.length < BATCH; balance -= AMOUNT) {
    const transfer = await wallet.transfer({ ...start, account, balance });
    const { amount } = await readTransfer(ledger.terms, transfer);
    account = {
      ...account,
      sequence: account.sequence + 1,
      available: payer.publicKey.subtract(account.available, amount.sender),
    };
    chain.push(transfer);
  }
  const peer = peerProof();
  const times = await race({
    prove: entrant(repeat(21), () => wallet.transfer(start)),
    alone: entrant(repeat(42), () => ledger.verifyMany(chain.slice(0, 1))),
    batch: entrant(repeat(5), () => ledger.verifyMany(chain), BATCH),
    peerProve: entrant(repeat(5), () => peerProof().free()),
    peerVerify: entrant(repeat(11), () => peer.verify()),
  });
  return { ...times, bytes: chain[0]?.length ?? Number.NaN };
}
