// One auction at a time: bids come in, it is closed and settled, and then another may start.

import { BlindsumError, fromText, toText } from 'blindsum';
import { Auction, BidBox } from 'blindsum/auction';
import { generateKeys, importSecretKey } from 'blindsum/elgamal';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import { type AuctionState, LOTS } from '../../api.js';
import { Database } from '../elections/database.js';
import { refuse } from '../round.js';
import { glimpseOf, settle } from './settle.js';
import { Storage } from './storage.js';

/** Few enough bids that a settlement takes seconds, and no round has over 32 comparisons. */
const MAX_BIDS = 60;
const STATUSES: Record<string, 409 | 503> = {
  DUPLICATE_BID: 409,
  WRONG_STATE: 409,
  UNAVAILABLE: 503,
};

class House {
  readonly #storage: Storage;
  #box: Promise<BidBox> | undefined;
  readonly #oneAtATime = pLimit(1);

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async #begin(lot: keyof typeof LOTS): Promise<void> {
    const { publicKey, secretKey } = await generateKeys();
    const auction = await Auction.create({ ...LOTS[lot], decimals: 2, publicKey });
    const secret = secretKey.toBytes();
    try {
      this.#storage.begin(auction.toBytes(), secret);
    } finally {
      secret.fill(0);
      secretKey.dispose();
    }
  }

  async #open(): Promise<BidBox> {
    if (!this.#storage.auction()) await this.#begin('second-price');
    const auction = await Auction.import(this.#storage.auction() as Uint8Array);
    return BidBox.open(auction, this.#storage.log);
  }

  #current(): Promise<BidBox> {
    this.#box ??= this.#open().catch((error) => {
      this.#box = undefined;
      throw error;
    });
    return this.#box;
  }

  /** Changes take turns, so that no bid lands in the log of the next auction. */
  async #inTurn(change: (box: BidBox) => Promise<void>): Promise<AuctionState> {
    await this.#oneAtATime(async () => change(await this.#current()));
    return this.state();
  }

  async state(): Promise<AuctionState> {
    const box = await this.#current();
    const [entries, settlement] = [this.#storage.log.read(), this.#storage.settlement()];
    return {
      auction: toText(box.auction.toBytes()),
      state: settlement ? 'settled' : box.state,
      bids: box.list().map(({ name, code, place }) => {
        const entry = entries[place] ?? new Uint8Array();
        return { name, code, bytes: entry.length, glimpse: glimpseOf(entry.subarray(0, 1000)) };
      }),
      ...(settlement && { settlement }),
    };
  }

  submit(bids: unknown): Promise<AuctionState> {
    return this.#inTurn(async (box) => {
      if (!Array.isArray(bids) || bids.length === 0) refuse('Send { bids }, a list in base64.');
      if (box.list().length + bids.length > MAX_BIDS)
        refuse(`The demo takes ${MAX_BIDS} bids in one auction. Close it, and start again.`, 409);
      const ends = await Promise.allSettled(bids.map(async (bid) => box.submit(fromText(bid))));
      const taken = ends.filter(({ status }) => status === 'fulfilled').length;
      for (const [at, end] of ends.entries()) {
        if (end.status === 'fulfilled') continue;
        if (bids.length === 1 || !(end.reason instanceof BlindsumError)) throw end.reason;
        const outcome = `Of ${bids.length} bids, the box took ${taken}. It refused bid ${at + 1}`;
        throw new BlindsumError(end.reason.code, `${outcome}: ${end.reason.reason}`);
      }
    });
  }

  /** Closes and settles the auction. After a failure or a crash, calling it again finishes that. */
  close(): Promise<AuctionState> {
    return this.#inTurn(async (box) => {
      if (this.#storage.settlement()) return;
      await box.close();
      const secret = this.#storage.secretKey();
      const secretKey = await importSecretKey(secret).finally(() => secret.fill(0));
      const settling = settle(box, secretKey, this.#storage.store);
      this.#storage.finish(await settling.finally(() => secretKey.dispose()));
    });
  }

  reset(lot: unknown = 'second-price'): Promise<AuctionState> {
    return this.#inTurn(async (box) => {
      if (typeof lot !== 'string' || !Object.hasOwn(LOTS, lot))
        refuse(`The lot must be one of ${Object.keys(LOTS).join(', ')}.`);
      if (box.list().length > 0 && !this.#storage.settlement())
        refuse('This auction has bids that are not settled. Close it first.', 409);
      await this.#begin(lot as keyof typeof LOTS);
      this.#box = undefined;
    });
  }
}

const bodyOf = async (c: Context): Promise<Record<string, unknown>> =>
  Object(await c.req.json().catch(() => refuse('The body must be JSON.')));

export function auctionRoutes(database = new Database()): Hono {
  const house = new House(new Storage(database));
  return new Hono()
    .get('/', async (c) => c.json(await house.state()))
    .post('/bids', async (c) => c.json(await house.submit((await bodyOf(c)).bids)))
    .post('/close', async (c) => c.json(await house.close()))
    .post('/reset', async (c) => c.json(await house.reset((await bodyOf(c)).lot)))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      if (error instanceof BlindsumError) return c.text(error.message, STATUSES[error.code] ?? 400);
      throw error;
    });
}
