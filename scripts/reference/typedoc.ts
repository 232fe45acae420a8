// The package's sources as TypeDoc reads them. It needs TypeScript 6, so it is installed apart
// from the project's tools, and the parts of its model that we use are declared here.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromNpm } from '../install.js';
import { ROOT } from '../run.js';

export interface Type {
  type: string;
  name?: string;
  /** What a reference names, if that is the package's own. */
  reflection?: Reflection;
  typeArguments?: Type[];
  /** The members or signatures of a type that is written in place. */
  declaration?: Reflection;
  visit(visitor: unknown): void;
  toString(): string;
}

export interface Comment {
  summary: { text: string }[];
  blockTags: { tag: string; content: { text: string }[] }[];
}

export interface Reflection {
  name: string;
  kind: number;
  parent: Reflection;
  flags: Record<`is${'Static' | 'Optional' | 'Rest' | 'Readonly' | 'Inherited'}`, boolean>;
  comment?: Comment;
  defaultValue?: string;
  sources?: { fullFileName: string }[];
  children?: Reflection[];
  signatures?: Reflection[];
  getSignature?: Reflection;
  parameters?: Reflection[];
  typeParameters?: Reflection[];
  type?: Type;
  extendedTypes?: Type[];
  /** Only on a second export of the same thing. */
  getTargetReflectionDeep?(): Reflection;
}

export interface Entry {
  /** As users import it. */
  name: string;
  module: Reflection;
  exports: Reflection[];
}

const PACKAGES = ['typedoc@0.28.20', 'typedoc-plugin-missing-exports@4.1.4', 'typescript@6.0.3'];
const { resolve } = createRequire(join(await fromNpm(PACKAGES), 'index.js'));
const typedoc = await import(pathToFileURL(resolve('typedoc')).href);

/** Such as `Class`, `Method` or `TypeAlias`. */
export const kindOf = ({ kind }: Reflection): string => typedoc.ReflectionKind[kind];

/** The package's own declarations that a type names. */
export function namedIn(type: Type | undefined): Reflection[] {
  const found: Reflection[] = [];
  const visitor = typedoc.makeRecursiveVisitor({
    reference({ reflection }: Type) {
      if (reflection && kindOf(reflection.parent) === 'Module') found.push(reflection);
    },
    reflection({ declaration }: Type) {
      if (declaration) visit(declaration);
    },
  });
  function visit({ type, children = [], signatures = [], parameters = [] }: Reflection): void {
    [...children, ...signatures, ...parameters].forEach(visit);
    type?.visit(visitor);
  }
  type?.visit(visitor);
  return found;
}

const sourceOf = (types: string): string => types.replace(/^\.\/dist(.*)\.d\.ts$/, 'ts$1.ts');

export async function readEntries(): Promise<Entry[]> {
  const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8');
  const subpaths: Record<string, { types?: string }> = JSON.parse(manifest).exports;
  const names = new Map<string, string>();
  for (const [subpath, { types }] of Object.entries(subpaths))
    if (types) names.set(join(ROOT, sourceOf(types)), posix.join('blindsum', subpath));

  const app = await typedoc.Application.bootstrapWithPlugins({
    tsconfig: join(ROOT, 'tsconfig.json'),
    entryPoints: [...names.keys()].map((file) => file.replaceAll(sep, '/')),
    plugin: [resolve('typedoc-plugin-missing-exports')],
    sort: ['source-order'],
    // Or an edit anywhere could reorder a union.
    compilerOptions: { stableTypeOrdering: true },
    readme: 'none',
    logLevel: 'Warn',
    skipErrorChecking: true,
    disableGit: true,
    sourceLinkTemplate: '{path}',
    excludeExternals: true,
    excludeInternal: true,
    excludeProtected: true,
  });
  const modules: Reflection[] = (await app.convert()).children;
  return [...names].map(([file, name]) => {
    const module = modules.find(({ sources }) => join(sources?.[0]?.fullFileName ?? '') === file);
    if (!module) throw new Error(`TypeDoc did not read ${name}.`);
    // The plugin gathers what is named but not exported in a module within the module.
    const exports = (module.children ?? []).filter((child) => kindOf(child) !== 'Module');
    return { name, module, exports };
  });
}
