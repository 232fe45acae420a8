// Text in which the name of an option or a field stays data. The command line can then show a flag
// or a row of a file in its place, without reading the words around it.

/** Where a value stands in a call's input, such as `['voters', 3, 'weight']`. */
export type Path = readonly (string | number)[];

/** A path as JavaScript writes it: `voters[3].weight`. */
export const formatPath = (path: Path): string =>
  path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : at ? `.${step}` : step))
    .join('');

/** An option or a field that a text names, perhaps with a value to give it. */
interface Mention {
  path: Path;
  value?: string | true;
}

export type Segment = string | Mention;

function spell({ path, value }: Mention, nameOf: (path: Path) => string): string {
  const name = nameOf(path);
  if (value === undefined) return name;
  if (name === formatPath(path)) return `${name}: ${value === true ? value : `'${value}'`}`;
  return value === true ? name : `${name} ${value}`;
}

export class Phrase {
  readonly parts: readonly Segment[];

  constructor(parts: readonly Segment[]) {
    this.parts = parts;
  }

  /** Writes a template whose arrays are paths. Inner phrases keep theirs. */
  static of(texts: TemplateStringsArray, ...values: (Text | Path | number | bigint)[]): Phrase {
    const partsOf = (value: (typeof values)[number] = ''): readonly Segment[] =>
      value instanceof Phrase
        ? value.parts
        : [typeof value === 'object' ? { path: value } : String(value)];
    return new Phrase(texts.flatMap((text, at) => [text, ...partsOf(values[at])]));
  }

  /** The first path that it names. */
  get path(): Path | undefined {
    return this.parts.find((part) => typeof part !== 'string')?.path;
  }

  /** The text, with each path under the name that `nameOf` gives it. */
  toString(nameOf: (path: Path) => string = formatPath): string {
    return this.parts
      .map((part) => (typeof part === 'string' ? part : spell(part, nameOf)))
      .join('');
  }
}

export type Text = string | Phrase;

/** Tags a template whose arrays are paths: phrase`${['messageBits']} must be at most ${limit}.` */
export const phrase = Phrase.of;

/** An option with a value: `method: 'bsgs'` in code, and `--method bsgs` once it is renamed. */
export const optionSetTo = (name: string, value: string | true): Phrase =>
  new Phrase([{ path: [name], value }]);

/** Joins texts and paths as `Array.join` does, and keeps the paths. */
export const joinPhrases = (items: readonly (Text | Path)[], separator: string): Phrase =>
  items.reduce((all: Phrase, item, at) => phrase`${all}${at ? separator : ''}${item}`, phrase``);

/** Puts "a" or "an" before a noun. */
export const withArticle = (noun: string): string =>
  `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
