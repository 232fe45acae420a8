// The part of a ballot paper for a ranked or write-in question. A press on a name gives it the next
// rank. The names never move, so that a second press cannot land on another one.
import type { RankedQuestion, Ranking } from 'blindsum/voting';
import { element, isolated } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { counted } from '../shared/words.js';
import './ranked.css';

export interface RankingField {
  /** A fieldset with the question's title and rule. */
  part: HTMLElement;
  /** The answer for `encryptBallot`. It throws a `FieldError` if that breaks the rule. */
  read(): Ranking;
}

/** A name that can be ranked: an option, or the write-in. */
interface Choice {
  name(): string;
  badge: HTMLElement;
  control: HTMLElement;
}

const tidy = (text: string): string => text.normalize('NFC').replace(/\s+/g, ' ').trim();

function ruleOf({ type, options, min, max, blank, seats }: RankedQuestion): string {
  const orBlank = blank || min === 0 ? ' Leave it empty for a blank vote.' : '';
  if (type === 'write-in')
    return `${options.length > 0 ? 'Choose one, or write your own.' : 'Write your answer.'}${orBlank}`;
  const span = min === max ? 'exactly' : min <= 1 ? 'up to' : `from ${min} to`;
  const winners = seats > 1 ? ` ${seats} will be elected.` : '';
  return `Press ${span} ${counted(max, 'name')} in order, your favourite first.${winners}${orBlank}`;
}

function warningOf({ type, writeIn }: RankedQuestion): string {
  const marks = [type === 'ranked' && 'a long ranking', writeIn && 'a write-in'].filter(Boolean);
  return `Each answer to this question is published whole, without its voter's name. Someone who knows what to look for can recognise you by ${marks.join(' or ')}.`;
}

class Ranker implements RankingField {
  readonly part: HTMLElement;
  readonly #question: RankedQuestion;
  readonly #choices: Choice[];
  readonly #text = element('input', { type: 'text', dir: 'auto', autocomplete: 'off' });
  readonly #list = element('ol', { className: 'ranking', ariaLabel: 'Your ranking' });
  readonly #status = element('p', { className: 'hint', role: 'status' });
  #ranked: Choice[] = [];

