// Fuzzes the decoders in TypeScript: changed bytes are accepted, or get a BlindsumError. It sees no
// coverage, but keeps each input that a case answers in a new way, and changes that further.
//
// The arguments are the seconds, the start of the paths of findings, and perhaps one input to run. An
// input is a byte for the case, one that may set the forger to work, and the bytes to read.
import assert from 'node:assert/strict';
import { ftruncateSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { BlindsumError, configure } from 'blindsum';
import { concatenate } from '../../dist/core/bytes.js';
import { cases } from './cases.js';
import { forger } from './forger.js';
import { below, mutated, oneOf } from './mutate.js';

/** After so many inputs to a case, its valid bytes must still be accepted. */
const RECHECK_EVERY = 64;
const FAULTS = [WebAssembly.RuntimeError, TypeError, RangeError];

const [seconds, prefix, inputPath] = process.argv.slice(2);
configure({ threads: 1 });
await import('./keys.js');
await import('./messages.js');
await import('./board.js');
await import('./survey.js');
assert(cases.length <= 256);

/** A mistake in the code stays one when a BlindsumError carries it. */
const carriesFault = (error) =>
  FAULTS.some((Fault) => error instanceof Fault) || (error?.cause && carriesFault(error.cause));

const findings = new Set();
/** The input in hand, which is all that a hang leaves. */
const running = openSync(`${prefix}running`, 'w');

/** How the case answers, less the numbers in a message. */
async function answerTo(input) {
  const { name, valid, read } = cases[input[0]];
  ftruncateSync(running, writeSync(running, input, { position: 0 }));
  forger.isAtWork = input[1] === 1;
  try {
    await read(input.slice(2));
    return 'accepted';
  } catch (error) {
    const answer = `${error?.message}`.replace(/"[^"]*"|\b[\da-f]+\b/g, '').slice(0, 100);
    // The forger passes a void ballot, and so spoils a valid record that has one.
    const isValid = !forger.isAtWork && Buffer.compare(input.subarray(2), valid) === 0;
    const isFinding = !(error instanceof BlindsumError) || carriesFault(error) || isValid;
    if (isFinding && !findings.has(name + answer)) {
      const path = `${prefix}finding-${findings.add(name + answer).size}`;
      writeFileSync(path, input);
      console.error(`${path}, in the case "${name}":`, error);
      process.exitCode = 1;
    }
    return answer;
  }
}

async function fuzz() {
  const states = cases.map(({ valid }, index) => ({
    index,
    valid,
    runs: 0,
    spent: 0,
    kept: new Map(),
  }));
  let slowest = { time: 0 };
  // Each case has its valid bytes first, and then an equal share of the time.
  for (let end = Infinity; performance.now() < end; ) {
    const state = states.reduce((least, next) => (next.spent < least.spent ? next : least));
    const { index, valid, kept } = state;
    if (end === Infinity && state.runs > 0) end = performance.now() + 1000 * seconds;
    const isRecheck = state.runs++ % RECHECK_EVERY === 0;
    const parent = isRecheck || below(2) === 0 ? valid : oneOf([...kept.values()]);
    const bytes = isRecheck ? valid : mutated(parent, oneOf(cases).valid);
    const start = performance.now();
    const answer = await answerTo(concatenate([index, isRecheck ? 0 : below(2)], bytes));
    const time = performance.now() - start;
    state.spent += time;
    if (time > slowest.time) slowest = { time, name: cases[index].name };
    if (!kept.has(answer) || answer === 'accepted') kept.set(answer, bytes);
  }
  const total = (count) => states.reduce((sum, state) => sum + count(state), 0);
  console.log(
    `#${total(({ runs }) => runs)}\tDONE cases: ${cases.length} answers: ${total(({ kept }) => kept.size)}`,
    `slowest: ${Math.round(slowest.time)} ms (${slowest.name})`,
  );
}

if (inputPath) console.log(`Executed: ${await answerTo(new Uint8Array(readFileSync(inputPath)))}`);
else await fuzz();
rmSync(`${prefix}running`);
