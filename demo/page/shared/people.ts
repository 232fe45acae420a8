// Reads a list of people as it is typed, or pasted from a spreadsheet or an email. It never guesses:
// where a list can be read in two ways, it asks.
import { parse } from 'csv-parse/browser/esm/sync';

export interface Person {
  name: string;
  email?: string | undefined;
  /** 1, unless the list has weights. */
  weight: number;
}

/** The answers to the questions that a list can raise. */
export interface Answers {
  heading?: 'heading' | 'person';
  names?: 'several' | 'one';
  numbers?: 'weight' | 'name';
  total?: 'total' | 'person';
}

export interface Doubt {
  topic: keyof Answers;
  question: string;
  choices: [answer: string, label: string][];
}

export interface PeopleOptions {
  /** The largest weight. Without it nobody has a weight, and a number is part of a name. */
  maxWeight?: number;
  maxPeople?: number;
}

export interface Reading {
  /** Not to be used while there is a problem, or a doubt without its answer. */
  people: Person[];
  problems: string[];
  /** Every question that the list raises, answered or not. */
  doubts: Doubt[];
  /** What was left out. */
  notes: string[];
}

interface Row {
  line: number;
  text: string;
  /** Every cell in its place, and those that are not empty. */
  columns: string[];
  cells: string[];
  /** What goes between cells that turn out to be one name. */
  joint: string;
}

const MAX_PEOPLE = 100_000;
const MAX_LINE_LENGTH = 100_000;
const MAX_NAME_LENGTH = 100;
const MAX_TITLE_ROWS = 5;

