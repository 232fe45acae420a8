// A payroll on a confidential ledger (docs/guides/payments.md). An employer pays three wages, one
// employee pays another, and the auditor reads it all. Only bytes and public keys pass between the
// roles.
import { parseArgs } from 'node:util';
import { BlindsumError } from 'blindsum';
import { decodeDecimal, encodeDecimal } from 'blindsum/encoding';
import { openTable } from 'blindsum/node';
import { Ledger, readAmount, readTransfer, Wallet } from 'blindsum/payments';
import {
  generateKeys,
  type KeyOptions,
  type TwistedElGamalPublicKey,
} from 'blindsum/twisted-elgamal';

const { values: flags } = parseArgs({
  options: {
    group: { type: 'string', default: 'secp256k1' },
    decimals: { type: 'string', default: '2' },
    table: { type: 'string' },
  },
});
const group = flags.group as KeyOptions['group'];
const decimals = Number(flags.decimals);
const table = flags.table === undefined ? undefined : await openTable(flags.table);
const units = (text: string): bigint => encodeDecimal(text, { decimals });
const shown = (amount: bigint): string => decodeDecimal(amount, { decimals });

// No balance can pass the supply, so with this bound a given table reads every one.
const bits = BigInt(Math.min(table?.bits ?? 48, 48));
const auditor = await generateKeys({ group });
let ledger = await Ledger.create({
  auditor: auditor.publicKey,
  maxSupply: 2n ** bits - 1n,
  context: 'payroll',
});
const { terms } = ledger;
const roles = new Map<string, string>();

/** An account's owner, who remembers their balance and so decrypts only when they collect. */
async function join(role: string) {
  const { publicKey, secretKey } = await generateKeys({ group });
  const wallet = await Wallet.open(terms, secretKey);
  await ledger.apply(await wallet.register());
  roles.set(publicKey.fingerprint, role);
  let balance = 0n;
  return {
    publicKey,
    async collect(): Promise<void> {
      await ledger.apply(await wallet.collect(ledger.account(publicKey)));
      balance = await readAmount(terms, secretKey, ledger.account(publicKey).available, { table });
    },
    async pay(to: TwistedElGamalPublicKey, amount: bigint): Promise<Uint8Array> {
      const transfer = await wallet.transfer({
        account: ledger.account(publicKey),
        to,
        amount,
        balance,
      });
      await ledger.apply(transfer);
      balance -= amount;
      return transfer;
    },
  };
}

async function refused(what: string, attempt: Promise<unknown>): Promise<void> {
  const error = await attempt.catch((thrown: unknown) => thrown);
  if (!(error instanceof BlindsumError)) throw new Error(`${what} was not refused.`);
  console.log(`${what}: ${error.code}`);
}

const employer = await join('employer');
const [baker, driver, clerk] = [await join('baker'), await join('driver'), await join('clerk')];
await ledger.issue(employer.publicKey, units('10000'), { id: 'deposit 1' });
await employer.collect();

const wage = await employer.pay(baker.publicKey, units('2450.5'));
const transfers = [
  wage,
  await employer.pay(driver.publicKey, units('2100')),
  await employer.pay(clerk.publicKey, units('1875.25')),
];
console.log(`A transfer has ${wage.length} bytes.`);

// The operator restarts.
ledger = await Ledger.fromBytes(ledger.toBytes());
await baker.collect();
transfers.push(await baker.pay(clerk.publicKey, units('40')));
await refused('A wage sent again', ledger.apply(wage));
await refused('An overdraft', baker.pay(clerk.publicKey, units('5000')));

const read = (ciphertext: Uint8Array): Promise<bigint> =>
  readAmount(terms, auditor.secretKey, ciphertext, { table });
console.log('The auditor reads:');
for (const transfer of transfers) {
  const { from, to, amount } = await readTransfer(terms, transfer);
  console.log(`  ${roles.get(from)} paid ${roles.get(to)} ${shown(await read(amount.auditor))}`);
}
for (const owner of ledger.fingerprints()) {
  const { available, pending } = ledger.audit(owner);
  console.log(
    `  ${roles.get(owner)} has ${shown(await read(auditor.publicKey.add(available, pending)))}`,
  );
}
