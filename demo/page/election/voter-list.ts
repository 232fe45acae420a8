// The organiser's list of voters: their links, who has voted, and replacing a link.
import { type BoardLink, fetchMembership, replaceCredential } from 'blindsum/board';
import { button, confirmed } from '../shared/actions.js';
import { element, isolated } from '../shared/dom.js';
import { fileName } from '../shared/files.js';
import { type Invitation, invitationList } from '../shared/invitations.js';
import { linkTo } from '../shared/links.js';
import { credentialFrom, newCredential } from '../shared/secrets.js';
import { say } from '../shared/status.js';
import { badge } from '../shared/steps.js';
import { changeOffice, type KeptVoter, type Office, publicPartOf } from './office.js';

/** The requests for voters' standings that are under way at once. */
const AT_ONCE = 4;

interface Row {
  number: number;
  standing: HTMLElement;
  replacer: HTMLElement;
  hasVoted: boolean;
}

export class VoterList {
  readonly #board: BoardLink;
  readonly #holder: HTMLElement;
  readonly #onReplaced: () => unknown;
  readonly #rows: Row[];
  #office: Office;

  constructor(board: BoardLink, office: Office, holder: HTMLElement, onReplaced: () => unknown) {
    [this.#board, this.#office, this.#holder] = [board, office, holder];
    this.#onReplaced = onReplaced;
    this.#rows = office.voters.flatMap(({ name }, number) => {
      if (!name) return [];
      const replacer = button('Replace', () => this.#replace(number), 'small');
      replacer.ariaLabel = `Replace the link of ${name}`;
      return { number, standing: element('span', {}), replacer, hasVoted: false };
    });
    this.#draw();
  }

  get size(): number {
    return this.#rows.length;
  }

  /** Asks the board about each voter who is not yet known to have voted. */
  async check(): Promise<void> {
    const waiting = this.#rows.filter(({ hasVoted }) => !hasVoted).values();
    const work = async (): Promise<void> => {
      for (const row of waiting) await this.#checkRow(row);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }

  #voter(number: number): KeptVoter {
    return this.#office.voters[number] as KeptVoter;
  }

  async #checkRow(row: Row): Promise<void> {
    const { credential, next } = this.#voter(row.number);
    const membership = await fetchMembership(this.#board, await publicPartOf(credential));
    const isRevoked = membership?.isRevoked ?? false;
    // The board took a replacement, and its answer was lost.
    if (isRevoked && next && (await fetchMembership(this.#board, await publicPartOf(next)))) {
      await this.#adopt(row.number, next);
      return this.#checkRow(row);
    }
    row.hasVoted = Boolean(membership?.code);
    row.replacer.hidden = row.hasVoted || isRevoked;
    row.standing.replaceChildren(
      row.hasVoted
        ? badge('Voted', 'good')
        : badge(
            isRevoked ? 'Replaced in another browser' : 'Not voted',
            isRevoked ? 'warn' : undefined,
          ),
    );
  }

  async #replace(number: number): Promise<void> {
    const { name = '', credential } = this.#voter(number);
    const consequence = element(
      'span',
      {},
      'The link of ',
      isolated(name),
      ' stops working, and you send them a new one. Trustees and the record will show this, and their ballot will not count towards the fewest that it takes to close.',
    );
    if (!(await confirmed('Replace this link?', consequence, 'Replace the link'))) return;
    const { secret } = await newCredential();
    this.#office = await changeOffice(this.#office.id, ({ voters }) => {
      (voters[number] as KeptVoter).next ??= secret;
    });
    const next = this.#voter(number).next as string;
    using organiser = await credentialFrom(this.#office.credential);
    const change = { lost: await publicPartOf(credential), credential: await publicPartOf(next) };
    await replaceCredential(this.#board, organiser, change);
    await this.#adopt(number, next);
    this.#rows.find((row) => row.number === number)?.replacer.focus();
    say(`${name} has a new link. Send it to them, and save your key again.`);
  }

  async #adopt(number: number, credential: string): Promise<void> {
    this.#office = await changeOffice(this.#office.id, (office) => {
      Object.assign(office.voters[number] as KeptVoter, { credential, next: undefined });
      office.isSaved = false;
    });
    this.#draw();
    this.#onReplaced();
  }

  #invitationOf({ number, standing, replacer }: Row): Invitation {
    const { name = '', email, credential } = this.#voter(number);
    const secret = credential.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
    const link = linkTo('ballot.html', this.#office.id, secret);
    const opener = (): HTMLElement =>
      element('a', { className: 'button', href: link, ariaLabel: `Vote as ${name}` }, 'Vote');
    const controls = [this.#office.trustees ? opener() : replacer];
    return { name, email, link, mark: standing, controls };
  }

  #draw(): void {
    const { title } = this.#office;
    const letter = {
      subject: `Your ballot: ${title}`,
      text: `This link is your ballot for “${title}”. Keep it to yourself: whoever has it can vote in your place.`,
      file: fileName(title, 'voter-links.csv'),
    };
    const invitations = this.#rows.map((row) => this.#invitationOf(row));
    const sought = this.#holder.querySelector('input')?.value;
    this.#holder.replaceChildren(this.size > 0 ? invitationList(invitations, letter) : '');
    const search = this.#holder.querySelector('input');
    if (search && sought)
      Object.assign(search, { value: sought }).dispatchEvent(new Event('input'));
  }
}
