// "The file" in docs/formats/record.md.
import { fields } from './json.js';
import { check } from './notation.js';

/** JSON without its strings and its white space. */
const tokensOf = (source: string): string => source.replace(/"[^"\\]*(\\.[^"\\]*)*"|\s/g, '');

/** The lines that are not empty, in turn. */
export class Lines {
  /** That of the line in hand, from 1. */
  number = 0;
  readonly #texts: string[];

  constructor(record: string) {
    this.#texts = record.split('\n').map((text) => text.trim());
  }

  /** Moves to the next line that is not empty, if there is one. */
  #advance(): string | undefined {
    while (this.#texts[this.number] === '') this.number++;
    return this.#texts[this.number++];
  }

  /** The next line, if it has this type. */
  takeIf<Name extends string>(type: string, ...names: Name[]): Record<Name, unknown> | undefined {
    const before = this.number;
    const text = this.#advance();
    const json = JSON.parse(text ?? 'null');
    const isPlain = tokensOf(text ?? 'null') === tokensOf(JSON.stringify(json));
    check(isPlain, 'a field is repeated, or a number misspelt');
    if (json?.type === type) return fields<Name | 'type'>(json, 'type', ...names);
    this.number = before;
    return undefined;
  }

  take<Name extends string>(type: string, ...names: Name[]): Record<Name, unknown> {
    const line = this.takeIf(type, ...names);
    if (line) return line;
    this.#advance();
    throw new Error(`a ${type} line belongs here`);
  }

  /** Each of the next lines, while they have this type. */
  *takeAll<Name extends string>(type: string, ...names: Name[]): Generator<Record<Name, unknown>> {
    for (let line = this.takeIf(type, ...names); line; line = this.takeIf(type, ...names))
      yield line;
  }

  end(): void {
    check(this.#advance() === undefined, 'a line follows the result');
  }
}
