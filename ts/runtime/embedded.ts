// Builds that travel inside JavaScript, for bundlers that would leave their files behind.
import type { ThreadedBuild } from './exports.js';
import type { ModuleFiles } from './loader.js';
import { memoizeAsync } from './memoize.js';

/** A script whose default export is a build in base64. */
type Carrier = () => Promise<{ default: string }>;

/** The bytes of a build or a table that comes as base64. */
export function decodeBuild(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const compileCarried = memoizeAsync(async (carrier: Carrier) =>
  WebAssembly.compile(decodeBuild((await carrier()).default)),
);

/**
 * `threadScript` exports its own URL as `script`, and workers run that. If a bundler has merged it
 * with this file, the URL is the application's, which no worker must run; so there are no threads.
 */
export function embedded(
  carriers: Record<keyof ModuleFiles, Carrier>,
  threadScript: () => Promise<Omit<ThreadedBuild, 'wasm'> & { script: string | undefined }>,
): ModuleFiles {
  return {
    scalar: () => compileCarried(carriers.scalar),
    simd: () => compileCarried(carriers.simd),
    async threads() {
      const { script, glue, createWorker } = await threadScript();
      if (script === import.meta.url) throw new Error('The bundle is one file.');
      return { glue, createWorker, wasm: () => compileCarried(carriers.threads) };
    },
  };
}
