// A column whose cells name choices, as forms export them. Google Forms writes "Pond;Shed" in a CSV
// file and "Pond, Shed" in a linked sheet. Microsoft Forms writes "Pond;Shed;", for a ranking too.
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { quoted, quotedList } from '../../csv/messages.js';
import { compareNames, nameKey } from '../groups.js';
import type { Question } from './columns.js';

const MAX_CHOICES = 1000;

const partsOf = (text: string): string[] =>
  text
    .split(';')
    .map((part) => part.trim())
    .filter(Boolean);
const keyOf = (choice: string): string =>
  choice
    .split(',')
    .map((piece) => nameKey(piece.trim()))
    .join();

export class ChoiceColumn {
  readonly name: string;
  readonly isRanking: boolean;
  /** Whether the choices were listed. If not, they are known only after the last row. */
  readonly isListed: boolean;
  /** Each choice's name, by its key. */
  #choices = new Map<string, string>();
  /** The most commas in a listed choice. */
  readonly #commas: number;
  /** In how many answers each choice has been. */
  readonly #picks = new Map<string, number>();
  #answers = 0;
  #hasSemicolons = false;

  constructor(name: string, { isRanking, listed }: Question) {
    this.name = name;
    this.isRanking = isRanking;
    this.isListed = listed !== undefined;
    const choices = partsOf(listed ?? '');
    for (const choice of choices) this.#add(choice);
    if (this.isListed && (choices.length === 0 || this.#choices.size < choices.length))
      throw invalid(`${this.#flag} must list each choice once.`, this.#listingHint);
    this.#commas = Math.max(0, ...choices.map((choice) => choice.split(',').length - 1));
  }

  get #flag(): string {
    return this.isRanking ? '--ranks' : '--choices';
  }

  get #listingHint(): string {
    return `List every choice, as in ${this.#flag} ${quoted(`${this.name}=A;B;C`)}.`;
  }

  get choices(): string[] {
    return [...this.#choices.values()];
  }

  #add(choice: string): string {
    const key = keyOf(choice);
    if (this.#choices.has(key)) return key;
    if (this.#choices.size === MAX_CHOICES) {
      const problem = `A column may have ${MAX_CHOICES} choices at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'If it holds free text, pass --exclude.');
    }
    this.#choices.set(key, choice);
    return key;
  }

  /** The keys of the listed choices in a text with commas between them, and perhaps within them. */
  #match(text: string): string[] {
    const pieces = keyOf(text).split(',');
    const keys: string[] = [];
    for (let from = 0; from < pieces.length; ) {
      let to = Math.min(pieces.length, from + this.#commas + 1);
      while (to > from && !this.#choices.has(pieces.slice(from, to).join())) to--;
      if (to === from)
        throw invalid(
          `This names a choice that ${this.#flag} does not list.`,
          'List it, or correct the cell.',
        );
      keys.push(pieces.slice(from, to).join());
      from = to;
    }
    return keys;
  }

  /** The keys of the choices that a cell names, in its order. */
  read(cell: string): string[] {
    const keys = partsOf(cell).flatMap((part) =>
      this.isListed ? this.#match(part) : this.#add(part),
    );
    if (new Set(keys).size < keys.length)
      throw invalid('This names a choice twice.', 'Correct it.');
    this.#hasSemicolons ||= cell.includes(';');
    if (keys.length > 0) this.#answers++;
    for (const key of keys) this.#picks.set(key, (this.#picks.get(key) ?? 0) + 1);
    return keys;
  }

  /** Ends the search for choices that were not listed, whose names will travel in the clear. */
  settle(): void {
    if (this.isListed) return;
    if (this.#answers === 0) throw invalid('No row names a choice.', this.#listingHint);
    if (!this.#hasSemicolons && this.choices.some((choice) => choice.includes(',')))
      throw invalid('A comma may separate choices, or be a part of one.', this.#listingHint);
    if (!this.isRanking && [...this.#picks.values()].every((picks) => picks === this.#answers)) {
      const problem = 'All answers name the same choices, which the names in the box would show.';
      throw invalid(problem, `${this.#listingHint} If they are rankings, pass --ranks instead.`);
    }
    // Their order must not show what the first row picked, and must be the same in every box.
    this.#choices = new Map([...this.#choices].sort(([a], [b]) => compareNames(a, b)));
  }

  /** For each choice, 1 or 0 for whether it is picked, or its rank from 1. No answer gives zeros. */
  cellsOf(keys: string[]): bigint[] {
    if (this.isRanking && keys.length > 0 && keys.length < this.#choices.size)
      throw invalid(
        'This ranking leaves out a choice.',
        'Complete it, or count picks with --choices.',
      );
    const ranks = new Map(keys.map((key, at) => [key, this.isRanking ? BigInt(at + 1) : 1n]));
    return Array.from(this.#choices.keys(), (key) => ranks.get(key) ?? 0n);
  }

  toString(): string {
    return `The choices in ${quoted(this.name)} are ${quotedList(this.choices)}.`;
  }
}
