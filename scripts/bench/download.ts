// All that a page fetches, without isolation, up to its first ciphertext, in gzipped bytes.
import { gzipSync } from 'node:zlib';
import { fromText, type KeyPair, toText } from 'blindsum';
import * as cl from 'blindsum/cl';
import * as paillier from 'blindsum/paillier';
import { BallotBox, type Credential, memoryLog } from 'blindsum/voting';
import type { Page } from 'playwright-core';
import { startDemo } from '../../demo/server/app.js';
import { launchChromium } from '../chromium.js';
import { openElection } from './election.js';
import { type ExtraFile, withSite } from './site.js';
import { expectSame } from './timing.js';

async function weigh(url: string, encrypt: (page: Page) => Promise<void>): Promise<number> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const sizes: Promise<number>[] = [];
    page.on('response', (response) =>
      sizes.push(response.body().then((body) => gzipSync(body).length)),
    );
    await page.goto(url);
    await encrypt(page);
    return (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  } finally {
    await browser.close();
  }
}

export async function voteDownload(): Promise<number> {
  const demo = await startDemo({ isolated: false });
  return weigh(`${demo.url}/vote.html`, async (page) => {
    await page.getByRole('radio').first().check();
    await page.getByRole('button', { name: 'Encrypt and cast' }).click();
    await page.getByText('1 ballot so far').waitFor();
  }).finally(() => demo.close());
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

export const paillierDownload = async (): Promise<number> =>
  keyDownload('./paillier-page', await paillier.generateKeys());

export const clDownload = async (): Promise<number> =>
  keyDownload('./cl-page', await cl.generateKeys());

/** What the ballot page reads, and a check that a new box takes the ballot that it makes. */
export async function invite(): Promise<[ExtraFile, (ballot: Uint8Array) => Promise<unknown>]> {
  const { election, voters } = await openElection(10);
  const credential = toText((voters[0] as Credential).toBytes());
  return [
    ['invitation.json', JSON.stringify({ election, credential })],
    async (ballot) => (await BallotBox.open(election, memoryLog())).cast(ballot),
  ];
}

export const ballotDownload = async (): Promise<number> =>
  weighSite('./ballot-page', ...(await invite()));
