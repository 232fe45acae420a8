import { type PublicKey, toText } from 'blindsum';
import { Auction, Credential, sealBid, type Terms } from 'blindsum/auction';
import type { AuctionState, Settlement } from '../api.js';
import { byId, counted, element } from './dom.js';
import { Frame } from './frame.js';

const RANDOM_BIDS = 5;
const RANDOM_CENTS = 10_000;

let auction: Auction;
let drawn = '';
/** The amounts that were sealed here, by their bids' codes. */
const amounts = new Map<string, bigint>();

async function key(state: AuctionState): Promise<PublicKey> {
  if (!auction || toText(auction.toBytes()) !== state.auction)
    auction = await Auction.import(state.auction);
  return auction.publicKey;
}

function formatCents(cents: bigint): string {
  return `${(cents / 100n).toLocaleString('en')}.${String(cents % 100n).padStart(2, '0')}`;
}

/** Parses an amount by its digits, since as a float 2.01 times 100 is not 201. */
function parseCents(text: string): bigint {
  const [, whole, fraction = ''] = /^(\d{1,20})(?:[.,](\d{1,2}))?$/.exec(text.trim()) ?? [];
  if (!whole)
    throw new Error(
      'Write the amount like 12.50: two decimals at most, and no thousands separators.',
    );
  const cents = BigInt(whole + fraction.padEnd(2, '0'));
  const limit = 2n ** BigInt(auction.terms.bits) - 1n;
  if (cents > limit) throw new Error(`The highest possible bid is ${formatCents(limit)}.`);
  return cents;
}

function ruleOf({ rule, lowest, units, reserve }: Terms): string {
  const best = lowest ? 'lowest' : 'highest';
  const pays = lowest ? 'is paid' : 'pays';
  const sentence = {
    'first-price': `The ${best} bid wins, and ${pays} its own amount.`,
    'second-price': `The ${best} bid wins, and ${pays} the second ${best}.`,
    'uniform-price': `The ${units} ${best} bids win, and each ${pays} the ${best} losing bid.`,
  }[rule];
  return reserve === null ? sentence : `${sentence} The reserve price is ${formatCents(reserve)}.`;
}

function verdictOf({ winners, price }: Settlement): (Node | string)[] {
  if (price === null) return ['Nobody wins.'];
  const names = winners.flatMap((name, at) => [
    at === 0 ? '' : at < winners.length - 1 ? ', ' : ' and ',
    element('strong', {}, element('bdi', {}, name)),
  ]);
  const verb = winners.length === 1 ? 'wins' : 'win';
  return [...names, ` ${verb}, at a price of ${formatCents(BigInt(price))}.`];
}

function progressOf({ state, bids, settlement }: AuctionState): string {
  const count = counted(bids.length, 'bid');
  if (!settlement)
    return state === 'open'
      ? `${count} so far, all sealed.`
      : `${count}, closed and not yet settled.`;
  const { comparisons, rounds, milliseconds, traffic } = settlement;
  return `${count} settled with ${counted(comparisons, 'comparison')} in ${counted(rounds, 'round')}: ${(milliseconds / 1000).toFixed(1)}\u00a0s, and ${Math.ceil(traffic / 1000).toLocaleString('en')}\u00a0kB between the parties.`;
}

function fill(id: string, rows: string[][]): void {
  const item = ([label = '', seen = '']: string[]): Node =>
    element('li', {}, element('bdi', {}, label), element('code', {}, seen));
  byId(id).replaceChildren(...rows.map(item));
}

function drawViews({ state, bids, settlement }: AuctionState): void {
  const own = bids.filter(({ code }) => amounts.has(code));
  fill(
    'own',
    own.map(({ name, code }) => [name, formatCents(amounts.get(code) as bigint)]),
  );
  fill(
    'sealed',
    bids.map(({ name, bytes, glimpse }) => [name, `${glimpse}… ${(bytes / 1000).toFixed(1)} kB`]),
  );
  const listed = state === 'open' ? [] : bids;
  fill(
    'codes',
    listed.map(({ name, code }) => [name, `code ${code.slice(0, 16)}…`]),
  );

  const { evaluatorSaw = [], keyHolderSaw = [] } = settlement ?? {};
  // The first round agrees on the list.
  const round = (index: number): string => `Round ${index + 2}`;
  fill(
    'answers',
    evaluatorSaw.map((glimpse, index) => [round(index), `${glimpse}…`]),
  );
  fill(
    'tosses',
    keyHolderSaw.map(({ tosses, masked }, index) => [
      round(index),
      `tosses ${tosses}, bits ${masked}…`,
    ]),
  );
  for (const id of ['answers-note', 'tosses-note']) byId(id).hidden = keyHolderSaw.length === 0;
}

function draw(state: AuctionState): boolean {
  const { settlement } = state;
  // Drawing the same again would undo a selection, and be read out again.
  if (drawn !== JSON.stringify(state)) {
    drawn = JSON.stringify(state);
    byId('lot').textContent = auction.terms.title;
    byId('rule').textContent = ruleOf(auction.terms);
    byId('count').textContent = progressOf(state);
    byId('result').replaceChildren(...(settlement ? verdictOf(settlement) : []));
    byId('next').hidden = !settlement;
    drawViews(state);
  }
  return !settlement;
}

/** Anyone may bid here, so each bid is signed with a credential that is made for it. */
async function sealed(name: string, cents: bigint): Promise<string> {
  const credential = await Credential.generate();
  const { bytes, code } = await sealBid(auction, credential, cents, { name }).finally(() =>
    credential.dispose(),
  );
  amounts.set(code, cents);
  return toText(bytes);
}

const choice = (): object => ({ lot: byId<HTMLSelectElement>('kind').value });
const frame = new Frame({ path: '/api/auction', key, draw, choice });
const typed = (id: string): string => byId<HTMLInputElement>(id).value.trim();

byId('form').onsubmit = (event) => {
  event.preventDefault();
  frame.send('/bids', async () => ({
    bids: [await sealed(typed('name'), parseCents(typed('amount')))],
  }));
};
byId('simulate').onclick = () =>
  frame.send('/bids', async () => {
    const bids = Array.from({ length: RANDOM_BIDS }, () => {
      const [label = 0, cents = 0] = crypto.getRandomValues(new Uint32Array(2));
      return sealed(
        `Bidder ${label.toString(36).slice(-5).toUpperCase()}`,
        BigInt(cents % RANDOM_CENTS),
      );
    });
    return { bids: await Promise.all(bids) };
  });
