import fc from 'fast-check';
import { expect, it } from 'vitest';
import { apart, replayed } from '../support/joint.js';
import { realSized } from '../support/plain-auction.js';
import { expectSettlement, joint, settlementOf } from '../support/settlement.js';

it.each([
  [{ rule: 'first-price' }, [2, 5, 5, 1]],
  [{ rule: 'first-price', reserve: 6 }, [2, 5]],
  [{ rule: 'first-price', lowest: true, reserve: 0 }, [7, 0, 0]],
  [{ rule: 'second-price' }, []],
  [{ rule: 'second-price' }, [5]],
  [{ rule: 'second-price', reserve: 0 }, [5]],
  [{ rule: 'second-price', reserve: 5 }, [4, 5]],
  [{ rule: 'second-price' }, [3, 7, 7]],
  [{ rule: 'second-price', lowest: true, reserve: 4 }, [6, 1, 5]],
  [{ rule: 'uniform-price', units: 3 }, [4, 1, 4, 6, 4, 4, 0]],
  [{ rule: 'uniform-price', units: 4 }, [1, 2, 3, 4, 5, 6]],
  [{ rule: 'uniform-price', units: 5 }, [3, 2, 3]],
  [{ rule: 'uniform-price', units: 1_000_000, reserve: 3 }, [3, 2, 7]],
])('settles %j on %j as sorting does', (terms, amounts) =>
  expectSettlement({ bits: 3, ...terms }, amounts),
);

it.each([63, 66, 80])('sells %i units among 150 bids with many ties', (units) => {
  const amounts = fc.sample(fc.nat(3), 150);
  return expectSettlement({ rule: 'uniform-price', units, bits: 2 }, amounts);
});

it('settles 40-bit bids', () =>
  fc.assert(
    fc.asyncProperty(realSized(4), ([terms, amounts]) => expectSettlement(terms, amounts)),
    { numRuns: 2 },
  ));

it('gives each trustee and a verifier the same outcome', async () => {
  const protocol = settlementOf({ rule: 'second-price', bits: 3 }, [3, 6, 5]);
  const { parties, sent } = apart(joint, protocol);
  const outcome = { price: 5n, winners: [1], atPrice: [] };
  expect(await Promise.all(parties)).toEqual([outcome, outcome]);
  expect(await replayed(joint, sent, protocol)).toEqual(outcome);
});

it('takes the same steps for any bids that have the same outcome', async () => {
  const stepsOf = async (amounts) => {
    const { parties, sent } = apart(joint, settlementOf({ rule: 'first-price', bits: 3 }, amounts));
    await Promise.all(parties);
    return sent
      .filter(({ trustee }) => trustee === 1)
      .map(({ name, message }) => [name, message.length]);
  };
  expect(await stepsOf([0, 6, 6, 6, 6])).toEqual(await stepsOf([5, 6, 0, 1, 2]));
});
