import { memoryLog } from 'blindsum/auction';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { answerSwaps, finishSwaps, requestSwaps } from '../../dist/auction/compare-swap.js';
import { outcomeOf, planOf, sortedOpening, tagOf } from '../../dist/auction/plan.js';
import { Activity } from '../../dist/runtime/activity.js';
import { Batches } from '../../dist/two-party/batches.js';
import { decodeMessage } from '../../dist/two-party/message.js';
import {
  briefly,
  closedBox,
  everyList,
  everyTerms,
  expectPlainOutcome,
  plainOutcome,
  publicKey,
  realSized,
  secretKey,
  settling,
  tapped,
} from '../support/auction.js';
import { range } from '../support/helpers.js';

const bitsOf = (value, count) => range(count).map((place) => Math.floor(value / 2 ** place) % 2);
const numberIn = (row) =>
  row.reduceRight((sum, bit) => 2 * sum + Number(!secretKey.isZero(bit)), 0);

describe('the rules', () => {
  it.each([
    ['first price', { rule: 'first-price' }, [0, 15, 7], [1], 15],
    ['second price', {}, [5, 12, 9, 0], [1], 9],
    ['a tie', {}, [3, 8, 8], [1], 8],
    ['a tie for lowest', { lowest: true }, [5, 2, 2, 15], [1], 2],
    ['no bid', { reserve: 3 }, [], [], null],
    ['a lone bidder', {}, [5], [0], 5],
    ['a lone bidder with a reserve', { reserve: 0 }, [5], [0], 0],
    ['a bid at the reserve', { reserve: 5 }, [4, 5], [1], 5],
    ['a reserve not met', { reserve: 9 }, [4, 5], [], null],
    ['a ceiling', { lowest: true, reserve: 9 }, [10, 4], [1], 9],
    ['two units', { rule: 'uniform-price', units: 2 }, [6, 2, 9, 4], [0, 2], 4],
    ['a tie for the last unit', { rule: 'uniform-price', units: 2 }, [4, 4, 9], [0, 2], 4],
    ['a unit unsold', { rule: 'uniform-price', units: 2, reserve: 5 }, [2, 9, 4], [1], 5],
    ['no loser', { rule: 'uniform-price', units: 1000 }, [7, 3], [0, 1], 3],
  ])('%s', async (_, terms, amounts, winners, price) => {
    const outcomes = await Promise.all(settling(await closedBox({ bits: 4, ...terms }, amounts)));
    expect(outcomes.map(briefly)).toEqual([0, 1].map(() => ({ winners, price })));
  });

  it('give an outcome and terms that JSON can hold', async () => {
    const box = await closedBox({ bits: 4, reserve: 3 }, [5, 12]);
    for (const outcome of await Promise.all(settling(box)))
      expect(JSON.parse(JSON.stringify(outcome))).toMatchObject({
        price: '5',
        winners: [{ place: 1, name: 'b1' }],
      });
    expect(JSON.parse(JSON.stringify(box.auction.terms))).toMatchObject({ reserve: '3' });
  });

  it('hold for every list of up to 3 one-bit bids', async () => {
    for (const terms of everyTerms(1, [null]))
      await Promise.all(everyList(1, 3).map((amounts) => expectPlainOutcome(terms, amounts)));
  });

  it('hold at 40 bits', () =>
    fc.assert(
      fc.asyncProperty(realSized(4), ([terms, amounts]) => expectPlainOutcome(terms, amounts)),
      { numRuns: 6 },
    ));

  it('hold over several pages, with steady progress', async () => {
    const amounts = range(70).map((place) => (place * 5) % 7);
    const box = await closedBox({ rule: 'first-price', bits: 3 }, amounts);
    const heard = [[], []];
    const [holder, evaluator] = heard.map((list) => ({ onProgress: (done) => list.push(done) }));
    const [outcome] = await Promise.all(settling(box, holder, evaluator));
    expect(briefly(outcome)).toEqual({ winners: [4], price: 6 });
    for (const list of heard) {
      expect(list).toEqual(list.toSorted((a, b) => a - b));
      expect([list.length > 1, list.at(-1)]).toEqual([true, 1]);
    }
  });
});

