import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatAmount, parseAmount } from '../../demo/page/auction/amounts.js';

const EUROS = { currency: '€', decimals: 2, bits: 40 };

describe('an amount in the pages', () => {
  it('is read back from what is printed', () => {
    const money = fc.record({
      currency: fc.constantFrom('', '$', 'CHF', 'kr.'),
      decimals: fc.integer({ min: 0, max: 6 }),
      bits: fc.constant(40),
    });
    fc.assert(
      fc.property(
        fc.bigInt(0n, 2n ** 40n - 1n),
        money,
        (amount, of) => parseAmount(formatAmount(amount, of), of) === amount,
      ),
    );
    expect(formatAmount(120_005n, EUROS)).toBe('€1,200.05');
  });

  it.each(['1,200.50', '1200.5', '1.200,50', '1 200,5', "1'200.50", ' € 1200,50', '1200.50 €'])(
    'reads %s',
    (text) => expect(parseAmount(text, EUROS)).toBe(120_050n),
  );

  it('reads whole amounts, and cents exactly', () => {
    const amounts = ['1,200', '1.200.000', '2.01', '.5', '0'].map((text) =>
      parseAmount(text, EUROS),
    );
    expect(amounts).toEqual([120_000n, 120_000_000n, 201n, 50n, 0n]);
  });

  it.each(['', '.', '1.200', '12.345', '0,500', '-5', '1e3', '$5', '12 50', '1,20,0', '1 2000'])(
    'refuses "%s"',
    (text) => expect(() => parseAmount(text, EUROS)).toThrow('Write the amount like 1200.50'),
  );

  it('names an ambiguity, and the limit', () => {
    expect(() => parseAmount('1,200', { ...EUROS, decimals: 3 })).toThrow('two ways');
    expect(() => parseAmount('10995116277.76', EUROS)).toThrow('is €10,995,116,277.75');
  });
});
