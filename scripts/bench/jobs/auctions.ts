// An auction of 40-bit bids on a board in memory. Its two trustees are parties of their own, each of
// which makes its turns and checks the other's. Every figure is processor time.
import { Auction, createTerms, sealBid, verifyAuction } from 'blindsum/auction';
import {
  type BoardLink,
  Credential,
  closeBoard,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
} from 'blindsum/board';
import { prepareRelease } from '../peers/two-party-auction.js';
import { processorMs } from '../processor-time.js';
import { expectSame, type Figures, randomBits, repeat } from '../timing.js';

/** Where a trustee's message has its type, and two of the types (docs/formats/trustees.md). */
const [TYPE_AT, OFFER, END_OF_RUN] = [14, 7, 9];

async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number]> {
  const start = processorMs();
  return [await work(), processorMs() - start];
}

const amountsOf = (count: number): bigint[] => repeat(count).map(() => randomBits(40));

/** The amount that is worse than `units` others. */
const priceOf = (amounts: bigint[], units: number): string =>
  String(amounts.toSorted((a, b) => Number(b - a))[units]);

/**
 * A link that notes when both trustees have offered and when both have ended their run. It holds the
 * first end back, at which the board would start to check the run for itself.
 */
function watched(board: BoardLink, times: Map<number, number>): BoardLink {
  const waiting = new Map<number, () => void>();
  async function post(message: Uint8Array): Promise<void> {
    const type = message[TYPE_AT] as number;
    if (type === OFFER || type === END_OF_RUN) {
      times.set(type, processorMs());
      const other = waiting.get(type);
      if (other) other();
      else await new Promise<void>((resume) => waiting.set(type, resume));
    }
    return board.post(message);
  }
  return new Proxy(board, {
    get(_, name) {
      const value = Reflect.get(board, name);
      return name === 'post' ? post : typeof value === 'function' ? value.bind(board) : value;
    },
  });
}

async function hold(count: number, units: number): Promise<Figures> {
  const host = await hostBoards(memoryStorage());
  const [seller, ...invitations] = await Promise.all(repeat(3).map(Credential.generate));
  const terms = await createTerms({
    ...{
      title: 'A lot',
      rule: units === 1 ? 'second-price' : 'uniform-price',
      units,
      reserve: null,
    },
    organiser: (seller as Credential).publicCredential,
    board: await host.credential(),
    trustees: invitations.map(({ publicCredential }) => publicCredential),
    threshold: 2,
    complaintSeconds: 0,
  });
  const board = await publish(host, terms);
  const trustees = invitations.map((invitation) => ({
    ...{ store: memoryStore(), invitation: invitation.toBytes() },
    ...{ approve: () => true, patience: 10 ** 6 },
  }));
  await Promise.all(trustees.map((trustee) => follow(board, { ...trustee, untilOpen: true })));

  const auction = await Auction.fetch(board);
  const amounts = amountsOf(count);
  const [bids, sealing] = await timed(async () => {
    const made: Uint8Array[] = [];
    for (const [place, amount] of amounts.entries())
      made.push(
        (await sealBid(auction, await Credential.generate(), amount, { name: `${place}` })).bytes,
      );
    return made;
  });
  const [, checking] = await timed(() => Promise.all(bids.map((bid) => board.submit(bid))));
  await closeBoard(board, seller as Credential);

  const times = new Map<number, number>();
  const link = watched(board, times);
  const [, whole] = await timed(() => Promise.all(trustees.map((one) => follow(link, one))));
  let record = 0;
  async function* counted(): AsyncGenerator<string | Uint8Array> {
    for await (const piece of board.record()) {
      record += piece.length;
      yield piece;
    }
  }
  const [{ price }, verify] = await timed(() => verifyAuction(counted()));
  expectSame(String(price), priceOf(amounts, units));
  await host.close();
  const settle = (times.get(END_OF_RUN) as number) - (times.get(OFFER) as number);
  return { seal: sealing / count, check: checking / count, settle, whole, verify, record };
}

/** `subject` is the number of bids and the number of units, as in "1000 1". */
export async function settlement(subject: string): Promise<Figures> {
  const [count = 0, units = 0] = subject.split(' ').map(Number);
  await hold(2, 1);
  return hold(count, units);
}

/** `subject` is the number of bids. */
export async function releaseSettlement(subject: string): Promise<Figures> {
  await (await prepareRelease(amountsOf(20)))();
  const amounts = amountsOf(Number(subject));
  const [{ price }, settle] = await timed(await prepareRelease(amounts));
  expectSame(String(price), priceOf(amounts, 1));
  return { settle };
}
