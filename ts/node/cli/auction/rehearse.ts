// Every role of each auction in a file, in one process: real bids, proofs and settlements.
import {
  Auction,
  type AuctionInput,
  BidBox,
  Credential,
  memoryLog,
  memoryStore,
  type Outcome,
  sealBid,
  settleAsKeyHolder,
} from '../../../auction/index.js';
import type { SecretKey } from '../../../core/secret-key.js';
import { generateKeys } from '../../../schemes/elgamal/index.js';
import { memoryChannels } from '../../../two-party/channel.js';
import { safeCsv } from '../csv/output.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { mapConcurrently } from '../roles/map-concurrently.js';
import { checkOutput } from '../roles/outputs.js';
import { sourceOf } from '../streams.js';
import { remark, signal, withProgress } from '../terminal.js';
import { termsOf } from './inputs.js';
import { type BidOptions, readPlainBids } from './plain-bids.js';
import { OUTCOME_HEADER, outcomeRows } from './report.js';

/** Enough auctions to keep the threads busy while a small auction waits for its other party. */
const AUCTIONS_AT_ONCE = 8;
const BIDS_AT_ONCE = 16;
const BIDDING_SHARE = 0.2;
/** The longest timeout there is. Neither party can fall silent here, however slow the machine is. */
const NO_TIMEOUT = 2 ** 31 - 1;

interface Parties {
  terms: AuctionInput;
  secretKey: SecretKey;
  /** One credential for each place in a list of bids, shared by all auctions. */
  credentials: Promise<Credential>[];
}

async function play(
  { terms, secretKey, credentials }: Parties,
  amounts: bigint[],
  report: (fraction: number) => void,
): Promise<Outcome> {
  const auction = await Auction.create(terms);
  const box = await BidBox.open(auction, memoryLog());
  const seal = async (amount: bigint, place: number) => {
    credentials[place] ??= Credential.generate();
    return sealBid(auction, await credentials[place], amount, { name: String(place) });
  };
  const bids = await mapConcurrently(amounts, BIDS_AT_ONCE, seal, (done) =>
    report(BIDDING_SHARE * done),
  );
  await Promise.all(bids.map(({ bytes }) => box.submit(bytes)));
  await box.close();

  const [left, right] = memoryChannels();
  const limits = { signal, timeout: NO_TIMEOUT };
  const onProgress = (done: number): void => report(BIDDING_SHARE + (1 - BIDDING_SHARE) * done);
  const [outcome] = await Promise.all([
    box.settle(left, { ...limits, onProgress }),
    settleAsKeyHolder(right, auction, secretKey, { ...limits, store: memoryStore() }),
  ]);
  return outcome;
}

export async function rehearse(
  path: string | undefined,
  options: BidOptions & OutputOptions,
): Promise<void> {
  await checkOutput(options);
  const terms = await termsOf(options, 'Rehearsal');
  const lots = await readPlainBids(sourceOf(path), options);
  const total = lots.reduce((sum, { bids }) => sum + bids.size, 0);
  const { publicKey, secretKey } = await generateKeys();
  const parties: Parties = { terms: { ...terms, publicKey }, secretKey, credentials: [] };

  const results = await withProgress('Rehearsing', ({ onProgress }) => {
    let done = 0;
    return mapConcurrently(lots, AUCTIONS_AT_ONCE, async (lot) => {
      const bids = [...lot.bids.values()];
      let last = 0;
      const amounts = bids.map(({ amount }) => amount);
      const { winners, price } = await play(parties, amounts, (fraction) => {
        done += (fraction - last) * bids.length;
        last = fraction;
        onProgress(done / total);
      });
      const names = winners.map(({ place }) => bids[place]?.bidder as string);
      return outcomeRows(lot.name, names, price, options.decimals);
    });
  }).finally(() => secretKey.dispose());
  await writeText([safeCsv([OUTCOME_HEADER, ...results.flat()])], options);
  remark(`Auctions: ${lots.length}. Bids: ${total}.`);
}