  constructor(question: RankedQuestion, id: string) {
    this.#question = question;
    const options = question.options.map((name) => this.#option(name));
    const writeIn = question.writeIn ? [this.#writeIn()] : [];
    this.#choices = [...options, ...writeIn];
    this.#list.hidden = question.max === 1;
    this.part = element(
      'fieldset',
      { className: 'ranked' },
      element('legend', { dir: 'auto' }, question.title),
      element('p', { className: 'hint', id: `${id}-rule` }, ruleOf(question)),
      element('p', { className: 'note warn', id: `${id}-warning` }, warningOf(question)),
      ...options.map(({ control }) => control),
      ...writeIn.map(({ badge }) =>
        element('label', { className: 'write-in' }, badge, 'Write your own', this.#text),
      ),
      this.#status,
      this.#list,
    );
    this.part.setAttribute('aria-describedby', `${id}-rule ${id}-warning`);
  }

  read(): Ranking {
    const { title, options, min, max, blank, maxBytes } = this.#question;
    const fault = (field: HTMLElement, problem: string) =>
      new FieldError(field, `“${title}”: ${problem}`);
    const text = tidy(this.#text.value);
    if (options.some((option) => tidy(option).toLowerCase() === text.toLowerCase()))
      throw fault(this.#text, 'That name is on the list. Press it there, and clear your text.');
    if (new TextEncoder().encode(text).length > maxBytes)
      throw fault(this.#text, 'Your text is too long for the ballot. Shorten it.');
    if (text !== '' && !this.#ranked.some(({ control }) => control === this.#text))
      throw fault(this.#text, `You can give ${counted(max, 'name')}. Remove one, or your text.`);
    const { length } = this.#ranked;
    if (length < min && !(blank && length === 0))
      throw fault(this.#choices[0]?.control ?? this.#text, ruleOf(this.#question));
    return this.#ranked.map((choice) => choice.name());
  }

  #option(name: string): Choice {
    const badge = element('span', { className: 'rank' });
    const properties = { type: 'button', className: 'option', ariaPressed: 'false' } as const;
    const control = element('button', properties, badge, isolated(name));
    const choice = { name: () => name, badge, control };
    control.onclick = () =>
      this.#ranked.includes(choice) ? this.#drop(choice) : this.#add(choice);
    return choice;
  }

  /** The write-in takes the next rank as soon as it has text. */
  #writeIn(): Choice {
    const badge = element('span', { className: 'rank' });
    const choice = { name: () => tidy(this.#text.value), badge, control: this.#text };
    this.#text.oninput = () => {
      const isRanked = this.#ranked.includes(choice);
      if (choice.name() === '' && isRanked) this.#drop(choice);
      else if (choice.name() !== '' && !isRanked) this.#add(choice);
      else this.#draw();
    };
    // Enter would send the ballot, where a voter means only to end the name.
    this.#text.onkeydown = (event) => {
      if (event.key === 'Enter') event.preventDefault();
    };
    return choice;
  }

  #add(choice: Choice): void {
    const { max } = this.#question;
    if (max === 1 && this.#ranked[0]) this.#drop(this.#ranked[0]);
    if (this.#ranked.length === max) this.#say(`You can rank ${max}. Remove one first.`);
    else this.#place(choice, this.#ranked.length);
  }

  #place(choice: Choice, rank: number): void {
    this.#ranked = this.#ranked.filter((other) => other !== choice);
    this.#ranked.splice(rank, 0, choice);
    this.#draw();
    const name = choice.control === this.#text ? 'Your text' : isolated(choice.name());
    this.#say(name, this.#question.max === 1 ? ' is your choice.' : ` is choice ${rank + 1}.`);
  }

  #drop(choice: Choice): void {
    const isText = choice.control === this.#text;
    if (isText) this.#text.value = '';
    this.#ranked = this.#ranked.filter((other) => other !== choice);
    this.#say(isText ? 'Your text' : isolated(choice.name()), ' is removed.');
    // A text that found no free rank takes the one that has come free.
    const last = this.#choices.at(-1) as Choice;
    const isWaiting = last.control === this.#text && last.name() && !this.#ranked.includes(last);
    if (isWaiting) this.#ranked.push(last);
    this.#draw();
  }

  #say(...content: (Node | string)[]): void {
    this.#status.replaceChildren(...content);
  }

  #draw(): void {
    for (const choice of this.#choices) {
      const rank = this.#ranked.indexOf(choice) + 1;
      choice.badge.textContent = rank === 0 ? '' : this.#question.max === 1 ? '✓' : String(rank);
      if (choice.control !== this.#text) choice.control.ariaPressed = String(rank > 0);
    }
    this.#list.replaceChildren(...this.#ranked.map((choice, rank) => this.#row(choice, rank)));
  }

  /** The list is drawn anew after each change, so each button says where the focus goes then. */
  #row(choice: Choice, rank: number): HTMLElement {
    const button = (sign: string, ariaLabel: string, onclick: () => void) =>
      element('button', { type: 'button', className: 'small', ariaLabel, onclick }, sign);
    const focus = (row: number, place: number): void =>
      (this.#list.children[row]?.querySelectorAll('button')[place] ?? choice.control).focus();
    const mover = (sign: string, way: string, to: number, place: number) => {
      const isInside = to >= 0 && to < this.#ranked.length;
      const made = button(sign, `Move ${choice.name()} ${way}`, () => {
        if (!isInside) return;
        this.#place(choice, to);
        focus(to, place);
      });
      made.ariaDisabled = String(!isInside);
      return made;
    };
    return element(
      'li',
      {},
      element('span', { className: 'rank', ariaHidden: 'true' }, String(rank + 1)),
      isolated(choice.name()),
      mover('↑', 'up', rank - 1, 0),
      mover('↓', 'down', rank + 1, 1),
      button('✕', `Remove ${choice.name()}`, () => {
        this.#drop(choice);
        focus(Math.min(rank, this.#ranked.length - 1), 2);
      }),
    );
  }
}

/** `id` starts the ids of the field's parts, and must be its own in the page. */
export const rankingField = (question: RankedQuestion, id: string): RankingField =>
  new Ranker(question, id);

/** An answer in words, for the review before a ballot is cast and for an audit. */
export function rankingInWords({ max }: RankedQuestion, ranking: Ranking): HTMLElement {
  const [first = 'Blank'] = ranking;
  if (max === 1 || ranking.length === 0) return isolated(first);
  return element('ol', {}, ...ranking.map((name) => element('li', {}, isolated(name))));
}
