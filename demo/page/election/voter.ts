// Where a voter stands on the board, from its word and from this browser's receipts.
import { fromText } from 'blindsum';
import {
  type BoardLink,
  type Credential,
  checkReceipt,
  fetchMembership,
  type Membership,
  type Receipt,
  type ReceiptVerdict,
} from 'blindsum/board';
import type { Outbox } from '../shared/outbox.js';
import { forget, recallAll } from '../shared/store.js';

export interface Cast {
  receipt: Receipt;
  verdict: ReceiptVerdict;
  /** Whether this browser cast it. */
  isOwn: boolean;
}

export async function membershipOf(board: BoardLink, credential: Credential): Promise<Membership> {
  const membership = await fetchMembership(board, credential.publicCredential);
  if (membership) return membership;
  throw new Error(
    "This link is not on the election's list of voters. Ask the organiser for yours.",
  );
}

/** This browser's latest ballot, or else the one that the board says was cast with the link. */
export async function castOf(
  board: BoardLink,
  outbox: Outbox,
  { code }: Membership,
): Promise<Cast | undefined> {
  const own = (await outbox.delivered()).at(-1)?.receipt;
  const receipt = own ?? (code ? (await board.lookup(code))?.receipt : undefined);
  return receipt && { receipt, verdict: await checkReceipt(board, receipt), isOwn: Boolean(own) };
}

/** Sends the ballots that the first release kept. One that had arrived then gets its receipt. */
export async function sendFormerBallots(id: string, number: number, outbox: Outbox): Promise<void> {
  await outbox.resend();
  const folder = `ballot/${id}/${number}/`;
  const kept = [...(await recallAll<{ sequence: number; ballot: string }>(folder))];
  for (const [name, { ballot }] of kept.sort(([, a], [, b]) => a.sequence - b.sequence))
    await outbox.deliver(fromText(ballot), undefined).finally(() => forget(folder + name));
}
