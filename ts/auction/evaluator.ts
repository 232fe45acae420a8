// The evaluator's side of a settlement: it ranks the encrypted bids, and has the best ones opened.
import { sameBytes } from '../core/bytes.js';
import { randomBytes, shuffledVartime } from '../core/random.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { checkOptions } from '../runtime/arguments.js';
import { Batches } from '../two-party/batches.js';
import type { Channel } from '../two-party/channel.js';
import { bitsVartime } from '../two-party/dgk-comparison.js';
import { at, type Ciphertext } from '../two-party/lists.js';
import { invalidMessage } from '../two-party/message.js';
import { Session } from '../two-party/session.js';
import type { AuctionSpec } from './auction.js';
import { type Bid, ciphertextsOf } from './bid.js';
import {
  answerFields,
  finishSwaps,
  type Pair,
  type PendingSwaps,
  type Row,
  requestSwaps,
} from './compare-swap.js';
import type { BidList } from './list.js';
import { type Outcome, outcomeOf, type Page, type Plan, planOf, tagOf } from './plan.js';
import { SETTLE_OPTIONS, type SettleOptions, Wire } from './wire.js';

interface ClosedBox {
  list: BidList;
  bids(): AsyncIterable<Bid>;
}

async function rowsOf(
  spec: AuctionSpec,
  batches: Batches,
  plan: Plan,
  box: ClosedBox,
): Promise<Row[]> {
  const { reserve, bits } = plan.terms;
  const rows: Row[] = [];
  const addRow = async (amount: Row): Promise<void> => {
    const tag = bitsVartime(BigInt(tagOf(plan, rows.length)), plan.tagBits);
    rows.push([...(await batches.encrypted(tag)), ...amount]);
  };
  for await (const bid of box.bids()) await addRow(await batches.checked(ciphertextsOf(spec, bid)));
  while (reserve !== null && rows.length < plan.rows)
    await addRow(await batches.encrypted(bitsVartime(reserve, bits)));
  return rows;
}

/** Runs one layer in one round. The key holder answers a page while the next is made. */
async function runLayer(
  wire: Wire,
  batches: Batches,
  plan: Plan,
  rows: Row[],
  pages: Page[],
): Promise<void> {
  const { bits, lowest } = plan.terms;
  const waiting: PendingSwaps[] = [];
  try {
    for (const { pairs, tagBits } of pages) {
      const compared = (place: number): Row =>
        at(rows, place).filter((_, bit) => bit < tagBits || bit >= plan.tagBits);
      const operands = pairs.map(([a, b]): Pair => [compared(a), compared(b)]);
      const { pending, fields } = await requestSwaps(batches, operands, lowest);
      waiting.push(pending);
      await wire.send('pairs', fields);
      batches.activity.advance(pairs.length / (plan.comparisons + 1));
    }
    for (const [number, { pairs, tagBits }] of pages.entries()) {
      const fields = await wire.receive('products', answerFields(pairs.length, tagBits + bits));
      const sorted = (await finishSwaps(batches, at(waiting, number), fields)).flat();
      for (const [index, place] of pairs.flat().entries()) {
        const [row, kept] = [at(sorted, index), at(rows, place).slice(tagBits, plan.tagBits)];
        rows[place] = [...row.slice(0, tagBits), ...kept, ...row.slice(tagBits)];
      }
    }
  } finally {
    for (const { masks } of waiting) masks.fill(0);
  }
}

/** The price's amount without its tag, and the winners' tags without their amounts or their order. */
function bitsToOpen({ priceRow, winnerRows, tagBits }: Plan, rows: Row[]): Ciphertext[] {
  const price = priceRow === undefined ? [] : at(rows, priceRow).slice(tagBits);
  const tags = winnerRows.map((place) => at(rows, place).slice(0, tagBits));
  return price.concat(shuffledVartime(tags).flat());
}

export async function settleAsEvaluator(
  channel: Channel,
  spec: AuctionSpec,
  options: SettleOptions,
  openBox: () => Promise<ClosedBox>,
): Promise<Outcome> {
  checkOptions(options, SETTLE_OPTIONS);
  return Session.run(channel, options, async (session) => {
    const wire = new Wire(session, spec.algebra);
    const box = await openBox();
    const { list } = box;
    const plan = planOf(spec.terms, list.tickets.length);
    const tickets = list.tickets.map(({ bytes }) => bytes);
    await wire.send('list', [spec.id, randomBytes(SHA256_BYTES), ...tickets]);
    const [listId, earlier] = await wire.receive('agreed');
    if (!listId || !sameBytes(listId, list.id())) throw invalidMessage('agrees to another list');
    if (earlier) return outcomeOf(plan, list, earlier);

    const batches = new Batches(spec.publicKey, session.activity);
    const rows = await rowsOf(spec, batches, plan, box);
    for (const pages of plan.layers) await runLayer(wire, batches, plan, rows, pages);
    await wire.send('open', await batches.refreshed(bitsToOpen(plan, rows)));
    return outcomeOf(plan, list, at(await wire.receive('outcome', 1), 0));
  });
}
