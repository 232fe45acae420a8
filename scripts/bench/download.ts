// All that a page fetches, without isolation, up to its first ciphertext, in gzipped bytes.
import { fromText, type KeyPair, toText } from 'blindsum';
import * as cl from 'blindsum/cl';
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { Survey } from 'blindsum/survey';
import type { Page } from 'playwright-core';
import { startDemo } from '../../demo/server/app.js';
import { launchChromium } from '../chromium.js';
import { scaleOn } from './scale.js';
import { type ExtraFile, withSite } from './site.js';
import { SALARY_AND_CHOICE } from './survey-fields.js';
import { expectSame } from './timing.js';
import { withVoters } from './voter.js';

async function weigh(url: string, encrypt: (page: Page) => Promise<void>): Promise<number> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const weight = scaleOn(page);
    await page.goto(url);
    await encrypt(page);
    return await weight();
  } finally {
    await browser.close();
  }
}

/** The link of a new quick vote. */
async function startVote(url: string): Promise<string> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${url}/vote.html`);
    await page.getByLabel('Question').fill('Well?');
    await page.getByRole('button', { name: 'Start the vote' }).click();
    await page.getByText('Open, with 0 votes').waitFor();
    return page.url();
  } finally {
    await browser.close();
  }
}

export async function voteDownload(): Promise<number> {
  const demo = await startDemo({ isolated: false });
  try {
    return await weigh(await startVote(demo.url), async (page) => {
      await page.getByRole('radio').first().check();
      await page.getByRole('button', { name: 'Cast my vote' }).click();
      await page.getByText('Your vote is in').waitFor();
    });
  } finally {
    await demo.close();
  }
}

function weighSite(
  folder: string,
  file: ExtraFile,
  check: (output: Uint8Array) => Promise<unknown>,
): Promise<number> {
  return withSite(folder, { file }, (url) =>
    weigh(url, async (page) => {
      await check(fromText(await page.locator('output').innerText()));
    }),
  );
}

function keyDownload(folder: string, { publicKey, secretKey }: KeyPair): Promise<number> {
  return weighSite(folder, ['public.key', toText(publicKey.toBytes())], async (ciphertext) =>
    expectSame(await secretKey.decrypt(ciphertext), 42n),
  );
}

export const elgamalDownload = async (): Promise<number> =>
  keyDownload('./elgamal-page', await elgamal.generateKeys());

export const paillierDownload = async (): Promise<number> =>
  keyDownload('./paillier-page', await paillier.generateKeys());

export const clDownload = async (): Promise<number> =>
  keyDownload('./cl-page', await cl.generateKeys());

export const ballotDownload = (): Promise<number> =>
  withVoters(async (elect) => (await (await elect(10))()).bytes);

export async function reportDownload(): Promise<number> {
  const { publicKey } = await elgamal.generateKeys();
  const survey = await Survey.create({ publicKey, fields: SALARY_AND_CHOICE });
  return weighSite('./survey-page', ['survey.json', JSON.stringify(survey)], (report) =>
    survey.aggregate([report]),
  );
}
