import { gzipSync } from 'node:zlib';
import { recommend, schemes } from 'blindsum';
import { expect, it } from 'vitest';
import { useServer } from '../demo/process.js';
import { outputOf } from '../support/helpers.js';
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

  it('loads under 100 kB before anything is run', async () => {
    const { page, requests } = await visit();
    await page.getByText('await generateKeys').waitFor();
    const urls = new Set(requests.map((request) => request.url()));
    const bodies = await Promise.all(
      [...urls].map(async (url) => (await fetch(url)).arrayBuffer()),
    );
    expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(100_000);
  });

  it('recommends, and runs the recommendation with its table', async () => {
    const { page, problems, requests } = await visit();
    await page.fill('#value-bits', '40000');
    await page.getByText('No scheme holds a result of 40020 bits').waitFor();
    await page.fill('#value-bits', '14');
    await page.getByText(recommend({ valueBits: 14, additions: 1e6 }).reason).waitFor();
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

  it.each([
    ['ElGamal trustees and a table', '14', '1,000,000', 'add', true, 'Trustee.open'],
    ['class-group trustees', '100', '10', 'add', true, 'ClTrustee.open'],
    ['a sum of products', '5', '2', 'inner-product', false, 'innerProduct'],
    ['XOR', '8', '2', 'xor', false, 'goldwasser-micali'],
  ])('shows a whole program for %s, which prints what it says', async (_, ...needs) => {
    const [bits, additions, operation, hasTrustees, expected] = needs;
    const { page } = await visit();
    await page.fill('#value-bits', bits);
    await page.fill('#additions', additions);
    await page.selectOption('#operation', operation);
    await page.setChecked('#threshold', hasTrustees);
    await page.locator('#code', { hasText: expected }).waitFor();
    const code = await page.textContent('#code');
    expect(code.includes('generateKeys')).toBe(!hasTrustees);
    const printed = await outputOf(process.execPath, ['--input-type=module', '-e', code]);
    expect(printed).toBe(/\); \/\/ (.+\n)$/.exec(code)[1]);
  });

  it('multiplies when it is asked for a sum of products', async () => {
    const { page, problems } = await visit();
    await page.fill('#value-bits', '11');
    await page.fill('#additions', '2');
    await page.selectOption('#operation', 'inner-product');
    await page.locator('#advised', { hasText: 'bgn' }).waitFor();
    await click(page, 'Try this one');
    await page.getByText(`Decrypted: ${1250 * 2 + 399 * 1 + 20 * 10}`).waitFor();
    await page.fill('#factors', '2 3');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText('that is 3 factors, not 2').waitFor();
    expect(problems).toEqual([]);
  });

  it('asks what 100,200,300 means, and refuses in the words of its own controls', async () => {
    const { page } = await visit();
    for (const [values, answer] of [
      ['100,200,300', 'could be one number or 3. Write 100200300, or 100 200 300.'],
      ['1,2,30; 4, 1,000', 'Decrypted: 1037'],
      ['9'.repeat(100), 'This key cannot hold a number of 100 digits.'],
      ['5000000000', 'The sum is 5,000,000,000, which is more than this key can decrypt.'],
    ]) {
      await page.fill('#values', values);
      await click(page, 'Encrypt, combine, decrypt');
      await page.getByText(answer).waitFor();
    }
    await page.selectOption('#security', '256');
    await click(page, 'Encrypt, combine, decrypt');
    await page.getByText('This variant of elgamal has no key at that security.').waitFor();

    await page.fill('#value-bits', 'x');
    await page.getByText('“Bits in a value” must be a whole number').waitFor();
    await page.fill('#value-bits', '20');
    await page.check('#threshold');
    await page.check('#constant-time');
    await page.getByText('Untick “Trustees share the key”, or untick “Constant-time').waitFor();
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
    await page.getByText('The sum is 1,048,576, which is more than this key can decrypt').waitFor();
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
