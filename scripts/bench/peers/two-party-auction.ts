// Second price by the first release's two-party settlement, from a built checkout of commit eb1c21e.
import { loadRelease } from './release.js';

/** Takes and checks the bids, and gives the settlement, which is what is timed. */
export async function prepareRelease(
  amounts: readonly bigint[],
): Promise<() => Promise<{ price: bigint }>> {
  const [lots, elgamal, protocols] = await loadRelease(['auction', 'schemes/elgamal', 'protocols']);
  const { publicKey, secretKey } = await elgamal.generateKeys();
  const auction = await lots.Auction.create({ title: 'A lot', rule: 'second-price', publicKey });
  const box = await lots.BidBox.open(auction, lots.memoryLog());
  for (const [place, amount] of amounts.entries()) {
    const bidder = await lots.Credential.generate();
    await box.submit((await lots.sealBid(auction, bidder, amount, { name: String(place) })).bytes);
  }
  await box.close();
  return async () => {
    const [left, right] = protocols.memoryChannels();
    const holding = lots.settleAsKeyHolder(right, auction, secretKey, {
      store: lots.memoryStore(),
    });
    return (await Promise.all([box.settle(left), holding]))[0];
  };
}
