// Runs both parties, and notes what each could read in the messages
// (docs/formats/protocols.md#auctions).
import type { SecretKey } from 'blindsum';
import { type BidBox, settleAsKeyHolder, type TrusteeStore } from 'blindsum/auction';
import { type Channel, memoryChannels } from 'blindsum/protocols';
import type { Settlement } from '../../api.js';

const HEAD_BYTES = 8;
const SHOWN_BITS = 12;

/** A few bytes from within a point, which open nothing. */
export const glimpseOf = (bytes: Uint8Array): string =>
  Buffer.from(bytes.subarray(-32, -24)).toString('hex');

/** A message's type, and its fields up to its hash. */
function parsed(message: Uint8Array): { type: string; fields: Uint8Array[] } {
  const bytes = Buffer.from(message);
  const fields: Buffer[] = [];
  for (let at = HEAD_BYTES; at < bytes.length; at += 4 + bytes.readUInt32BE(at))
    fields.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at)));
  return { type: String(fields[0]), fields: fields.slice(1, -1) };
}

class Onlooker {
  readonly seen: Pick<Settlement, 'traffic' | 'keyHolderSaw' | 'evaluatorSaw'> = {
    traffic: 0,
    keyHolderSaw: [],
    evaluatorSaw: [],
  };
  readonly #secretKey: SecretKey;
  #question: Uint8Array[] = [];

  constructor(secretKey: SecretKey) {
    this.#secretKey = secretKey;
  }

  watching(channel: Channel): Channel {
    return {
      receive: () => channel.receive(),
      close: () => channel.close(),
      send: (message) => {
        this.#note(message);
        return channel.send(message);
      },
    };
  }

  #bitsIn(ciphertexts: Uint8Array[]): string {
    return ciphertexts.map((bit) => Number(!this.#secretKey.isZero(bit))).join('');
  }

  /** The demo takes so few bids that a round is one question and one answer. */
  #note(message: Uint8Array): void {
    this.seen.traffic += message.length;
    const { type, fields } = parsed(message);
    if (type === 'auction/pairs') this.#question = fields.slice(fields.length / 3);
    if (type !== 'auction/products') return;
    this.seen.keyHolderSaw.push({
      tosses: this.#bitsIn(fields.slice(0, -this.#question.length)),
      masked: this.#bitsIn(this.#question.slice(0, SHOWN_BITS)),
    });
    this.seen.evaluatorSaw.push(glimpseOf(fields[0] as Uint8Array));
  }
}

export async function settle(
  box: BidBox,
  secretKey: SecretKey,
  store: TrusteeStore,
): Promise<Settlement> {
  const onlooker = new Onlooker(secretKey);
  const [left, right] = memoryChannels();
  const start = performance.now();
  const [{ winners, price, comparisons, rounds }] = await Promise.all([
    box.settle(onlooker.watching(left)),
    settleAsKeyHolder(onlooker.watching(right), box.auction, secretKey, { store }),
  ]);
  return {
    winners: winners.map(({ name }) => name),
    price: price === null ? null : String(price),
    comparisons,
    rounds,
    milliseconds: Math.round(performance.now() - start),
    ...onlooker.seen,
  };
}
