import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readPeople } from '../../demo/page/shared/people.js';

const WEIGHTED = { maxWeight: 10_000 };
const brief = ({ name, email, weight }) =>
  [name, email, weight > 1 && weight].filter(Boolean).join('|');

describe('a pasted list of people', () => {
  it.each([
    ['\ufeffAnn Lee \r\n\r\n  Bob\r,,\n', ['Ann Lee', 'Bob']],
    ['1. Ann\n2) Bob\n- Cy\n• Dee', ['Ann', 'Bob', 'Cy', 'Dee']],
    [
      'Ann <a@example.org>; "Lee, Bob" <b@example.org>',
      ['Ann|a@example.org', 'Lee, Bob|b@example.org'],
    ],
    ['Ann, a@example.org\nb@example.org', ['Ann|a@example.org', 'b@example.org|b@example.org']],
    [
      'Ann\thome@example.org\nBob\thome@example.org',
      ['Ann|home@example.org', 'Bob|home@example.org'],
    ],
    ['Members 2027\n\nFirst name;Surname;Shares\nAnn;Lee;3\nBob;Ray;1', ['Ann, Lee|3', 'Bob, Ray']],
    ['Name\tTown\tNo.\tVotes\nAnn\tYork\t17\t2\n---\nBob\t\t18\t1', ['Ann|2', 'Bob']],
    ['NAME\nAnn\nSum', ['Ann', 'Sum']],
    [
      '"Lee, Ann"\nHousehold 4\n1042\nAnn "Nan" Ray',
      ['Lee, Ann', 'Household 4', '1042', 'Ann "Nan" Ray'],
    ],
  ])('reads %j with no question', (text, people) => {
    const reading = readPeople(text, WEIGHTED);
    expect({ ...reading, people: reading.people.map(brief) }).toMatchObject({
      people,
      problems: [],
      doubts: [],
    });
  });

  it.each([
    ['Ann Lee\t1042', 'numbers', { weight: ['Ann Lee|1042'], name: ['Ann Lee 1042'] }],
    ['Ann, Bob, Cy', 'names', { several: ['Ann', 'Bob', 'Cy'], one: ['Ann, Bob, Cy'] }],
    ['Ann\tLee\nBob\tRay', 'names', { one: ['Ann Lee', 'Bob Ray'] }],
    ['Nom;Courriel\nAnn;a@example.org', 'heading', { heading: ['Ann|a@example.org'] }],
  ])('asks about %j', (text, topic, readings) => {
    expect(readPeople(text, WEIGHTED).doubts).toMatchObject([
      { topic, question: expect.stringContaining('Line 1') },
    ]);
    for (const [answer, people] of Object.entries(readings))
      expect(readPeople(text, WEIGHTED, { [topic]: answer }).people.map(brief)).toEqual(people);
  });

  it.each([
    ['Ann Lee\nBob\n ann  LEE', '“ann LEE” is on lines 1 and 3'],
    ['Zo\u00eb\nZoe\u0308\u200b', 'is on lines 1 and 2'],
    ['Ann, 2\nAnn, 3', '“Ann” is on lines 1 and 2'],
    ['Ann, 1,5', 'needs one whole weight'],
    ['Ann\t1.000', 'needs one whole weight'],
    ['Name,Votes\nAnn,n/a', 'needs one whole weight'],
    ['Name,Votes\nAnn,', 'needs one whole weight'],
    ['Ann, 0', 'needs one whole weight'],
    ['Ann, ann@example', 'address that is not complete'],
    ['Ann, a@example.org, Bob, b@example.org', 'several addresses'],
    ['a@example.org b@example.org', 'several addresses'],
    ['"Ann', 'quotation mark'],
    ['x'.repeat(101), 'over 100 characters'],
  ])('refuses %j', (text, problem) => {
    expect(readPeople(text, WEIGHTED, { numbers: 'weight' }).problems).toEqual([
      expect.stringContaining(problem),
    ]);
  });

  it('asks about a row that may be a total', () => {
    const text = 'Name,Votes\nAnn,2\nBob,3\nSumme,5';
    expect(readPeople(text, WEIGHTED).doubts).toMatchObject([{ topic: 'total' }]);
    expect(readPeople(text, WEIGHTED, { total: 'total' }).people).toHaveLength(2);
    expect(readPeople(text, WEIGHTED, { total: 'person' }).people).toHaveLength(3);
  });

  it('keeps other columns out of a name, and says so', () => {
    expect(readPeople('Name;Phone;Email\nAnn;0123 456;a@example.org')).toMatchObject({
      people: [{ name: 'Ann', email: 'a@example.org' }],
      notes: [expect.stringContaining('heading'), 'The column “Phone” is left out.'],
    });
  });

  it('gives distinct, named people or a problem, whatever is pasted', () => {
    const unit = fc.constantFrom('Ann', 'Name', 'Votes', 'a@example.org', '7', ...',;\t\n\n "<>@-');
    const answers = fc.record({
      names: fc.constantFrom('one', 'several'),
      numbers: fc.constantFrom('weight', 'name'),
    });
    const law = fc.property(fc.string({ unit, maxLength: 20 }), answers, (text, given) => {
      const { people } = readPeople(text, WEIGHTED, given);
      expect(new Set(people.map(({ name }) => name)).size).toBe(people.length);
      expect(people.filter(({ name, weight }) => !name || !(weight >= 1))).toEqual([]);
    });
    fc.assert(law, { numRuns: 2000 });
  });

  it('has no weights unless it is asked to, and keeps to its limits', () => {
    expect(readPeople('Ann\t7')).toMatchObject({
      people: [{ name: 'Ann 7', weight: 1 }],
      doubts: [],
    });
    expect(readPeople('A\nB\nC', { maxPeople: 2 }).problems).toEqual([
      'The list may have 2 people at most.',
    ]);
    expect(readPeople(','.repeat(1e6)).problems).toEqual([
      expect.stringContaining('Line 1 is too long'),
    ]);
  });
});
