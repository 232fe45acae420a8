// The key holder's side of a settlement. Settling one list and then the same less its winner would
// show a second price, and so on down. So its store keeps, for each auction, the first list that it
// agrees to and the first outcome that it opens, and it never gives out another.
import { readCode } from '../board/fields.js';
import { keyIdentity } from '../core/base-public-key.js';
import { sameBytes } from '../core/bytes.js';
import type { SecretKey } from '../core/secret-key.js';
import { toHex } from '../core/text.js';
import type { Activity } from '../runtime/activity.js';
import { checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, eachItem } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { asStore, type TrusteeStore } from '../threshold/store.js';
import { anyZero, Batches } from '../two-party/batches.js';
import type { Channel } from '../two-party/channel.js';
import { groupsOf } from '../two-party/lists.js';
import { Session } from '../two-party/session.js';
import { Auction, type AuctionSpec } from './auction.js';
import { answerSwaps, requestFields } from './compare-swap.js';
import { BidList } from './list.js';
import { type Outcome, outcomeOf, planOf, sortedOpening } from './plan.js';
import { SettlementStore } from './store.js';
import { checkTickets, readTicket } from './ticket.js';
import { SETTLE_OPTIONS, type SettleOptions, Wire } from './wire.js';

/** The options of `settleAsKeyHolder`. */
export interface KeyHolderOptions extends SettleOptions {
  /** Where the key holder records what it has settled. It must be kept as long as the key. */
  store: TrusteeStore;
  /** Refuses any list but this one, such as the one that was published at the close. */
  listId?: string | undefined;
}

/** The evaluator's list, if it is of these terms and each bid is signed by a bidder of its own. */
async function receiveList(wire: Wire, spec: AuctionSpec, activity: Activity): Promise<BidList> {
  const [id, , ...tickets] = await wire.receive('list');
  if (!id || !sameBytes(id, spec.id)) {
    const problem = `The two parties hold different auctions: the key holder's has the id ${toHex(spec.id)}.`;
    throw new BlindsumError('KEY_MISMATCH', problem, 'Give both the same.');
  }
  const list = new BidList(spec);
  for (const bytes of tickets) {
    list.add(readTicket(spec, bytes));
    await yieldIfDue();
  }
  eachItem(await checkTickets(spec, list.tickets, activity), (fault) => {
    if (fault) throw fault;
  });
  return list;
}

function checkKey({ publicKey }: AuctionSpec, secretKey: SecretKey): void {
  if (typeof secretKey?.isZero !== 'function')
    throw wrongType('The secret key', 'a SecretKey', secretKey);
  if (!sameBytes(keyIdentity(secretKey.publicKey), keyIdentity(publicKey))) {
    const problem = `The auction is under another key (${publicKey.fingerprint}) than the key holder's.`;
    throw new BlindsumError('KEY_MISMATCH', problem, 'Use that one.');
  }
  secretKey.isZero(publicKey.encrypt(0)); // a disposed key must agree to nothing
}

/**
 * The key holder's side of settling an auction, against `box.settle`. It never sees a bid's
 * ciphertexts, and must not be given them by any other way.
 *
 * @example
 * await settleAsKeyHolder(channel, auction, secretKey, { store: folderStore('settled') });
 */
export async function settleAsKeyHolder(
  channel: Channel,
  auction: Auction,
  secretKey: SecretKey,
  options: KeyHolderOptions,
): Promise<Outcome> {
  checkOptions(options, ['store', 'listId', ...SETTLE_OPTIONS]);
  const spec = Auction.specOf(auction);
  const store = new SettlementStore(asStore(options.store), spec);
  const wanted = options.listId === undefined ? undefined : readCode(options.listId, 'listId');

  return Session.run(channel, options, async (session) => {
    const wire = new Wire(session, spec.algebra);
    const { activity } = session;
    checkKey(spec, secretKey);
    const list = await receiveList(wire, spec, activity);
    const listId = list.id();
    if (wanted !== undefined && wanted !== toHex(listId)) {
      const problem = `The key holder expects the list ${wanted}, and the box has ${toHex(listId)}.`;
      throw new BlindsumError('KEY_MISMATCH', problem, 'Compare their bids.');
    }
    const pinned = await store.pin('list', listId);
    if (!sameBytes(pinned, listId)) {
      const problem = `The key holder has agreed to the list ${toHex(pinned)}, and settles no other.`;
      throw new BlindsumError('WRONG_STATE', problem, 'Use the box that has it.');
    }
    const plan = planOf(spec.terms, list.tickets.length);
    const earlier = await store.recall('outcome');
    await wire.send('agreed', earlier ? [listId, earlier] : [listId]);
    if (earlier) return outcomeOf(plan, list, earlier);

    const batches = new Batches(spec.publicKey, activity);
    for (const { pairs, tagBits } of plan.layers.flat()) {
      const width = tagBits + plan.terms.bits;
      const fields = await wire.receive('pairs', requestFields(pairs.length, width));
      await wire.send('products', await answerSwaps(batches, secretKey, fields, width));
      activity.advance(pairs.length / (plan.comparisons + 1));
    }
    const sealed = await wire.receive('open', plan.openedBits);
    const zeros = await anyZero(secretKey, groupsOf(sealed, 1), activity);
    const bits = Array.from(zeros, (isZero) => 1 - isZero);
    // It is pinned before it is judged, since even a refusal says something of those bits.
    const opening = await store.pin('outcome', sortedOpening(plan, bits));
    const outcome = outcomeOf(plan, list, opening);
    await wire.send('outcome', [opening]);
    return outcome;
  });
}
