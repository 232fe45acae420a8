import { generateKeys } from 'blindsum/elgamal';
import { Survey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { writeTotal } from '../../dist/survey/saved-total.js';
import { fails, flipped, inFreshNode, range } from '../support/helpers.js';
import { forgeReport, specOf } from '../support/survey.js';

const { publicKey, secretKey } = await generateKeys();
const fields = { x: { type: 'integer', min: 0, max: 65_535 } } as const;
const survey = await Survey.create({ publicKey, fields });
const reports = await Promise.all(
  range(6).map((x) => survey.encrypt({ x: 2 ** x }, { sender: `${x}` })),
);
const sumOf = async (total) => Number((await survey.decrypt(total, secretKey)).x.sum);

it('names the bad reports of a stream, and keeps the good ones', async () => {
  async function* stream() {
    const reused = new Uint8Array(reports[0].length);
    for (const report of reports.with(1, flipped(reports[1], -1))) {
      reused.set(report);
      yield reused;
    }
    yield* [null, 'text', reports[2], reports[1]] as Uint8Array[];
  }
  const refused = [];
  const onRefusal = ({ index, code }) => refused.push([index, code]);
  expect(await sumOf(await survey.aggregate(stream(), { onRefusal }))).toBe(63);
  expect(refused).toEqual([
    [1, 'INVALID_PROOF'],
    [6, 'INVALID_MESSAGE'],
    [7, 'INVALID_MESSAGE'],
    [8, 'DUPLICATE_REPORT'],
  ]);
});

it('counts positions and finds repeats across batches', async () => {
  const padding = Array(2100).fill(new Uint8Array());
  const refused = [];
  const onRefusal = (error) => error.code === 'DUPLICATE_REPORT' && refused.push(error.index);
  const total = await survey.aggregate([reports[0], ...padding, ...reports], { onRefusal });
  expect([refused, await sumOf(total)]).toEqual([[2101], 63]);
});

it('keeps what came before a bad report, or before the stream failed', async () => {
  const total = await survey.aggregate();
  await fails(total.add([reports[0], reports[1].slice(0, 99), reports[2]]), 'INVALID_MESSAGE', 1);
  expect([total.count, total.has('0'), total.has('2')]).toEqual([1, true, false]);
  function* failing() {
    yield reports[3];
    throw new Error('The disk failed.');
  }
  await expect(total.add(failing())).rejects.toThrow('The disk failed.');
  await fails(total.add(reports.slice(4), { signal: AbortSignal.abort() }), 'ABORTED');
  expect(await sumOf(total)).toBe(9);
});

it('counts each sender once when calls overlap', async () => {
  const total = await survey.aggregate();
  await Promise.all(range(3).map(() => total.add(reports, { onRefusal() {} })));
  expect([total.count, await sumOf(total)]).toEqual([6, 63]);
});

it('merges the total of another process, but none that shares a sender', async () => {
  const saved = await inFreshNode(`
    import { Survey } from 'blindsum/survey';
    const survey = await Survey.fromJSON(${JSON.stringify(survey)});
    const report = await survey.encrypt({ x: 1000 }, { sender: '\\ufeffZoë' });
    console.log(JSON.stringify([...(await survey.aggregate([report])).toBytes()]));`);
  const total = await survey.restore((await survey.aggregate(reports.slice(0, 3))).toBytes());
  await total.merge(Uint8Array.from(saved));
  await fails(total.merge(await survey.aggregate(reports.slice(2))), 'DUPLICATE_REPORT');
  await fails(total.merge(total), 'DUPLICATE_REPORT');
  await total.merge(await survey.aggregate(reports.slice(3)));
  expect([total.count, total.has('\ufeffZoë'), await sumOf(total)]).toEqual([7, true, 1063]);
});

it('refuses a damaged total, that of another survey, and another key', async () => {
  const total = await survey.aggregate(reports);
  const saved = total.toBytes();
  for (const bytes of [flipped(saved, 60), flipped(saved, -34), saved.slice(0, -1), reports[0]])
    await fails(survey.restore(bytes), 'INVALID_MESSAGE');
  const other = await Survey.create({ publicKey, fields, context: 'another' });
  await fails(other.restore(saved), 'KEY_MISMATCH');
  await fails(other.decrypt(total, secretKey), 'KEY_MISMATCH');
  await fails(survey.decrypt(total, (await generateKeys()).secretKey), 'KEY_MISMATCH');
});

it('finds a table for the greatest total of 100,000 reports', async () => {
  const senders = new Set(range(100_000).map(String));
  const raw = publicKey.toRaw(publicKey.encrypt(65_535 * senders.size));
  const total = await survey.restore(writeTotal(specOf(survey), raw, senders));
  expect(await sumOf(total)).toBe(6_553_500_000);
});

it.each(['secp256k1', 'ristretto255'] as const)(
  'adds, saves and opens points that are equal, opposite or the identity, on %s',
  async (group) => {
    const keys = await generateKeys({ group });
    const wide = await Survey.create({
      publicKey: keys.publicKey,
      fields: { x: { type: 'choices', options: 80 } },
    });
    const { order } = specOf(wide).algebra;
    const answers = range(80).map((at) => BigInt(at % 2));
    const odd = await Promise.all(
      [0n, 1n, 1n, order - 1n, order - 1n].map((nonce, at) =>
        forgeReport(wide, `${at}`, answers, nonce),
      ),
    );
    const total = await wide.restore((await wide.aggregate()).toBytes());
    await fails(
      total.add([...odd, await forgeReport(wide, 'a', answers.with(0, 2n), 1n)]),
      'INVALID_PROOF',
      5,
    );
    const { x } = await wide.decrypt(await wide.restore(total.toBytes()), keys.secretKey);
    expect(x).toEqual(answers.map((answer) => 5 * Number(answer)));
  },
);
