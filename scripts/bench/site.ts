// One of the pages beside this file, built by Vite and served on loopback.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { InlineConfig } from 'vite';
import { withFolder } from './folder.js';

export type ExtraFile = [name: string, contents: string];

interface SiteOptions {
  file?: ExtraFile;
  /** Cross-origin isolation, which gives a page threads and a finer clock. */
  isolated?: boolean;
  /** Imports to replace, with files of the page's folder. */
  alias?: Record<string, string>;
}

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export function withSite<T>(
  folder: string,
  { file, isolated, alias = {} }: SiteOptions,
  visit: (url: string) => Promise<T>,
): Promise<T> {
  const root = fileURLToPath(new URL(folder, import.meta.url));
  const replaced = Object.entries(alias).map(([find, to]) => ({
    find,
    replacement: join(root, to),
  }));
  return withFolder(async (outDir) => {
    const site: InlineConfig = {
      root,
      logLevel: 'error',
      resolve: { alias: replaced },
      build: { outDir },
      preview: { host: '127.0.0.1', port: 0, headers: isolated ? ISOLATION : {} },
    };
    const { build, preview } = await import('vite');
    await build(site);
    if (file) await writeFile(join(outDir, file[0]), file[1]);
    const server = await preview(site);
    return visit(server.resolvedUrls?.local[0] as string).finally(() => server.close());
  });
}
