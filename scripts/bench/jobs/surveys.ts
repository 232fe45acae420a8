// Reports: their size, the time to make and to check them, and a long stream of them.
import { generateKeys } from 'blindsum/elgamal';
import { Survey } from 'blindsum/survey';
import { collectGarbage } from '../garbage.js';
import { releaseReports } from '../peers/range-proofs.js';
import { processorMs } from '../processor-time.js';
import { SALARY_AND_CHOICE, WITH_GRADIENT } from '../survey-fields.js';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  sized,
} from '../timing.js';

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);

async function inTurn<T>(count: number, make: (sender: string) => Promise<T>): Promise<T[]> {
  const made: T[] = [];
  while (made.length < count) made.push(await make(String(made.length)));
  return made;
}

/** Entrants named `NAME/make` and `NAME/check`, and the figure `NAME/bytes`. */
type Contender = [Record<string, Entrant>, Figures];

async function ours(name: 'large' | 'small'): Promise<Contender> {
  const { publicKey } = await generateKeys();
  const fields = name === 'large' ? WITH_GRADIENT : SALARY_AND_CHOICE;
  const survey = await Survey.create({ publicKey, fields });
  const gradient = repeat(200).map(() => Number(randomBits(20)) / 2 ** 19 - 1);
  const answers = { salary: '52300.50', bucket: 3, ...(name === 'large' && { gradient }) };
  const make = (sender: string) => survey.encrypt(answers, { sender });
  const batch = await inTurn(sized(100, 2), make);
  const entrants = {
    [`${name}/make`]: entrant(repeat(21).map(String), make),
    [`${name}/check`]: checked(
      repeat(7),
      () => survey.aggregate(batch),
      (total) => expectSame(total.count, batch.length),
      batch.length,
    ),
  };
  return [entrants, { [`${name}/bytes`]: (batch[0] as Uint8Array).length }];
}

async function release(): Promise<Contender> {
  const { make, check } = await releaseReports();
  const batch = await inTurn(sized(5, 1), make);
  const bytes = (batch[0] ?? []).map((one) => one.statement.ciphertext.length + one.proof.length);
  const entrants = {
    'release/make': entrant(repeat(21).map(String), make),
    'release/check': entrant(repeat(7), () => check(batch), batch.length),
  };
  return [entrants, { 'release/bytes': sum(bytes) }];
}

export async function reports(): Promise<Figures> {
  const all = [await ours('large'), await ours('small')];
  if (process.env.BLINDSUM_RELEASE) all.push(await release());
  const times = await race(Object.assign({}, ...all.map(([entrants]) => entrants)));
  return Object.assign(times, ...all.map(([, sizes]) => sizes));
}

async function heldBytes(): Promise<number> {
  await collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** `subject` is the number of reports. They are made as they are taken, off the clock. */
export async function stream(subject: string): Promise<Figures> {
  const count = Number(subject);
  const { publicKey, secretKey } = await generateKeys();
  const survey = await Survey.create({
    publicKey,
    fields: { age: { type: 'integer', min: 0, max: 120 }, remote: { type: 'boolean' } },
  });
  const ageOf = (sender: number): number => sender % 121;
  let making = 0;
  async function* arriving(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < count; at++) {
      const start = processorMs();
      const report = await survey.encrypt({ age: ageOf(at), remote: true }, { sender: `s${at}` });
      making += processorMs() - start;
      yield report;
    }
  }
  const start = processorMs();
  const total = await survey.aggregate(arriving());
  const adding = processorMs() - start - making;
  const peak = 1024 * process.resourceUsage().maxRSS;

  const held = await heldBytes();
  const names = new Set(Array.from({ length: count }, (_, at) => `s${at}`));
  const index = (await heldBytes()) - held;
  expectSame(total.count, names.size);
  const { age } = await survey.decrypt(total, secretKey);
  expectSame(age.sum, String(sum(repeat(count).map(ageOf))));
  return { adding, peak, index, rest: held - index };
}
