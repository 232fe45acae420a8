// Text in which the name of an option or a field stays data. The command line can then show a flag
// or a row of a file in its place, without reading the words around it.

/** Where a value stands in a call's input, such as `['voters', 3, 'weight']`. */
export type Path = readonly (string | number)[];

/** A path as JavaScript writes it: `voters[3].weight`. */
export const formatPath = (path: Path): string =>
  path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : at ? `.${step}` : step))
    .join('');

export class Phrase {
  readonly #parts: readonly (string | Path)[];

  constructor(parts: readonly (string | Path)[]) {
    this.#parts = parts;
  }

  /** Writes a template whose arrays are paths. Inner phrases keep theirs. */
  static of(texts: TemplateStringsArray, ...values: (Text | Path | number | bigint)[]): Phrase {
    const partsOf = (value: (typeof values)[number] = ''): readonly (string | Path)[] =>
      value instanceof Phrase ? value.#parts : [typeof value === 'object' ? value : String(value)];
    return new Phrase(texts.flatMap((text, at) => [text, ...partsOf(values[at])]));
  }

  /** The first path that it names. */
  get path(): Path | undefined {
    return this.#parts.find((part) => typeof part !== 'string');
  }

  /** The text, with each path under the name that `nameOf` gives it. */
  toString(nameOf: (path: Path) => string = formatPath): string {
    return this.#parts.map((part) => (typeof part === 'string' ? part : nameOf(part))).join('');
  }
}

export type Text = string | Phrase;

/** For example, phrase`${['messageBits']} must be at most ${limit}.` */
export const phrase = Phrase.of;