const ADDRESS = /^[^\s@<>,;"]+@[^\s@<>,;"]+\.[^\s@<>,;"]+$/;
const NUMBER = /^[-+(]?[\d.][\d\s.,'()/%-]*$/;
const BULLET = /^\s*(?:[-*•]|\d{1,6}[.)])\s+(?=\S)/;
const NAME_HEADING =
  /^((full|first|last|given|family) ?)?names?$|^(surname|(voter|member|bidder|trustee)s?( name)?)$/i;
const WEIGHT_HEADING = /^(weights?|votes|shares)$/i;
const EMAIL_HEADING = /^e-?mail( address)?$/i;

const isNumber = (cell: string): boolean => NUMBER.test(cell) && /\d/.test(cell);
/** A rule or a dash is no name. */
const hasContent = (cell: string): boolean => /[\p{L}\p{N}\p{So}]/u.test(cell);
const hasAddress = (cell: string): boolean => cell.includes('@');
const isWords = (cell: string): boolean => !isNumber(cell) && !hasAddress(cell);
const tidy = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();
const quoted = (text: string): string => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`;
const placeOf = ({ line, text }: Pick<Row, 'line' | 'text'>): string =>
  `Line ${line}, ${quoted(text)},`;

/** Names that a reader would take for the same one have the same key. */
const keyOf = (name: string): string =>
  tidy(name.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '')).toLowerCase();

function rowsOf(text: string, problems: string[]): Row[] {
  return text.split(/\r\n|[\r\n\u2028]/).flatMap((typed, at) => {
    const isTabbed = typed.trim().includes('\t');
    const row = { line: at + 1, text: tidy(typed), joint: isTabbed ? ' ' : ', ' };
    if (typed.length > MAX_LINE_LENGTH) {
      problems.push(`Line ${row.line} is too long. Put each person on a line of their own.`);
      return [];
    }
    try {
      const options = { delimiter: isTabbed ? '\t' : [',', ';'], relax_quotes: true };
      const spaced = typed.replace(BULLET, '').replace(/(^\ufeff?|[,;]) *"/g, '$1"');
      const columns = parse(spaced, { ...options, bom: true })
        .flat()
        .map(tidy);
      const cells = columns.filter(hasContent);
      return cells.length > 0 ? [{ ...row, columns, cells }] : [];
    } catch {
      problems.push(`${placeOf(row)} opens a quotation mark that it does not close.`);
      return [];
    }
  });
}

/** Splits `Ann Lee <ann@example.org>`, with or without its brackets. */
function splitAddress(cell: string): { name: string; email: string } {
  const words = cell.replaceAll('<', ' <').split(' ');
  const at = words.findLastIndex(hasAddress);
  const email = (words[at] as string).replace(/^[<(]?(mailto:)?|[>)]$/g, '');
  return { name: tidy(words.toSpliced(at, 1).join(' ')).replace(/^"(.*)"$/, '$1'), email };
}

class ListReader {
  readonly reading: Reading = { people: [], problems: [], doubts: [], notes: [] };
  readonly #options: PeopleOptions;
  readonly #answers: Answers;
  /** What a heading says, which needs no asking. */
  readonly #stated: Answers = {};
  readonly #lineOfName = new Map<string, number>();

  constructor(text: string, options: PeopleOptions, answers: Answers) {
    [this.#options, this.#answers] = [options, answers];
    const { maxPeople = MAX_PEOPLE } = options;
    const { people, problems } = this.reading;
    const isHuge = text.length > 2 * MAX_NAME_LENGTH * MAX_PEOPLE;
    if (!isHuge) for (const row of this.#belowHeading(rowsOf(text, problems))) this.#read(row);
    this.#dropTotal();
    if (isHuge || people.length > maxPeople)
      problems.unshift(`The list may have ${maxPeople.toLocaleString('en')} people at most.`);
  }

  #ask<Topic extends keyof Answers>(
    topic: Topic,
    question: string,
    choices: Record<NonNullable<Answers[Topic]>, string>,
  ): Answers[Topic] {
    if (this.#stated[topic]) return this.#stated[topic];
    const { doubts } = this.reading;
    if (!doubts.some((doubt) => doubt.topic === topic))
      doubts.push({ topic, question, choices: Object.entries(choices) });
    return this.#answers[topic];
  }

  /** The place of the row that names the columns, or -1. */
  #findHeading(rows: Row[]): number {
    const namesColumns = ({ cells }: Row): boolean =>
      cells.every(isWords) &&
      cells.some((cell) => NAME_HEADING.test(cell) || EMAIL_HEADING.test(cell));
    const hasData = ({ cells }: Row): boolean => !cells.every(isWords);
    const firstData = rows.findIndex(hasData);
    const top = rows.slice(
      0,
      Math.min(MAX_TITLE_ROWS + 1, firstData < 0 ? rows.length : firstData),
    );
    const named = top.findIndex(
      (row, at) => namesColumns(row) && (at === 0 || row.cells.length > 1),
    );
    if (named >= 0) return named;
    // In any language, a heading is the one row of several cells without an address or a number.
    const last = top.at(-1);
    if (!last || last.cells.length < 2 || firstData !== top.length) return -1;
    if (!rows.slice(firstData).every(hasData)) return -1;
    const choices = { heading: 'A heading: leave it out', person: 'Part of the list' };
    const answer = this.#ask(
      'heading',
      `${placeOf(last)} is unlike the rest. What is it?`,
      choices,
    );
    return answer === 'person' ? -1 : top.length - 1;
  }

  #belowHeading(rows: Row[]): Row[] {
    const at = this.#findHeading(rows);
    const heading = rows[at];
    if (!heading) return rows;
    for (const row of rows.slice(0, at + 1))
      this.reading.notes.push(`${placeOf(row)} is left out as a heading.`);
    if (heading.cells.length > 1) this.#stated.names = 'one';
    if (heading.cells.some((cell) => WEIGHT_HEADING.test(cell))) this.#stated.numbers = 'weight';
    return this.#withoutOtherColumns(heading, rows.slice(at + 1));
  }

  /** A name may be made public, so a telephone number or a remark must not become part of it. */
  #withoutOtherColumns({ columns: titles }: Row, rows: Row[]): Row[] {
    if (titles.length < 2 || !titles.some((title) => NAME_HEADING.test(title))) return rows;
    const { maxWeight } = this.#options;
    const isOther = titles.map((title, at) => {
      if (NAME_HEADING.test(title) || EMAIL_HEADING.test(title)) return false;
      if (WEIGHT_HEADING.test(title)) return !maxWeight;
      const cells = rows.map(({ columns }) => columns[at] ?? '');
      const mayBeWeights = maxWeight && !this.#stated.numbers && cells.some(isNumber);
      return !mayBeWeights && !cells.some(hasAddress);
    });
    for (const title of titles.filter((title, at) => title && isOther[at]))
      this.reading.notes.push(`The column ${quoted(title)} is left out.`);
    return rows.flatMap((row) => {
      const cells = row.columns.filter((cell, at) => !isOther[at] && hasContent(cell));
      return cells.length > 0 ? { ...row, cells } : [];
    });
  }

  /** Asks about a first or last row whose weight is that of all the others together. */
  #dropTotal(): void {
    const { people } = this.reading;
    const sum = people.reduce((all, { weight }) => all + weight, 0);
    const total = [people.at(-1), people[0]].find(
      (one) => one && !one.email && 2 * one.weight === sum,
    );
    if (!total || people.length < 3) return;
    const question = `${quoted(total.name)} has as many votes as all the others together. What is it?`;
    const choices = { total: 'A total: leave it out', person: 'Part of the list' };
    if (this.#ask('total', question, choices) === 'total') people.splice(people.indexOf(total), 1);
  }

  #read(row: Row): void {
    const addresses = row.text.split('@').length - 1;
    if (addresses > 1 && row.cells.every((cell) => cell.split('@').length === 2)) {
      for (const cell of row.cells) this.#add(row, [cell]);
    } else if (addresses > 1) {
      this.#refuse(row, 'has several addresses. Put each person on a line of their own');
    } else if (this.#namesSeveral(row)) {
      for (const cell of row.cells) this.#add(row, [cell]);
    } else {
      this.#add(row, row.cells);
    }
  }

  #namesSeveral(row: Row): boolean {
    const { cells } = row;
    const names = cells.filter((cell) =>
      hasAddress(cell) ? splitAddress(cell).name : isWords(cell),
    );
    if (names.length < 2 && !(cells.length > 2 && cells.every(isNumber))) return false;
    const choices = { several: 'Several people', one: 'One person' };
    return (
      this.#ask('names', `${placeOf(row)} can be read in two ways. What is it?`, choices) ===
      'several'
    );
  }

  /** Takes the weight out of `cells`, if the list has weights. Gives NaN for a bad one. */
  #takeWeight(row: Row, cells: string[]): number {
    const { maxWeight } = this.#options;
    const numbers = cells.filter(isNumber);
    const hasNumber = numbers.length > 0 && cells.length > 1;
    if (!maxWeight || !(hasNumber || this.#stated.numbers)) return 1;
    const answer = this.#ask('numbers', `${placeOf(row)} has a number. What are such numbers?`, {
      name: 'Part of the name, like a member’s number: one vote each',
      weight: 'Weights: how many votes the person has',
    });
    if (answer !== 'weight') return 1;
    const [number = ''] = cells.splice(cells.findLastIndex(isNumber), 1);
    const weight = hasNumber && numbers.length === 1 && /^\d+$/.test(number) ? Number(number) : 0;
    if (weight >= 1 && weight <= maxWeight) return weight;
    this.#refuse(row, `needs one whole weight from 1 to ${maxWeight}, in plain digits`);
    return Number.NaN;
  }

  #add(row: Row, given: string[]): void {
    const cells = [...given];
    const weight = this.#takeWeight(row, cells);
    if (Number.isNaN(weight)) return;
    const email = cells.filter(hasAddress).map((cell) => splitAddress(cell).email)[0];
    const parts = cells.map((cell) => (hasAddress(cell) ? splitAddress(cell).name : cell));
    const name = parts.filter(Boolean).join(row.joint) || (email as string);
    const earlier = this.#lineOfName.get(keyOf(name));
    if (name.length > MAX_NAME_LENGTH) {
      this.#refuse(row, `has a name of over ${MAX_NAME_LENGTH} characters. Shorten it`);
    } else if (email !== undefined && !ADDRESS.test(email)) {
      this.#refuse(row, 'has an email address that is not complete');
    } else if (earlier !== undefined) {
      const where =
        earlier === row.line ? `twice on line ${earlier}` : `on lines ${earlier} and ${row.line}`;
      this.reading.problems.push(
        `${quoted(name)} is ${where}. Remove one, or add something that tells two people apart.`,
      );
    } else {
      this.#lineOfName.set(keyOf(name), row.line);
      this.reading.people.push({ name, ...(email && { email }), weight });
    }
  }

  #refuse(row: Row, reason: string): void {
    this.reading.problems.push(`${placeOf(row)} ${reason}.`);
  }
}

export function readPeople(
  text: string,
  options: PeopleOptions = {},
  answers: Answers = {},
): Reading {
  return new ListReader(text, options, answers).reading;
}
