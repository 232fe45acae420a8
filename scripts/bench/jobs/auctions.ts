// A second-price auction of 40-bit bids, with every role in this process.
import {
  Auction,
  BidBox,
  Credential,
  memoryLog,
  memoryStore,
  sealBid,
  settleAsKeyHolder,
} from 'blindsum/auction';
import { generateKeys } from 'blindsum/elgamal';
import { type Channel, memoryChannels } from 'blindsum/protocols';
import { expectSame, type Figures, randomBits, repeat, sized } from '../timing.js';

const WARM_UP_BIDS = sized(20, 2);
const [FEW, MANY] = sized([100, 1000], [3, 30]);

async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number, cpuMs: number]> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return [result, performance.now() - start, (user + system) / 1000];
}

async function run(count: number): Promise<Figures> {
  const { publicKey, secretKey } = await generateKeys();
  const auction = await Auction.create({ title: 'A lot', rule: 'second-price', publicKey });
  const amounts = repeat(count).map(() => randomBits(40));
  const credentials = await Promise.all(amounts.map(() => Credential.generate()));
  const [bids, sealing] = await timed(async () => {
    const made: Uint8Array[] = [];
    for (const [place, credential] of credentials.entries()) {
      const name = String(place);
      made.push((await sealBid(auction, credential, amounts[place] as bigint, { name })).bytes);
    }
    return made;
  });
  const box = await BidBox.open(auction, memoryLog());
  const [, checking] = await timed(() => Promise.all(bids.map((bid) => box.submit(bid))));
  await box.close();

  let traffic = 0;
  const counting = (channel: Channel): Channel => ({
    receive: () => channel.receive(),
    close: () => channel.close(),
    send(message) {
      traffic += message.length;
      return channel.send(message);
    },
  });
  const [left, right] = memoryChannels();
  const [[{ winners, price, comparisons, rounds }], settle, processor] = await timed(() =>
    Promise.all([
      box.settle(counting(left)),
      settleAsKeyHolder(counting(right), auction, secretKey, { store: memoryStore() }),
    ]),
  );
  const [best, second] = amounts.toSorted((a, b) => Number(b - a));
  expectSame(`${winners[0]?.place} ${price}`, `${amounts.indexOf(best as bigint)} ${second}`);
  const [seal, check] = [sealing / count, checking / count];
  return { seal, check, settle, processor, comparisons, rounds, traffic };
}

/** Small auctions run before and after the large one, so that a drift in speed touches both. */
export async function settlements(): Promise<Figures> {
  await run(WARM_UP_BIDS);
  const few = [await run(FEW), await run(FEW)];
  const many = await run(MANY);
  few.push(await run(FEW), await run(FEW));
  const meanOf = (name: string): number =>
    few.reduce((sum, figures) => sum + (figures[name] as number), 0) / few.length;
  return Object.fromEntries(
    Object.entries(many).flatMap(([name, figure]) => [
      [`many ${name}`, figure],
      [`few ${name}`, meanOf(name)],
    ]),
  );
}
