// The seller's form, and the plan that it describes.
import type { PricingInput, Rule } from 'blindsum/auction';
import { byId } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import type { Person } from '../shared/people.js';
import { peopleField } from '../shared/people-field.js';
import { closingField, type Trustees, trusteesField } from '../shared/trustees-field.js';
import { amountIn } from './amount-field.js';

/** Trustees settle in their browsers, in a time that grows with the bids. */
const MAX_BIDDERS = 200;
const AMOUNTS = { decimals: 2, bits: 40 };

export interface Plan extends PricingInput {
  title: string;
  description: string;
  currency: string;
  closesAt: Date | null;
  mayCloseEarly: boolean;
  complaintSeconds: number;
  /** Null if anyone may bid. */
  bidders: Person[] | null;
  trustees: Trustees;
}

const field = (id: string): HTMLInputElement => byId(id);
const typed = (id: string): string => field(id).value.trim();
const chosen = (name: string): string =>
  String(new FormData(byId<HTMLFormElement>('draft')).get(name));

/** A field that is not shown is disabled too, so that the browser does not ask for it. */
function offer(id: string, isShown: boolean): void {
  byId(`${id}-field`).hidden = !isShown;
  field(id).disabled = !isShown;
}

function showWhatApplies(): void {
  offer('units', chosen('rule') === 'uniform-price');
  offer('no-reserve', chosen('rule') !== 'first-price' && !typed('reserve'));
  offer('bidders', chosen('who') === 'invited');
  offer('early', typed('closes') !== '');
}

function readLot(): Omit<Plan, 'closesAt' | 'bidders' | 'trustees'> {
  const [rule, currency] = [chosen('rule') as Rule, typed('currency')];
  const isTender = chosen('best') === 'lowest';
  if (!typed('lot')) throw new FieldError(field('lot'), 'Give the lot a title.');
  if (/\d/.test(currency))
    throw new FieldError(
      field('currency'),
      'Give the currency alone, such as € or USD, with no digits.',
    );
  if (!typed('reserve') && rule !== 'first-price' && !field('no-reserve').checked)
    throw new FieldError(
      field('reserve'),
      `Give a reserve${isTender ? '' : ', which may be 0'}, or tick “Go without a reserve”.`,
    );
  return {
    ...{ title: typed('lot'), description: typed('description'), currency, rule, ...AMOUNTS },
    lowest: isTender,
    units: rule === 'uniform-price' ? field('units').valueAsNumber : 1,
    reserve: typed('reserve') ? amountIn(field('reserve'), { currency, ...AMOUNTS }) : null,
    mayCloseEarly: typed('closes') !== '' && field('early').checked,
    complaintSeconds: Number(typed('complaints')),
  };
}

/** Readies the form. Gives a function that reads it, or throws the fault of its first bad field. */
export function startDraft(): () => Promise<Plan> {
  const readBidders = peopleField(byId('bidders'), 'bidder', { maxPeople: MAX_BIDDERS });
  const readClosing = closingField(
    byId('closing'),
    'Leave it empty to close the auction yourself.',
  );
  const readTrustees = trusteesField(byId('committee'), 'bid');
  byId('draft').oninput = showWhatApplies;
  // The browser puts back what was typed only after this script has run.
  addEventListener('pageshow', showWhatApplies);
  showWhatApplies();
  return async () => {
    const lot = readLot();
    const bidders = chosen('who') === 'invited' ? await readBidders() : null;
    if (bidders?.length === 0)
      throw new FieldError(field('bidders'), 'Invite at least one bidder.');
    return { ...lot, bidders, closesAt: readClosing(), trustees: await readTrustees() };
  };
}
