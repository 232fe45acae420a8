import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../run.js';

export const HASH_FILE = 'wasm/prebuilt/sources.sha256';

/** The files under some folders whose names match, relative to the checkout and sorted. */
export function filesIn(folders: string[], pattern: RegExp): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
        (name) => `${folder}/${name.replaceAll('\\', '/')}`,
      ),
    )
    .filter((path) => pattern.test(path) && !path.includes('/prebuilt/'))
    .sort();
}

/** Every hand-written C file. */
export function cFiles(): string[] {
  return filesIn(['wasm', 'tests/wasm'], /\.(c|h|inc)$/);
}

/** A module has the curve in its name, or else the first. */
export const CURVES = ['secp256k1', 'ristretto255'] as const;
export type Curve = (typeof CURVES)[number];

/** The curve in a file's path, if there is one. */
export function curveOf(path: string): Curve | undefined {
  return CURVES.find((curve) => path.includes(curve));
}

/** Whether a file is compiled once for each curve. */
export function isForEachCurve(path: string): boolean {
  return path.startsWith('wasm/groups/curve/');
}

/** What makes wasm/groups/curve/parameters.h pick this curve. */
export function curveFlag(curve: Curve): string {
  return `-DCURVE_${curve.toUpperCase()}`;
}

/** A hash of everything that decides the bytes of the prebuilt modules. */
export function sourceHash(): string {
  const recipe = ['build', 'glue', 'make', 'sources', 'toolchain'].map(
    (name) => `scripts/wasm/${name}.ts`,
  );
  const hash = createHash('sha256');
  for (const path of [...cFiles(), ...filesIn(['wasm'], /\.js$/), ...recipe]) {
    hash
      .update(`${path}\0`)
      .update(readFileSync(join(ROOT, path)))
      .update('\0');
  }
  return hash.digest('hex');
}
