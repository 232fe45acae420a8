// The imports of a JavaScript or TypeScript file.
import { parseSync } from 'vite';

export interface Import {
  specifier: string;
  /** Where the specifier stands in the source, with its quotes. */
  start: number;
  end: number;
  /** The exports that it takes, or `undefined` if it takes the whole module. */
  names: string[] | undefined;
}

/** A default import has no name of its own, and neither has a namespace. */
function namesOf(taken: { kind: string; name: string | null }[]): string[] | undefined {
  const names = taken.map(({ kind, name }) => (kind === 'Default' ? 'default' : name));
  return names.every((name) => name !== null) ? names : undefined;
}

/** Static imports, re-exports, and the dynamic imports whose specifier is a plain string. */
export function importsOf(file: string, source: string): Import[] {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  const found = [
    ...staticImports.map(({ moduleRequest, entries }) => ({
      ...moduleRequest,
      names: namesOf(entries.map(({ importName }) => importName)),
    })),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .flatMap(({ moduleRequest, importName }) =>
        moduleRequest ? [{ ...moduleRequest, names: namesOf([importName]) }] : [],
      ),
    ...dynamicImports.map(({ moduleRequest }) => ({ ...moduleRequest, names: undefined })),
  ];
  return found
    .filter(({ start }) => /['"]/.test(source.charAt(start)))
    .map(({ start, end, names }) => ({
      specifier: source.slice(start + 1, end - 1),
      start,
      end,
      names,
    }));
}
