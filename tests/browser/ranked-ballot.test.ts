import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import { MARKUP, savedBy, useDemo } from '../demo/election.js';
import { byKeyboard } from '../demo/keyboard.js';
import { describeWith } from '../support/needs.js';

const QUESTIONS = [
  { type: 'ranked', title: 'Chair', options: ['Ann', 'Bo', MARKUP], min: 1, max: 3, writeIn: true },
  { type: 'write-in', title: 'Motto', options: ['Onward'], maxBytes: 10 },
];

describeWith(['Chromium'], 'a ranked ballot', () => {
  const demo = useDemo();
  const arrive = useBrowsers();
  const cast = async (voter, press) => {
    await press('Cast this ballot');
    await voter.sees('Your ballot is in');
  };

  it('is marked by keyboard or by touch, and its result steps through the rounds', async () => {
    const election = await demo.open({ questions: QUESTIONS, trustees: 2, voters: 5 });

    const typist = await arrive(election.ballotLink(0));
    const { press, type } = byKeyboard(typist);
    await typist.sees('recognise you by a long ranking or a write-in');
    await press('Encrypt my ballot');
    await typist.seesInView('“Chair”: Press up to 3 names');
    await press('Ann', 'button', 'Space');
    await press('Bo');
    await press(MARKUP);
    await press(`Move ${MARKUP} up`);
    await typist.page.keyboard.press('Enter'); // the focus has moved with it
    await press('Remove Ann');
    await type('Write your own', 'Ever onward');
    await press('Encrypt my ballot');
    await typist.sees('too long');
    await type('Write your own', '=1+1');
    await press('Encrypt my ballot');
    await typist.sees('Check your answers, and cast');
    expect(await typist.page.locator('#answers bdi').allInnerTexts()).toEqual(
      expect.arrayContaining(['=1+1']),
    );
    expect(await typist.page.locator('#answers li').allInnerTexts()).toEqual([MARKUP, 'Bo']);
    await cast(typist, press);
    expect(await typist.page.content()).not.toContain('=1+1');

    const phone = await arrive(election.ballotLink(1), { hasTouch: true });
    const tap = (name) => phone.page.getByRole('button', { name }).first().tap();
    await tap('Bo');
    await phone.fill('Write your own', 'Zoë');
    await tap('Ann');
    await tap(MARKUP);
    await phone.sees('You can rank 3');
    await tap('Move Bo down');
    await tap('Encrypt my ballot');
    await phone.sees('Check your answers, and cast');
    expect(await phone.page.locator('#answers li').allInnerTexts()).toEqual(['Zoë', 'Bo', 'Ann']);
    await cast(phone, (name) => phone.control(name).press('Enter'));
    expect(await phone.downloaded()).toBeLessThan(100_000);

    for (const [at, name] of ['Bo', 'Ann', 'Bo'].entries())
      await election.vote(2 + at, [[name], []]);
    await election.finish([1, 2]);
    const reader = await arrive(election.publicLink);
    await reader.sees('The result is valid');
    await reader.sees('Round 2 of 2. Bo is elected.');
    await reader.control('Previous round').first().click();
    await reader.sees('Zoë drops out');
    const votes = reader.page.locator('.rounds').first().locator('.votes strong');
    expect(await votes.allInnerTexts()).toEqual(['2', '1', '1', '1']);
    const saved = String(await savedBy(reader, 'Save the answers to question 2'));
    expect(saved).toContain(`1,"'=1+1"`);
  });
});