describe('the plan', () => {
  /** What is opened, when the plan is followed in the clear. */
  function followed(terms, amounts) {
    const plan = planOf(terms, amounts.length);
    const size = 2 ** plan.tagBits;
    const rows = range(plan.rows).map(
      (at) => (amounts[at] ?? terms.reserve) * size + tagOf(plan, at),
    );
    for (const { pairs, tagBits } of plan.layers.flat())
      for (const [a, b] of pairs) {
        if (((rows[a] % size) ^ (rows[b] % size)) >> tagBits)
          throw new Error('Tags differ unseen.');
        if (rows[a] > rows[b] === terms.lowest) [rows[a], rows[b]] = [rows[b], rows[a]];
      }
    const price = amounts.length ? bitsOf(Math.floor(rows[plan.priceRow] / size), terms.bits) : [];
    const tags = plan.winnerRows.flatMap((at) => bitsOf(rows[at], plan.tagBits));
    const opening = sortedOpening(plan, [...price, ...tags]);
    const list = { tickets: amounts, entryAt: (place) => ({ place }), entries() {}, id: () => [] };
    return { opening, outcome: briefly(outcomeOf(plan, list, opening)) };
  }

  it('is right for every list of up to 4 two-bit bids, and opens no more than the outcome', () => {
    const faults = [];
    for (const given of everyTerms(2, [null, 0, 1, 2, 3], [2, 3, 5])) {
      const terms = { units: 1, ...given };
      const openings = new Map();
      for (const amounts of everyList(2, 4)) {
        const { outcome, opening } = followed(terms, amounts);
        const got = JSON.stringify(outcome);
        const name = `${amounts.length} ${got}`;
        openings.set(name, openings.get(name) ?? String(opening));
        if (
          got !== JSON.stringify(plainOutcome(terms, amounts)) ||
          openings.get(name) !== String(opening)
        )
          faults.push([terms, amounts]);
      }
    }
    expect(faults.slice(0, 3)).toEqual([]);
  });

  it('is right for long lists', () => {
    const terms = fc.constantFrom(...everyTerms(4, [null, 3, 12], [2, 5, 33, 150]));
    const amounts = fc.array(fc.nat(15), { maxLength: 200, size: 'max' });
    fc.assert(
      fc.property(terms, amounts, (given, list) => {
        expect(followed({ units: 1, ...given }, list).outcome).toEqual(plainOutcome(given, list));
      }),
    );
  });

  it.each([2, 100, 1000, 10_000])('takes O(n) comparisons in O(log n) rounds for %d bids', (n) => {
    const depth = Math.ceil(Math.log2(n));
    const costs = (rule, units = 1) => {
      const { comparisons, layers } = planOf({ rule, units, reserve: null, bits: 40 }, n);
      return [comparisons, layers.length];
    };
    expect(costs('first-price')).toEqual([n - 1, depth]);
    expect(costs('second-price')).toEqual([2 * n - 3, 2 * depth - 1]);
    const [comparisons, layers] = costs('uniform-price', 7);
    expect([comparisons <= 6 * n, layers <= 4 * depth]).toEqual([true, true]);
  });
});

it.each([false, true])('sorts every pair of 3-bit rows, with lowest: %s', (lowest) =>
  Activity.run({}, async (activity) => {
    const batches = new Batches(publicKey, activity);
    const plain = range(64)
      .map((both) => [both >> 3, both % 8])
      .filter(([x, y]) => x !== y);
    const pairs = plain.map((pair) =>
      pair.map((v) => bitsOf(v, 3).map((b) => publicKey.encrypt(b))),
    );
    const { pending, fields } = await requestSwaps(batches, pairs, lowest);
    const sorted = await finishSwaps(
      batches,
      pending,
      await answerSwaps(batches, secretKey, fields, 3),
    );
    expect(sorted.map((pair) => pair.map(numberIn))).toEqual(
      plain.map((pair) => pair.toSorted((a, b) => (lowest ? a - b : b - a))),
    );
  }),
);

describe('what the key holder sees', () => {
  async function watched(terms, amounts, log = memoryLog()) {
    const box = await closedBox(terms, amounts, log);
    const messages = [];
    const channels = tapped((message) => void messages.push(decodeMessage(message)));
    const [outcome] = await Promise.all(settling(box, {}, {}, channels));
    const fieldsOf = (name) =>
      messages
        .filter(({ type }) => type === `auction/${name}`)
        .map(({ fields }) => fields.slice(0, -1));
    return { outcome, messages, fieldsOf };
  }

  it('is coin tosses and fresh ciphertexts, even if all bids are equal', async () => {
    const log = memoryLog();
    const amounts = new Array(64).fill(0);
    const { outcome, messages, fieldsOf } = await watched(
      { rule: 'first-price', bits: 3 },
      amounts,
      log,
    );
    expect(messages.length).toBe(2 * outcome.rounds);
    const [zeros, places, masked] = [[], new Set(), []];
    for (const [round, fields] of fieldsOf('pairs').entries()) {
      const width = 3 + round + 1;
      const terms = fields.slice(0, fields.length / 3);
      for (let at = 0; at < terms.length; at += width) {
        const flags = terms.slice(at, at + width).map((term) => secretKey.isZero(term));
        zeros.push(flags.filter(Boolean).length);
        if (round === 0) places.add(flags.indexOf(true));
      }
      // The amounts' top bits, which are all 0.
      masked.push(...fields.slice(terms.length).filter((_, at) => at % width === width - 1));
    }
    expect(zeros.length).toBe(outcome.comparisons);
    expect(new Set(zeros)).toEqual(new Set([0, 1]));
    // Neighbours differ in their lowest bit alone, so without a shuffle the zero would not move.
    expect(places.size).toBeGreaterThan(2);
    const ones = masked.filter((bit) => !secretKey.isZero(bit)).length;
    expect(Math.abs(ones - 63)).toBeLessThan(35);

    const small = new Set(
      range(801, -400).map((m) => String(secretKey.unmask(publicKey.encrypt(m)))),
    );
    const terms = fieldsOf('pairs')[0]
      .slice(0, 32)
      .filter((term) => !secretKey.isZero(term));
    expect(terms.filter((term) => small.has(String(secretKey.unmask(term))))).toEqual([]);

    const sent = ['pairs', 'products', 'open'].flatMap((name) => fieldsOf(name).flat());
    const firstPoints = sent.map((field) => Buffer.from(field.subarray(16, 48)));
    expect(new Set(firstPoints.map((x) => x.toString('hex'))).size).toBe(sent.length);
    const bids = Buffer.concat([...log.read()]);
    expect(firstPoints.filter((x) => bids.includes(x))).toEqual([]);
    expect(Buffer.concat(fieldsOf('list')[0]).length).toBeLessThan(64 * 200);
  });

  it('is the reserve, and no bid, if the reserve is not met', async () => {
    const { fieldsOf } = await watched({ bits: 4, reserve: 9 }, [7, 5]);
    expect(numberIn(fieldsOf('open')[0].slice(0, 4))).toBe(9);
  });
});
