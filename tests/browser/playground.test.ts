import { recommend, schemes } from 'blindsum';
import { expect, it } from 'vitest';
import { useServer } from '../demo/process.js';
import { describeWith } from '../support/needs.js';
import { useChromium } from '../support/site.js';

describeWith(['Chromium'], 'the playground', () => {
  const open = useChromium();
  const demo = useServer();
  const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

  async function visit() {
    const visited = await open(`${demo.url}playground.html`);
    await visited.page.getByText(/with SIMD, on \d+ thread/).waitFor();
    return visited;
  }

  it('recommends, and runs the recommendation with its table', async () => {
    const { page, problems, requests } = await visit();
    await page.fill('#value-bits', '40000');
    await page.getByText('No scheme holds a result of 40020 bits').waitFor();
    await page.fill('#value-bits', '14');
    await page.getByText(recommend({ valueBits: 14, additions: 1e6 }).reason).waitFor();
    await page.check('#threshold');
    await page.getByText('For the trustees').waitFor();
    expect(await page.textContent('#code')).not.toContain('generateKeys');
    await page.uncheck('#threshold');
    await page.getByText('await generateKeys').waitFor();
    await page.fill('#values', '-9,000,000,000 1 -3');
    await click(page, 'Try this one');
    await page.getByText('Decrypted: -9000000002').waitFor();

    await page.fill('#values', '1 <b>2</b>');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText('“<b>2</b>” must be a whole number').waitFor();
    expect(problems).toEqual([]);
    expect(requests.filter((request) => request.method() !== 'GET')).toEqual([]);
  });

  it('offers every scheme, cancels a key that takes hours, and refuses a sum past the range', async () => {
    const { page, problems } = await visit();
    const names = await page.locator('#scheme option').allTextContents();
    expect(names).toEqual(schemes.map(({ name }) => name));
    await page.selectOption('#scheme', 'bcp');
    await page.selectOption('#security', '256');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText('making a key from safe primes').waitFor();
    await click(page, 'Cancel');
    await page.getByText('Cancelled.').waitFor();

    await page.selectOption('#scheme', 'dgk');
    await page.selectOption('#security', '112');
    await page.fill('#values', '524291 1');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText('Decrypted: 524292').waitFor();
    await page.fill('#values', '1048575 1');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText(/outside the key's plaintextRange/).waitFor();
    expect(await page.getByText('Decrypted:').count()).toBe(0);
    expect(problems).toEqual([]);
  });

  it('charts and lists what it has measured when stopped, within a phone', async () => {
    const { page, problems } = await visit();
    await page.setViewportSize({ width: 360, height: 740 });
    await page.selectOption('#race-security', '112');
    await click(page, 'Measure');
    await page.getByRole('rowheader', { name: 'paillier' }).waitFor();
    await click(page, 'Stop');
    await page.getByText(/^Stopped: measured \d+ of/).waitFor();

    const sizes = await page.locator('tbody td:nth-of-type(5)').allTextContents();
    expect(sizes.slice(0, 2)).toEqual(['81 B', '527 B']);
    // The axis runs from 10 B to 1 kB.
    const mark = page.getByTitle('elgamal, ciphertext');
    const percent = Number.parseFloat(await mark.evaluate(({ style }) => style.left));
    expect(percent).toBeCloseTo(50 * Math.log10(8.1));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(problems).toEqual([]);
  });
});
