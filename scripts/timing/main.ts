// npm run timing -- [--seconds N] [--scalar] times the shipped modules with one extreme secret and
// with random ones, in random order, and fails if the two can be told apart
// (docs/contributing/checks.md).
import { randomBytes, randomInt } from 'node:crypto';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { configure } from 'blindsum';
import { Engine, ignored } from '../../dist/runtime/engine.js';
import { Block } from '../../dist/runtime/heap.js';
import { type Call, snapshot } from '../../dist/runtime/job.js';
import { type Subject, subjects } from './subjects.js';
import { largestT, quantile } from './welch.js';

/** dudect's bound. The largest of several t passes the more usual 4.5 by chance too often. */
const LEAK_FROM = 10;
const TRIALS_A_CLASS = 16;
const WARM_UP_SHARE = 0.1;
/** Smaller blocks are keys, and are copied so that all have one address. Larger ones are tables. */
const TABLE_BYTES = 1024;

const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '4' }, scalar: { type: 'boolean' } },
});
if (!(Number(values.seconds) > 0)) throw new Error('--seconds is the time for each subject.');
configure({ simd: !values.scalar, threads: 1 });

interface Trial {
  engine: Engine;
  job: Call<void>;
  seed: Uint8Array;
}

const { call } = Engine.prototype;
const { getRandomValues } = crypto;

/** The job of a subject's call, to be run again with nothing else around it. */
async function record(subject: Subject, isFixed: boolean): Promise<Trial> {
  let trial: Trial | undefined;
  Engine.prototype.call = function <T>(job: Call<T>): T {
    const inputs = (job.inputs ?? [])
      .map(snapshot)
      .map((input) =>
        input instanceof Block && input.length < TABLE_BYTES ? input.view().slice() : input,
      );
    const seed = isFixed ? new Uint8Array(32).fill(1) : new Uint8Array(randomBytes(32));
    trial = { engine: this, job: { ...job, inputs, read: ignored }, seed };
    return call.call(this, job) as T;
  };
  await subject.call(isFixed);
  Engine.prototype.call = call;
  return trial as Trial;
}

let sink = 1;

/** What square-and-multiply would do, in the small. */
function plantedLeak(secret: Uint8Array): void {
  for (const byte of secret)
    for (let rest = byte; rest > 0; rest &= rest - 1)
      for (let i = 0; i < 16; i++) sink = Math.imul(sink, sink + 3);
}

/** Milliseconds within the module, for the random secrets and for the fixed one. */
function measure(trials: Trial[], hasPlant: boolean): [number[], number[]] {
  const times: [number[], number[]] = [[], []];
  let trial = trials[0] as Trial;
  let elapsed = 0;
  const { exports } = trial.engine.heap.instance;
  const { step } = exports;
  exports.step = (job) => {
    const start = performance.now();
    if (hasPlant) plantedLeak(trial.job.inputs?.[0] as Uint8Array);
    const more = step(job);
    elapsed += performance.now() - start;
    return more;
  };
  crypto.getRandomValues = <T>(array: T): T => {
    new Uint8Array((array as Int32Array).buffer).set(trial.seed);
    return array;
  };

  const [start, length] = [performance.now(), 1000 * Number(values.seconds)];
  for (let now = start; now < start + length; now = performance.now()) {
    const index = randomInt(trials.length);
    trial = trials[index] as Trial;
    elapsed = 0;
    trial.engine.call(trial.job);
    if (now > start + WARM_UP_SHARE * length) times[index % 2]?.push(elapsed);
  }
  exports.step = step;
  crypto.getRandomValues = getRandomValues;
  return times;
}

console.log(`${cpus()[0]?.model}, Node ${process.versions.node}\n`);
console.log('| subject | samples | median µs | largest t | verdict |\n|---|---|---|---|---|');
for (const subject of await subjects()) {
  const trials: Trial[] = [];
  for (let i = 0; i < 2 * TRIALS_A_CLASS; i++) trials.push(await record(subject, i % 2 === 1));
  const [random, fixed] = measure(trials, subject.leak === 'planted');
  const t = largestT(random, fixed);
  const isAsExpected = subject.leak ? t >= LEAK_FROM : t >= 0 && t < LEAK_FROM;
  const [good, bad] = subject.leak ? ['caught', '**missed**'] : ['no leak seen', '**leaks**'];
  const figures = [
    random.length + fixed.length,
    (1000 * quantile(random, 0.5)).toFixed(1),
    t.toFixed(1),
  ];
  console.log(`| ${subject.name} | ${figures.join(' | ')} | ${isAsExpected ? good : bad} |`);
  if (!isAsExpected) process.exitCode = 1;
}
