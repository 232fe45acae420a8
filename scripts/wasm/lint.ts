// clang-format and clang-tidy over all C, and the rule that keeps its layers. `--write` reformats.
// Other arguments narrow clang-tidy to the files whose paths hold one of them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onACore } from '../cores.js';
import { ROOT } from '../run.js';
import { CURVES, cFiles, curveFlag, curveOf, filesIn, isForEachCurve } from './sources.js';
import { toolchain } from './toolchain.js';

/** Each may include itself and those before it. */
const LAYERS = [
  'base',
  'bignum',
  'groups',
  'dlog',
  'schemes',
  'proofs',
  'linear',
  'range',
  'payments',
  'joint',
  'exports',
];

function checkLayers(path: string): void {
  const own = LAYERS.indexOf(path.split('/')[1] ?? '');
  if (own < 0) throw new Error(`${path} is in no layer.`);
  for (const [, layer = ''] of readFileSync(join(ROOT, path), 'utf8').matchAll(
    /#include "(\w*)/g,
  )) {
    if (!LAYERS.slice(0, own + 1).includes(layer))
      throw new Error(`${path} may not include ${layer}/.`);
  }
}

const tools = await toolchain();
const files = cFiles();
for (const path of files) if (path.startsWith('wasm/')) checkLayers(path);

const mode = process.argv.includes('--write') ? ['-i'] : ['--dry-run', '--Werror'];
const native = filesIn(['tests/native', 'scripts'], /\.[ch]$/);
await tools.run('clang-format', [...mode, ...files, ...native]);

// Emscripten lays out its headers on first use.
await tools.run('embuilder', ['build', 'sysroot']);
const target = [
  '--target=wasm32-unknown-emscripten',
  `--sysroot=${tools.sysroot}`,
  '-msimd128',
  '-pthread',
];
const flags = [...target, '-std=gnu11', '-Iwasm', '-DBLINDSUM_CHECKED'];
const only = process.argv.slice(2).filter((argument) => argument !== '--write');
const sources = files.filter(
  (path) => path.endsWith('.c') && (only.length === 0 || only.some((part) => path.includes(part))),
);
await Promise.all(
  CURVES.flatMap((curve) =>
    sources
      .filter((path) => isForEachCurve(path) || (curveOf(path) ?? CURVES[0]) === curve)
      .map((path) =>
        onACore(() => tools.run('clang-tidy', ['--quiet', path, '--', ...flags, curveFlag(curve)])),
      ),
  ),
);
