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
