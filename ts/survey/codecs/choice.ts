// Yes or no is one bit, and a choice has a bit for each option.
import { asName, nameKey } from '../../board/fields.js';
import { asArray, asCount, asFlag, checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import type { BooleanField, ChoiceField, ChoicesField } from '../fields.js';
import { bitsAt, type Codec, PRESENT, slotsFrom, sumOf, upTo } from './codec.js';

const MAX_OPTIONS = 10_000;
const BOUNDS = ['min', 'max'] as const;

export function booleanCodec(field: BooleanField): Codec {
  checkOptions(field, ['type']);
  return {
    json: { type: 'boolean' },
    width: 1,
    constraints: () => bitsAt([0]),
    encode: (answer) => [BigInt(asFlag(answer, 'The answer'))],
    summarise: ([yes], count) => ({ yes: Number(yes), no: count - Number(yes) }),
  };
}

function readOptions(given: ChoiceField['options']): ChoiceField['options'] {
  if (typeof given === 'number') return asCount(given, 'options', 2, MAX_OPTIONS);
  const list = asArray(given, 'options');
  asCount(list.length, phrase`The number of ${['options']}`, 2, MAX_OPTIONS);
  const seen = new Set<string>();
  const readName = (option: string, at: number): string => {
    const name = asName(option, ['options', at]);
    if (seen.add(nameKey(name)).size > at) return name;
    throw invalid(phrase`${['options', at]} repeats an earlier option.`, 'Tell them apart.');
  };
  return Object.freeze(Array.from(list, readName));
}

function placeOf(option: unknown, names: readonly string[], count: number): number {
  if (typeof option !== 'string' && !Number.isInteger(option))
    throw wrongType('A choice', "an option's name or number", option);
  const place = typeof option === 'string' ? names.indexOf(option) : (option as number);
  if (![-1, place].includes(names.indexOf(String(option))))
    throw invalid("The number could be an option's name or its place.", 'Give the name as text.');
  if (place >= 0 && place < count) return place;
  const hint = `Give ${names.length > 0 ? "an option's name, or " : ''}a number from 0 to ${count - 1}.`;
  throw new BlindsumError('OUT_OF_RANGE', 'There is no such option.', hint);
}

export function choiceCodec(field: ChoiceField | ChoicesField): Codec {
  const isSingle = field.type === 'choice';
  checkOptions(field as ChoicesField, ['type', 'options', ...(isSingle ? [] : BOUNDS)]);
  const options = readOptions(field.options);
  const [names, width] = typeof options === 'number' ? [[], options] : [options, options.length];
  const min = isSingle ? 1 : asCount(field.min ?? 0, 'min', 0, width);
  const max = isSingle ? 1 : asCount(field.max ?? width, 'max', Math.max(min, 1), width);
  const slots = slotsFrom(0, width);
  return {
    json: isSingle ? { type: 'choice', options } : { type: 'choices', options, min, max },
    width,
    constraints: () => [
      ...bitsAt(slots),
      upTo([...sumOf(slots), [PRESENT, BigInt(-min)]], BigInt(max - min)),
    ],
    encode(answer) {
      const list = isSingle ? [answer] : asArray(answer as unknown[], 'The answer');
      const chosen = new Set(Array.from(list, (option) => placeOf(option, names, width)));
      if (chosen.size < list.length) throw invalid('An option is chosen twice.');
      if (chosen.size < min || chosen.size > max)
        throw new BlindsumError('OUT_OF_RANGE', `It takes from ${min} to ${max} options.`);
      return slots.map((slot) => BigInt(chosen.has(slot)));
    },
    summarise: (totals) => totals.map(Number),
  };
}
