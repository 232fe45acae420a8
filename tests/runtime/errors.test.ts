import { describe, expect, test } from 'vitest';
import { DlogTable } from '../../dist/dlog/index.js';
import { recommend } from '../../dist/index.js';
import { explainRecommendation } from '../../dist/recommend/recommend.js';
import { BlindsumError } from '../../dist/runtime/errors.js';
import { joinPhrases, optionSetTo, phrase } from '../../dist/runtime/phrase.js';
import * as cl from '../../dist/schemes/cl/index.js';
import * as joyeLibert from '../../dist/schemes/joye-libert/index.js';
import * as paillier from '../../dist/schemes/paillier/index.js';

const asFlag = (path) => `--${path.join('-')}`;

describe('a phrase', () => {
  test('spells paths as JavaScript does, and keeps those of inner phrases', () => {
    const text = phrase`${phrase`${['voters', 3, 'weight']} is`} over ${2n} times ${['bits']}`;
    expect(String(text)).toBe('voters[3].weight is over 2 times bits');
    expect(text.toString(asFlag)).toBe('--voters-3-weight is over 2 times --bits');
    expect(text.path).toEqual(['voters', 3, 'weight']);
    expect(phrase`bits`.path).toBeUndefined();
  });

  test('spells an option with its value as code, or as a flag', () => {
    const text = joinPhrases([optionSetTo('method', 'bsgs'), optionSetTo('insecure', true)], ', ');
    expect(String(text)).toBe("method: 'bsgs', insecure: true");
    expect(text.toString(asFlag)).toBe('--method bsgs, --insecure');
  });
});

describe('an error', () => {
  const cause = new Error('beneath');
  const error = new BlindsumError('LIMIT_EXCEEDED', phrase`${['bits']} is too high.`, {
    hint: phrase`Raise ${['maxBytes']}.`,
    index: 2,
    cause,
  });

  test('keeps its problem, hint and path apart', () => {
    expect(error).toMatchObject({
      message: 'Item 2: bits is too high. Raise maxBytes.',
      reason: 'bits is too high. Raise maxBytes.',
      problem: 'bits is too high.',
      hint: 'Raise maxBytes.',
      path: ['bits'],
    });
  });

  test('gains a place or a code, and can still be renamed', () => {
    const wrapped = error.with({ place: 'plan.json', code: 'INVALID_TABLE', index: undefined });
    expect(wrapped).toMatchObject({ code: 'INVALID_TABLE', path: ['bits'], cause });
    expect(wrapped.renamed(asFlag).message).toBe(
      'plan.json: --bits is too high. Raise --maxBytes.',
    );
  });

  test('comes back whole from JSON', () => {
    const { code, message, problem, hint, path, index } = error;
    const copy = BlindsumError.fromJSON(JSON.parse(JSON.stringify(error)));
    expect(copy).toMatchObject({ code, message, problem, hint, path, index });
  });

  test('has no undefined field in its JSON form', () => {
    expect(new BlindsumError('ABORTED', 'Stop.').toJSON()).toStrictEqual({
      code: 'ABORTED',
      message: 'Stop.',
    });
  });
});

test.each([
  [() => paillier.generateKeys({ security: 192, bits: 3072 }), 'Raise --bits, or'],
  [() => paillier.generateKeys({ bits: 512 }), 'or pass --insecure.'],
  [() => joyeLibert.generateKeys({ slots: 2 }), '--slots must be between 1 and 1'],
  [() => cl.generateKeys({ t: 2 }), '--t is not an option of the variant hsm-qk'],
  [
    () => DlogTable.plan({ method: 'bsgs', buildSteps: 9 }),
    '--buildSteps needs --method kangaroo.',
  ],
  [() => recommend({ valueBits: 99_999, additions: 1 }), 'Lower --valueBits or --additions until'],
])('refusal %# names its options as paths', async (call, text) => {
  const error = await (async () => call())().catch((thrown) => thrown);
  expect(error.renamed(asFlag).message).toContain(text);
});

test('the reason for a recommendation comes a sentence at a time', () => {
  const needs = { valueBits: 8, additions: 3, operation: 'multiply' };
  const { sentences } = explainRecommendation(needs);
  expect(sentences).toEqual(recommend(needs).reason.split(/(?<=\.) /));
});
