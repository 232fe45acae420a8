// Compiles the C core into wasm/prebuilt, and the tests' probe into tests/wasm/prebuilt.
//
// Arguments make it a quick build, for use while working: only the files whose names hold one of
// them (`dlog-`, `modp.simd`), from objects that are compiled again only if their sources changed.
// It keeps the names of functions for a profiler, and is not to be committed.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { onACore } from '../cores.js';
import { ROOT } from '../run.js';
import { adaptGlue } from './glue.js';
import { Maker } from './make.js';
import {
  CURVES,
  curveFlag,
  curveOf,
  filesIn,
  HASH_FILE,
  isForEachCurve,
  sourceHash,
} from './sources.js';
import { toolchain } from './toolchain.js';

const COMPILE = [
  '-std=gnu11',
  '-Iwasm',
  '-Wall',
  '-Wextra',
  '-DNDEBUG',
  // The kernels say where vectors pay. Those that the compiler adds are slower than plain loops.
  '-fno-vectorize',
  '-fno-slp-vectorize',
  `-ffile-prefix-map=${ROOT}=`,
];
const ALWAYS = ['-O3', '-Werror', '-Wno-version-check'];
const LINK = [
  '--no-entry',
  '-sDEFAULT_TO_CXX=0',
  '-sFILESYSTEM=0',
  '-sMALLOC=emmalloc',
  // ts/runtime/loader.ts makes the memory, and gives it a maximum to suit the job.
  '-sIMPORTED_MEMORY',
  '-sINITIAL_MEMORY=2MB',
  '-sMAXIMUM_MEMORY=4GB',
  '-sALLOW_MEMORY_GROWTH',
  '-sMEMORY_GROWTH_GEOMETRIC_STEP=0',
];
const GLUE = [
  '-sMODULARIZE',
  '-sEXPORT_ES6',
  '-sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm',
  '-sEXPORTED_RUNTIME_METHODS=PThread',
  '-Wno-pthreads-mem-growth',
  '--js-library=wasm/exports/no-mailbox.js',
];

interface Target {
  /** Each defines one module. */
  entries: string[];
  folder: string;
  variant: 'threads' | 'simd' | 'scalar';
  flags: string[];
}

const modules = { entries: filesIn(['wasm/exports'], /-.*\.c$/), folder: 'wasm/prebuilt' };
const probe = { entries: filesIn(['tests/wasm'], /probe.*\.c$/), folder: 'tests/wasm/prebuilt' };
const TARGETS: Target[] = [
  { ...modules, variant: 'threads', flags: ['-msimd128', '-pthread'] },
  { ...modules, variant: 'simd', flags: ['-msimd128'] },
  { ...modules, variant: 'scalar', flags: [] },
  { ...probe, variant: 'simd', flags: ['-msimd128', '-DBLINDSUM_CHECKED'] },
  { ...probe, entries: ['tests/wasm/field-speed.c'], variant: 'simd', flags: ['-msimd128'] },
];

const tools = await toolchain();
const scratch = '.cache/wasm';
const only = process.argv.slice(2);
const isQuick = only.length > 0;

for (const folder of [scratch, modules.folder, probe.folder]) {
  if (!isQuick) rmSync(join(ROOT, folder), { recursive: true, force: true });
  mkdirSync(join(ROOT, folder), { recursive: true });
}
const maker = new Maker(tools, scratch);
const compile = (source: string, flags: string[]): Promise<string> =>
  maker.compile('emcc', source, [...ALWAYS, ...COMPILE, ...flags]);

/** Glue for both Node and the web fails in bundlers, so the same module is linked for each. */
async function linkThreaded(output: string, linkArguments: string[]): Promise<void> {
  const name = basename(output);
  const linked = join(ROOT, scratch, name);
  let wasm: Buffer | undefined;
  for (const [platform, environment] of [
    ['node', 'node'],
    ['web', 'web,worker'],
  ] as const) {
    const options = [...GLUE, `-sENVIRONMENT=${environment}`, '-o', `${linked}.mjs`];
    await tools.run('emcc', [...linkArguments, ...options]);
    const glue = adaptGlue(readFileSync(`${linked}.mjs`, 'utf8'), name, platform);
    writeFileSync(`${output}.${platform}.mjs`, glue);
    const bytes = readFileSync(`${linked}.wasm`);
    if (wasm?.equals(bytes) === false) throw new Error(`The two links of ${name} differ.`);
    wasm = bytes;
    writeFileSync(`${output}.wasm`, bytes);
  }
}

// The linker drops what a module does not reach, so each is given the whole core, on one curve.
const core = filesIn(['wasm'], /\.c$/).filter((path) => !modules.entries.includes(path));
const common = core.filter((path) => !isForEachCurve(path) && !curveOf(path));

async function build(entry: string, { folder, variant, flags }: Target): Promise<void> {
  const output = join(ROOT, folder, `${basename(entry, '.c')}.${variant}`);
  if (isQuick && !only.some((part) => basename(output).includes(part))) return;
  const curve = curveOf(entry) ?? CURVES[0];
  const onCurve = core.filter((path) => isForEachCurve(path) || curveOf(path) === curve);
  const objects = await Promise.all([
    ...common.map((source) => compile(source, flags)),
    ...[...onCurve, entry].map((source) => compile(source, [...flags, curveFlag(curve)])),
  ]);
  const names = isQuick ? ['--profiling-funcs'] : [];
  const linkArguments = [...ALWAYS, ...LINK, ...names, ...flags, ...objects];
  await onACore(() =>
    variant === 'threads'
      ? linkThreaded(output, linkArguments)
      : tools.run('emcc', [...linkArguments, '-sSTANDALONE_WASM', '-o', `${output}.wasm`]),
  );
  console.log(`Built ${basename(output)}`);
}

await Promise.all(TARGETS.flatMap((target) => target.entries.map((entry) => build(entry, target))));
if (!isQuick) writeFileSync(join(ROOT, HASH_FILE), `${sourceHash()}\n`);
