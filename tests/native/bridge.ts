// Puts the native core (core/main.c) under the TypeScript API. An instance of a module keeps its
// memory, but each of its jobs is copied to a process of its own and run there.
//
// BLINDSUM_NATIVE is the program and BLINDSUM_KERNEL its kernel. BLINDSUM_VALGRIND runs it under that.
import { readFileSync } from 'node:fs';
import { configure } from 'blindsum';
import { afterAll } from 'vitest';
import { Heap } from '../../dist/runtime/heap.js';
import { listOperations } from '../../dist/runtime/job.js';
import { startProcess } from './process.js';
import { secretsOf } from './secrets.js';

export const IS_TAINTING = process.env.BLINDSUM_VALGRIND === '1';
const VALGRIND = ['valgrind', '--quiet', '--error-limit=no', '--leak-check=no'];

// struct job in a module, in words.
const [COUNT, CLAIMED, FINISHED, FAILURE, SEED, BUFFERS, END] = [1, 2, 3, 5, 6, 14, 28];
/** The buffers, from the output on, that a search table points at. They take part in every later job. */
const KEPT = { prepare: [0, 1], prepare_kangaroo: [0, 1, 3] };
/** Under valgrind, jobs with no secrets stay in WebAssembly. Both sides need these. */
const SETTING_UP = ['select_prime', 'set_up'];
const PLANTS = [undefined, 'branch', 'lookup'];

export const native = {
  /** Each as "module operation": those that the modules have, and those that ran natively. */
  operations: new Set(),
  ran: new Set(),
  /** Those whose output memcheck traced back to a secret. */
  tainted: new Set(),
  /** Memcheck's reports. */
  leaks: [],
  /** Set by the tests that show what the check catches. */
  plant: undefined,
};

const wordsOf = (...values) => new Uint8Array(Int32Array.from(values).buffer);
const processes = [];
afterAll(() => Promise.all(processes.map((child) => child.stop())));

function attach(module, memory, exports) {
  const heap = new Heap({ memory, exports: { operation: exports.blindsum_operation } });
  const names = new Map([...listOperations(heap)].map(([name, { pointer }]) => [pointer, name]));
  for (const name of names.values())
    if (name !== 'sha256') native.operations.add(`${module} ${name}`);
  const kept = [];
  let child: ReturnType<typeof startProcess> | undefined;

  function runNatively(name, job, buffers, secrets) {
    if (!child) {
      child = startProcess([...(IS_TAINTING ? VALGRIND : []), process.env.BLINDSUM_NATIVE, module]);
      processes.push(child);
    }
    const same = (a) => (b) => a.byteOffset === b.byteOffset && a.length === b.length;
    const regions = kept.map(([start, length]) => heap.view(start, length));
    for (const view of buffers) if (view && !regions.some(same(view))) regions.push(view);
    for (const place of KEPT[name] ?? [])
      kept.push([buffers[place].byteOffset, buffers[place].length]);

    const parts = [
      Buffer.from(name.padEnd(32, '\0')),
      wordsOf(...job.subarray(SEED, BUFFERS), job[COUNT], secrets !== undefined),
      wordsOf(PLANTS.indexOf(native.plant), regions.length),
      wordsOf(...buffers.map((view) => (view ? regions.findIndex(same(view)) : -1))),
    ];
    for (const view of regions) {
      const stretches = secrets?.get(view) ?? [];
      const keptAs = 1 + kept.findIndex(([start]) => start === view.byteOffset);
      parts.push(
        wordsOf(view.length, keptAs, stretches.length),
        view,
        wordsOf(...stretches.flat()),
      );
    }
    child.send(Buffer.concat(parts));
    const [failure, leaks, isSecret] = new Uint32Array(child.receive(new Uint8Array(12)).buffer);
    for (const view of regions) child.receive(view);

    job[CLAIMED] = job[FINISHED] = job[COUNT];
    job[FAILURE] = failure;
    native.ran.add(`${module} ${name}`);
    if (isSecret) native.tainted.add(`${module} ${name}`);
    if (leaks > 0) native.leaks.push(`${module} ${name}\n${child.report()}`);
    return 0;
  }

  return (pointer) => {
    const job = new Uint32Array(memory.buffer, pointer >>> 0, END);
    const name = names.get(job[0]);
    if (name === 'sha256') return exports.blindsum_step(pointer); // is of exports.c
    const buffers = [];
    for (let at = BUFFERS; at < END; at += 2)
      buffers.push(job[at] === 0 ? undefined : heap.view(job[at], job[at + 1]));
    if (!IS_TAINTING) return runNatively(name, job, buffers);

    const secrets = secretsOf(module, name, job[COUNT], buffers);
    if (secrets) return runNatively(name, job, buffers, secrets);
    if (SETTING_UP.includes(name) && !module.startsWith('dlog'))
      runNatively(name, job.slice(), buffers);
    return exports.blindsum_step(pointer);
  };
}

// The build without threads that has the program's kernel, and so its layout of tables and rings.
const moduleOf = new WeakMap();
const build = process.env.BLINDSUM_KERNEL === 'simd' ? 'simd' : 'scalar';
configure({
  threads: 1,
  simd: false,
  loadWasm(url) {
    const bytes = readFileSync(new URL(url.href.replace('.scalar.', `.${build}.`)));
    moduleOf.set(bytes, /([\w-]+)\.scalar\.wasm$/.exec(url.href)[1]);
    return bytes;
  },
});

const { compile, instantiate } = WebAssembly;
WebAssembly.compile = async (bytes) => {
  const compiled = await compile(bytes);
  moduleOf.set(compiled, moduleOf.get(bytes));
  return compiled;
};
WebAssembly.instantiate = async (compiled, imports) => {
  const instance = await instantiate(compiled, imports);
  const module = moduleOf.get(compiled);
  if (!module) return instance;
  const { exports } = instance;
  return { exports: { ...exports, blindsum_step: attach(module, imports.env.memory, exports) } };
};
