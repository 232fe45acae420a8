// The types of a survey's fields, of their answers and of their results.
import type { Integer } from '../runtime/arguments.js';

/** What every field may have. */
export interface FieldOptions {
  /** The question, as a page would show it. */
  readonly title?: string | undefined;
  /** Whether the answer may be missing. A report does not show whether it is. Default: false. */
  readonly optional?: boolean | undefined;
}

/** A whole number. Its bounds are safe integers; a `decimal` with no decimals may be larger. */
export interface IntegerField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'integer';
  /** The least answer. */
  readonly min: Integer;
  /** The greatest answer. */
  readonly max: Integer;
  /** Whether the result has the variance. Default: false. */
  readonly variance?: boolean | undefined;
  /** Rising values, each of which starts a new bin of a histogram. The first bin starts at `min`. */
  readonly bins?: readonly Integer[] | undefined;
}

/** An exact decimal, given as text such as `'52300.50'` or as a whole number. */
export interface DecimalField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'decimal';
  /** Digits after the point. */
  readonly decimals: number;
  /** The least answer. */
  readonly min: string | Integer;
  /** The greatest answer. */
  readonly max: string | Integer;
  /** Whether the result has the variance. Default: false. */
  readonly variance?: boolean | undefined;
  /** Rising values, each of which starts a new bin of a histogram. The first bin starts at `min`. */
  readonly bins?: readonly (string | Integer)[] | undefined;
}

/** Yes or no. */
export interface BooleanField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'boolean';
}

/** Exactly one of some options, given by its name or by its number from 0. */
export interface ChoiceField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'choice';
  /** The options' names, or how many there are. */
  readonly options: number | readonly string[];
}

/** Several of some options, each at most once. */
export interface ChoicesField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'choices';
  /** The options' names, or how many there are. */
  readonly options: number | readonly string[];
  /** The fewest that may be chosen. Default: 0. */
  readonly min?: number | undefined;
  /** The most that may be chosen. Default: all. */
  readonly max?: number | undefined;
}

/** Floats, each clipped and then rounded to a multiple of `clip` / 2^(`bits` − 1). */
export interface VectorField extends FieldOptions {
  /** The kind of field. */
  readonly type: 'vector';
  /** The number of floats. */
  readonly length: number;
  /** The bits of each, from 2 to 32. Default: 16. */
  readonly bits?: number | undefined;
  /** Each float is brought into the range from −`clip` to one step below `clip`. */
  readonly clip: number;
  /** A proved bound on the Euclidean norm. A longer vector is scaled down to it. Default: none. */
  readonly maxNorm?: number | undefined;
}

/** One question of a survey. */
export type Field =
  IntegerField | DecimalField | BooleanField | ChoiceField | ChoicesField | VectorField;

/** What a survey asks and what it may open. */
export interface Questionnaire {
  /** The fields by name. Their order does not matter. */
  readonly fields: Readonly<Record<string, Field>>;
  /** A `choice` or `boolean` field by which results are broken down. A report hides its group. */
  readonly groupBy?: string | null | undefined;
  /** The fewest answers that a result may rest on. Any that rests on fewer is not decrypted. */
  readonly minCount?: number | undefined;
}

/** The answer that each type of field takes. */
export interface AnswerTypes {
  /** A whole number. */
  integer: Integer;
  /** Text, or a number of whole units. */
  decimal: string | Integer;
  /** True for yes. */
  boolean: boolean;
  /** An option's name or number. */
  choice: string | number;
  /** The names or numbers of options. */
  choices: Iterable<string | number>;
  /** Finite numbers, as in an array or a `Float32Array`. */
  vector: Iterable<number>;
}

/** One sender's answers by name. That of an optional field may be left out, or be null. */
export type Answers<Q extends Questionnaire = Questionnaire> = {
  readonly [Name in keyof Q['fields']]?: AnswerTypes[Q['fields'][Name]['type']] | null | undefined;
};

/** The result of an integer or a decimal. Each float is the nearest to the exact value. */
export interface NumberResult {
  /** How many answers it rests on. */
  count: number;
  /** Their exact sum. */
  sum: string;
  /** Their mean, or null if there are none. */
  mean: number | null;
  /** With `variance`: the exact sum of their squares. */
  sumOfSquares?: string;
  /** With `variance`: the mean squared deviation, or null if there are no answers. */
  variance?: number | null;
  /** With `variance`: the same over `count` − 1, or null with fewer than two answers. */
  sampleVariance?: number | null;
  /** With `bins`: how many answers each bin has. */
  histogram?: number[];
}

/** The result of a vector. */
export interface VectorResult {
  /** How many answers it rests on. */
  count: number;
  /** The sum of the clipped and rounded vectors. */
  sum: number[];
  /** Their mean, or null if there are none. */
  mean: number[] | null;
}

/** The result that each type of field gives. */
export interface ResultTypes {
  /** Sums and moments. */
  integer: NumberResult;
  /** Sums and moments. */
  decimal: NumberResult;
  /** How many gave each answer. */
  boolean: { yes: number; no: number };
  /** How many chose each option. */
  choice: number[];
  /** How many chose each option. */
  choices: number[];
  /** Sums and means. */
  vector: VectorResult;
}

/** The results of all reports, or of one group. A field is null if it is withheld under `minCount`. */
export type Summary<Q extends Questionnaire = Questionnaire> = {
  /** The number of reports. */
  count: number;
  /** For each optional field that is not withheld, how many of the reports behind it left it out. */
  missing?: Record<string, number>;
} & {
  [Name in keyof Q['fields']]:
    | ResultTypes[Q['fields'][Name]['type']]
    | ('minCount' extends keyof Q ? null : never);
};

/** A survey's results, as plain JSON. The overall figures leave out whatever a group withholds. */
export type Results<Q extends Questionnaire = Questionnaire> = Summary<Q> &
  (Q extends { groupBy: string } ? Grouped<Q> : Partial<Grouped<Q>>);

/** What results have if the survey has `groupBy`. */
export interface Grouped<Q extends Questionnaire = Questionnaire> {
  /** Each group's results for the other fields, by its option's name or number, or "no" and "yes". */
  groups: Record<
    string,
    Q extends { groupBy: infer Name extends string } ? Omit<Summary<Q>, Name> : Summary<Q>
  >;
}
