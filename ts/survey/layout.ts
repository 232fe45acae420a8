// Where a report has each plaintext. Every group has a block of all the slots, and a report's
// blocks are zero but for that of its own group:
//
//   report   a flag for each group | a block for each group        (without groups, one block)
//   block    for each field, by name: its slots, and if it is optional a flag that it is answered
import { asName, asText, inField } from '../board/fields.js';
import { asChoice, asCount, asFlag, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { booleanCodec, choiceCodec } from './codecs/choice.js';
import { type Codec, slotsFrom } from './codecs/codec.js';
import { numberCodec } from './codecs/number.js';
import { vectorCodec } from './codecs/vector.js';
import type { Field, Questionnaire } from './fields.js';

/** The most reports in one total. No slot's total then passes 40 bits. */
export const MAX_REPORTS = 16_000_000;
const MAX_FIELDS = 2000;
const MAX_WIDTH = 32_768;
const TYPES = ['integer', 'decimal', 'boolean', 'choice', 'choices', 'vector'] as const;
/** What results call their own entries, and the one name that an object literal cannot hold. */
const RESERVED = ['count', 'missing', 'groups', '__proto__'];

/** A field with its place in a block. */
export interface Column {
  name: string;
  codec: Codec;
  slots: number[];
  /** The slot of the flag that an optional field is answered. */
  presence: number | undefined;
}

/** A questionnaire as plain JSON, with every default filled in. */
export interface WholeQuestionnaire extends Questionnaire {
  /** The field by which results are broken down, or null. */
  readonly groupBy: string | null;
  /** The fewest answers that a result may rest on. */
  readonly minCount: number;
}

function codecOf(field: Field): Codec {
  asChoice(field.type, 'type', TYPES);
  if (field.type === 'boolean') return booleanCodec(field);
  if (field.type === 'vector') return vectorCodec(field);
  if (field.type === 'choice' || field.type === 'choices') return choiceCodec(field);
  return numberCodec(field);
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !(Symbol.iterator in value);

function readField(name: string, given: Field): { name: string; codec: Codec; json: Field } {
  // JavaScript puts keys of digits alone out of their order, which canonical JSON must not do.
  if (RESERVED.includes(asName(name, 'Its name')) || /^\d+$/.test(name))
    throw invalid(`A field's name may not be a number, nor one of ${RESERVED.join(', ')}.`);
  if (!isRecord(given)) throw wrongType('A field', 'an object', given);
  const { title, optional = false, ...rest } = given;
  const codec = codecOf(rest);
  const common = {
    ...(title !== undefined && { title: asText(title, 'title') }),
    optional: asFlag(optional, 'optional'),
  };
  return { name, codec, json: Object.freeze({ ...codec.json, ...common }) };
}

function groupNamesOf(field: Field | undefined): readonly string[] {
  if (field?.optional)
    throw invalid(
      phrase`The field of ${['groupBy']} cannot be optional.`,
      'Give it an option more.',
    );
  if (field?.type === 'boolean') return ['no', 'yes'];
  if (field?.type !== 'choice')
    throw invalid(phrase`${['groupBy']} must name a field of the type choice or boolean.`);
  return typeof field.options === 'number'
    ? slotsFrom(0, field.options).map(String)
    : field.options;
}

function checkWidth(width: number): void {
  if (width <= MAX_WIDTH) return;
  const problem = `A report would have more than ${MAX_WIDTH} ciphertexts.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use fewer values, or fewer groups.');
}

export class Layout {
  readonly json: WholeQuestionnaire;
  /** Every field but that of the groups, by name. */
  readonly columns: readonly Column[];
  /** The groups' names. Group g has its flag at place g. It is empty without `groupBy`. */
  readonly groups: readonly string[];
  /** The place at which each block starts. */
  readonly blocks: readonly number[];
  readonly blockWidth: number;
  /** The number of ciphertexts in a report. */
  readonly width: number;
  readonly #grouping: Codec | undefined;

  constructor({ fields, groupBy = null, minCount = 1 }: Questionnaire) {
    if (!isRecord(fields)) throw wrongType('fields', 'an object of fields by name', fields);
    const entries = Object.entries(fields);
    asCount(entries.length, phrase`The number of ${['fields']}`, 1, MAX_FIELDS);
    let slotCount = 0;
    const read = entries.map(([name, field]) => {
      const one = inField(['fields', name], () => readField(name, field), ['fields', name]);
      slotCount += one.codec.width;
      checkWidth(slotCount);
      return one;
    });
    this.json = Object.freeze({
      fields: Object.freeze(Object.fromEntries(read.map(({ name, json }) => [name, json]))),
      groupBy,
      minCount: asCount(minCount, 'minCount', 1, MAX_REPORTS),
    });
    const grouping = read.find(({ name }) => name === groupBy);
    this.#grouping = grouping?.codec;
    this.groups = groupBy === null ? [] : groupNamesOf(grouping?.json);

    let next = 0;
    const others = read
      .filter((one) => one !== grouping)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    this.columns = others.map(({ name, codec, json }) => {
      const slots = slotsFrom(next, codec.width);
      next += codec.width;
      return { name, codec, slots, presence: json.optional ? next++ : undefined };
    });
    this.blockWidth = next;
    const { length } = this.groups;
    this.blocks = Array.from({ length: length || 1 }, (_, group) => length + group * next);
    this.width = length + this.blocks.length * next;
    checkWidth(this.width);
  }

  /** The plaintexts of one sender's answers. */
  encode(answers: unknown): bigint[] {
    if (!isRecord(answers)) throw wrongType('The answers', 'an object of answers by name', answers);
    checkOptions(answers, Object.keys(this.json.fields));
    const slotsOf = (name: string, codec: Codec, isOptional: boolean): bigint[] => {
      const answer = Object.hasOwn(answers, name) ? (answers[name] ?? undefined) : undefined;
      if (answer === undefined && isOptional) return Array(codec.width + 1).fill(0n);
      if (answer === undefined)
        throw invalid(phrase`${[name]} has no answer.`, 'Give one, or make the field optional.');
      const slots = inField([name], () => codec.encode(answer), [name]);
      return isOptional ? [...slots, 1n] : slots;
    };
    const block = this.columns.flatMap(({ name, codec, presence }) =>
      slotsOf(name, codec, presence !== undefined),
    );
    if (!this.#grouping) return block;
    const bits = slotsOf(this.json.groupBy as string, this.#grouping, false);
    const flags = bits.length === 1 ? [1n - (bits[0] as bigint), ...bits] : bits;
    return [...flags, ...flags.flatMap((flag) => block.map((slot) => flag * slot))];
  }
}
