// The bidder's step.
import { sealBid, type Terms } from '../../../auction/index.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import type { OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { readCredential } from '../roles/files.js';
import { writeObject } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { typedLines } from '../streams.js';
import { remark, signal } from '../terminal.js';
import { type AuctionOptions, checkAmount, readAuction, typedAmount } from './inputs.js';

async function askAmount(): Promise<string> {
  remark('Type the amount:');
  for await (const line of typedLines()) if (line.trim()) return line;
  throw invalid('There is no amount.', 'Give it on standard input, or as an argument.');
}

/** The usual hints name flags such as --decimals, but a bidder cannot change the auction's terms. */
function parseBid(text: string, { decimals }: Terms): bigint {
  try {
    return typedAmount(text, { decimals });
  } catch (error) {
    const hint = `Write it in full, with no thousands separators and ${decimals ? `at most ${decimals}` : 'no'} decimals.`;
    throw error instanceof BlindsumError ? error.with({ hint }) : error;
  }
}

export async function bid(
  given: string | undefined,
  options: AuctionOptions & OutputOptions & { credential: string; name?: string },
): Promise<void> {
  await checkOutput(options);
  const auction = await readAuction(options);
  const { terms } = auction;
  if (!terms.bidders && options.name === undefined)
    throw invalid('This auction does not list its bidders.', 'Pass the --name to bid under.');
  const text = (given ?? (await askAmount())).trim();
  const amount = await withPlace('The amount', () => checkAmount(parseBid(text, terms), terms));
  const credential = await readCredential(options.credential);
  const { bytes, code } = await sealBid(auction, credential, amount, {
    name: options.name,
    signal,
  }).finally(() => credential.dispose());
  await writeObject(bytes, { ...options, secret: true });
  await printLines(code);
  remark(`Send ${options.out} to the evaluator alone: the key holder could open it.`);
}
