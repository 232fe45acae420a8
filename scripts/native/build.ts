// Builds programs for this machine from the whole C core, with the compiler of the shipped modules.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ROOT } from '../run.js';
import { Maker } from '../wasm/make.js';
import {
  CURVES,
  type Curve,
  curveFlag,
  curveOf,
  filesIn,
  isForEachCurve,
} from '../wasm/sources.js';
import { toolchain } from '../wasm/toolchain.js';

export const FOLDER = '.cache/native';

export interface Flavour {
  /** `serial` leaves out the SIMD kernels, as the scalar modules do. */
  kernel: 'simd' | 'serial';
  /** With sanitizers, assertions and a fuzzer's counters, or else optimised like the modules. */
  isChecked: boolean;
}

const ALWAYS = [
  '-std=gnu11',
  '-march=x86-64-v2',
  '-Iwasm',
  '-Itests/native',
  '-Wall',
  '-Wextra',
  '-Werror',
];
// The compiler has a C library of its own, and looks here last.
const VALGRIND_HEADERS = ['-idirafter', '/usr/include'];
const DEBUG = ['-gdwarf-4', '-gline-tables-only']; // valgrind reads no later version
const SANITIZERS = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];
const CHECKED = [
  '-O1',
  '-DBLINDSUM_CHECKED',
  ...SANITIZERS,
  '-fsanitize-coverage=inline-8bit-counters,pc-table',
  '-mllvm',
  '-asan-instrumentation-with-call-threshold=500',
];
const SHIPPED = [
  '-O3',
  '-fno-vectorize',
  '-fno-slp-vectorize',
  '-DBLINDSUM_TAINTED',
  ...VALGRIND_HEADERS,
];

/** What only Emscripten can compile. */
const WASM_ONLY = ['wasm/base/thread.c', 'wasm/exports/exports.c'];

const tools = await toolchain();
const maker = new Maker(tools, FOLDER);

export const compile = (source: string, flags: string[]): Promise<string> =>
  maker.compile('clang', source, flags);

/** Whether the choice of kernel reaches a file, so that the others are compiled only once. */
function dependsOnKernel(path: string): boolean {
  const text = readFileSync(join(ROOT, path), 'utf8');
  if (text.includes('BLINDSUM_SIMD')) return true;
  return [...text.matchAll(/#include "(.+)"/g)]
    .map(([, header]) => `wasm/${header}`)
    .some(
      (header) =>
        header !== 'wasm/base/simd.h' && existsSync(join(ROOT, header)) && dependsOnKernel(header),
    );
}

function objects(sources: string[], flavour: Flavour, extra: string[] = []): Promise<string>[] {
  return sources.map((source) =>
    compile(source, [
      ...ALWAYS,
      ...DEBUG,
      ...(flavour.isChecked ? CHECKED : SHIPPED),
      ...(flavour.kernel === 'serial' && dependsOnKernel(source) ? ['-DBLINDSUM_SERIAL'] : []),
      ...extra,
    ]),
  );
}

/** One curve's objects as one, with only the names that start with its own visible, so both can be linked. */
async function sealedCurve(curve: Curve, core: string[], flavour: Flavour): Promise<string> {
  const sources = core.filter((path) => isForEachCurve(path) || curveOf(path) === curve);
  const parts = await Promise.all(objects(sources, flavour, [curveFlag(curve)]));
  return maker.make(
    `${curve}.o`,
    parts,
    () => parts,
    async (sealed) => {
      await tools.run('ld', ['-r', '--force-group-allocation', ...parts, '-o', `${sealed}.open`]);
      const visible = [
        curve,
        `${curve}_walk`,
        `${curve}_operations`,
        `${curve}_comb_sum`,
        `${curve}_horner_vartime`,
        '___asan_globals_registered',
      ];
      await tools.run('llvm-objcopy', [
        ...visible.flatMap((name) => ['-G', name]),
        `${sealed}.open`,
        sealed,
      ]);
    },
  );
}

const entries = filesIn(['wasm/exports'], /-.*\.c$/);
/** The module of wasm/exports/a-b.c is called `a_b_module`. */
const symbolOf = (entry: string): string => `${basename(entry, '.c').replaceAll('-', '_')}_module`;
const listed = entries.map((entry) => `action("${basename(entry, '.c')}", ${symbolOf(entry)})`);

/** The whole core. */
export function coreObjects(flavour: Flavour): Promise<string>[] {
  const core = filesIn(['wasm'], /\.c$/)
    .filter((path) => !WASM_ONLY.includes(path) && !entries.includes(path))
    .map((path) =>
      flavour.isChecked && path === 'wasm/base/arena.c' ? 'tests/native/arena.c' : path,
    );
  return [
    ...CURVES.map((curve) => sealedCurve(curve, core, flavour)),
    ...objects(
      core.filter((path) => !isForEachCurve(path) && !curveOf(path)),
      flavour,
    ),
    ...entries.flatMap((entry) => objects([entry], flavour, [`-Dthis_module=${symbolOf(entry)}`])),
  ];
}

interface Program {
  /** The folder of tests/native that has its `main`. */
  name: string;
  flavour: Flavour;
  compileFlags?: string[];
  /** Further objects and flags. */
  linkWith?: string[];
}

/** The path of the program, linked with the core. */
export async function build({
  name,
  flavour,
  compileFlags = [],
  linkWith = [],
}: Program): Promise<string> {
  const sources = filesIn([`tests/native/${name}`], /\.c$/);
  const parts = await Promise.all([
    ...coreObjects(flavour),
    ...objects(['tests/native/modules.c'], flavour, [`-DEACH_MODULE(action)=${listed.join(' ')}`]),
    ...objects(sources, flavour, [...VALGRIND_HEADERS, ...compileFlags]),
  ]);
  const recipe = [...(flavour.isChecked ? SANITIZERS : []), '-fuse-ld=lld', ...parts, ...linkWith];
  return maker.make(
    `${name}-${flavour.kernel}`,
    recipe,
    () => parts,
    (program) => tools.run('clang', [...recipe, '-o', program]),
  );
}

/** An environment in which a sanitizer's report names functions and lines. */
export const SYMBOLIZING = {
  ...process.env,
  ASAN_SYMBOLIZER_PATH: resolve(tools.sysroot, '../../bin/llvm-symbolizer'),
  UBSAN_OPTIONS: 'print_stacktrace=1',
};
