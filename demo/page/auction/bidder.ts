// A bidder's part of the lot's page: the form, its review, and the receipt.
import { Auction, canWin, sealBid } from 'blindsum/auction';
import { type BoardState, type Credential, fetchMembership, type Receipt } from 'blindsum/board';
import { onPress, onSubmit } from '../shared/actions.js';
import { disclosureNote } from '../shared/disclosures.js';
import { byId, element, factList, isolated, setContent, showView } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { credentialFrom } from '../shared/secrets.js';
import { Sender } from '../shared/sender.js';
import { verdict } from '../shared/verdict.js';
import type { Lot } from './address.js';
import { amountIn } from './amount-field.js';
import { formatAmount } from './amounts.js';
import { keepBid } from './kept.js';

const field = (id: string): HTMLInputElement => byId(id);

export class Bidder {
  /** Its note of a bid is the amount's digits. */
  readonly sender: Sender<string>;
  readonly #lot: Lot;
  readonly #secret: string;
  readonly #credential: Credential;

  private constructor(lot: Lot, secret: string, credential: Credential) {
    const { board, terms } = lot;
    [this.#lot, this.#secret, this.#credential] = [lot, secret, credential];
    this.sender = new Sender(
      { board, title: terms.title, noun: 'bid' },
      credential.publicCredential,
      {
        section: byId('own'),
        form: byId('confirming'),
        describe: (amount) =>
          element(
            'p',
            {},
            amount
              ? `You bid ${formatAmount(amount, terms)}. Only this browser remembers that.`
              : 'This link has bid from another browser. If that was not you, tell the seller and the trustees.',
          ),
      },
    );
    byId('name-field').hidden = terms.roll !== null;
    if (terms.currency) byId('amount-label').textContent = `Amount in ${terms.currency}`;
    onSubmit(byId('bid'), () => this.#review());
    onPress(byId('change'), () => showView('bidding'));
  }

  static async open(lot: Lot, secret: string): Promise<Bidder> {
    return new Bidder(lot, secret, await credentialFrom(secret));
  }

  /** Shows what this bidder can do now, and gives their receipt if they have bid. */
  async draw(state: BoardState): Promise<Receipt | undefined> {
    if (state.stage === 'roll' || state.stage === 'key') return undefined;
    if (state.stage !== 'open') showView('');
    if (state.stage === 'cancelled') {
      byId('own').hidden = true;
      return undefined;
    }
    const membership = await fetchMembership(this.#lot.board, this.#credential.publicCredential);
    const isShutOut = this.#lot.terms.roll && (!membership || membership.isRevoked);
    if (isShutOut) {
      showView('');
      throw new Error(
        membership
          ? 'The seller has replaced this link. Ask them for your new one.'
          : "This link is not one of the auction's invitations. Ask the seller for yours.",
      );
    }
    const name = membership?.member?.name;
    byId('invited').hidden = !name;
    setContent(
      byId('invited'),
      'This link is for ',
      isolated(name ?? ''),
      '. Keep it to yourself.',
    );
    const own = await this.sender.refresh(membership?.code);
    if (state.stage !== 'open' || !byId('own').hidden) showView('');
    else if (byId('confirming').hidden) showView('bidding');
    return own?.receipt;
  }

  async #review(): Promise<void> {
    const { board, terms } = this.#lot;
    const name = terms.roll ? undefined : field('name').value.trim();
    if (name === '') throw new FieldError(field('name'), 'Give your name.');
    const amount = amountIn(field('amount'), terms);
    const auction = await Auction.fetch(board);
    const isHopeless = !canWin(terms, amount);
    const warning = (): HTMLElement =>
      verdict(
        'warn',
        'This bid cannot win',
        `It is ${terms.lowest ? 'above' : 'below'} the reserve of ${formatAmount(terms.reserve as string, terms)}.`,
      );
    byId('summary').replaceChildren(
      factList([
        ['Your bid', element('strong', {}, formatAmount(amount, terms))],
        ...(name ? [['Your name', name] as [string, string]] : []),
      ]),
      isHopeless ? warning() : '',
    );
    byId('disclosures').replaceChildren(disclosureNote('bid', auction.disclosures));
    byId('send').textContent = isHopeless ? 'Send it anyway' : 'Seal and send my bid';
    byId('send').className = isHopeless ? 'plain' : '';
    byId('change').className = isHopeless ? '' : 'plain';
    onPress(byId('send'), () => this.#send(auction, amount, name));
    showView('confirming');
  }

  async #send(auction: Auction, amount: bigint, name: string | undefined): Promise<void> {
    const { board, terms } = this.#lot;
    const { bytes } = await sealBid(auction, this.#credential, amount, { name });
    await keepBid(board.id, { title: terms.title, startedAt: Date.now(), secret: this.#secret });
    await this.sender.send(bytes, String(amount));
  }
}
