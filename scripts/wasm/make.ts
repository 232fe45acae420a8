// Files that are made once however many ask for them, and again only if what they read has changed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { onACore } from '../cores.js';
import { ROOT } from '../run.js';
import type { Toolchain } from './toolchain.js';

const changed = (path: string): number =>
  statSync(resolve(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;

/** The files that the compiler read for an object. */
function sourcesOf(object: string): string[] {
  const list = readFileSync(resolve(ROOT, object.replace(/o$/, 'd')), 'utf8');
  return list.match(/\S+\.(c|h|inc)(?!\S)/g) ?? [];
}

export class Maker {
  readonly #tools: Toolchain;
  readonly #folder: string;
  readonly #underWay = new Map<string, Promise<string>>();

  /** `folder`, like every path here, is relative to the checkout. */
  constructor(tools: Toolchain, folder: string) {
    this.#tools = tools;
    this.#folder = folder;
    mkdirSync(resolve(ROOT, folder), { recursive: true });
  }

  /** The path of the file that a recipe makes. */
  make(
    name: string,
    recipe: string[],
    inputs: (output: string) => string[],
    work: (output: string) => Promise<void>,
  ): Promise<string> {
    const hash = createHash('sha256').update([this.#tools.sysroot, ...recipe].join());
    const output = `${this.#folder}/${hash.digest('hex').slice(0, 8)}-${name}`;
    const isFresh = (): boolean =>
      existsSync(resolve(ROOT, output)) &&
      inputs(output).every((path) => changed(path) <= changed(output));
    const made =
      this.#underWay.get(output) ??
      (isFresh() ? Promise.resolve(output) : onACore(() => work(output)).then(() => output));
    this.#underWay.set(output, made);
    return made;
  }

  /** The path of a source's object. */
  compile(compiler: 'clang' | 'emcc', source: string, flags: string[]): Promise<string> {
    const recipe = [...flags, '-MMD', '-c', source];
    return this.make(`${basename(source, '.c')}.o`, recipe, sourcesOf, (object) =>
      this.#tools.run(compiler, [...recipe, '-o', object]),
    );
  }
}
