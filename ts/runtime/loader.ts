// Picks the best build of a module that the host can run, and makes instances of it.
import { ADDRESS_SPACE_ADVICE, baseUrl, canStartThreads, readWasm } from '#platform';
import { BlindsumError, describeCause, unavailable } from './errors.js';
import type { Build, Exports, ThreadExports, ThreadedBuild } from './exports.js';
import { memoizeAsync } from './memoize.js';
import { settings } from './settings.js';
import type { LoadedInstance } from './threads.js';

/** The builds of a module. scripts/package/wrappers.ts writes these, for each kind of host. */
export interface ModuleFiles {
  scalar(): Build;
  simd(): Build;
  /** Rejects where a bundler has left no script for a worker to run. */
  threads(): Promise<ThreadedBuild>;
}

/** The builds of a module that have no threads, for calls that cannot wait for a file. */
export type InlineBuilds = Record<'scalar' | 'simd', () => BufferSource>;

const PAGE_BYTES = 65536;
const MAX_PAGES = 65535; // so that the size in bytes fits in 32 bits
// Small enough for iOS. Staged batches, cached tables and threads are each bounded well below it.
const DEFAULT_MAX_BYTES = 256 * 2 ** 20;
const INITIAL_PAGES = 32; // INITIAL_MEMORY in scripts/wasm/build.ts

// A module with one function, whose one local is a v128.
const SIMD_SAMPLE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11,
];

/** Reads a file of the package, and gives it to `open`. */
export async function loadFile<T>(
  href: string,
  open: (bytes: BufferSource) => Promise<T>,
): Promise<T> {
  try {
    // Next.js makes `href` a path.
    const url = new URL(href, baseUrl());
    return await open(await (settings.loadWasm ?? readWasm)(url));
  } catch (cause) {
    const hint =
      'Check that it is served and try again, or supply it with configure({ loadWasm }).';
    throw unavailable(`Could not load ${href}: ${describeCause(cause)}.`, hint, cause);
  }
}

const compileFile = memoizeAsync((href: string) =>
  loadFile(href, (bytes) => WebAssembly.compile(bytes)),
);

function compile(build: Build): Promise<WebAssembly.Module> {
  return 'href' in build ? compileFile(build.href) : build;
}

const pagesFor = (bytes: number): number => Math.min(Math.ceil(bytes / PAGE_BYTES), MAX_PAGES);

/** A memory starts at 2 MiB, so all that a host can lack here is the address space to grow into. */
function createMemory(maxBytes: number, shared: boolean): WebAssembly.Memory {
  const maximum = pagesFor(maxBytes);
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared });
  } catch (cause) {
    const problem = 'There is no address space left for another WebAssembly memory.';
    throw new BlindsumError('OUT_OF_MEMORY', problem, { hint: ADDRESS_SPACE_ADVICE, cause });
  }
}

function withoutPrefix(functions: object, prefix: string): Exports & ThreadExports {
  const own = Object.entries(functions).filter(([name]) => name.startsWith(prefix));
  const renamed = own.map(([name, value]) => [name.slice(prefix.length), value]);
  return Object.fromEntries(renamed);
}

const importsFor = (memory: WebAssembly.Memory): WebAssembly.Imports => ({
  env: { memory, emscripten_notify_memory_growth: () => {} },
});

function initialize(
  { exports }: WebAssembly.Instance,
  memory: WebAssembly.Memory,
  simd: boolean,
): LoadedInstance {
  (exports._initialize as () => void)();
  return { memory, exports: withoutPrefix(exports, 'blindsum_'), simd };
}

async function instantiatePlain(
  build: Build,
  maxBytes: number,
  simd: boolean,
): Promise<LoadedInstance> {
  const module = await compile(build);
  const memory = createMemory(maxBytes, false);
  return initialize(await WebAssembly.instantiate(module, importsFor(memory)), memory, simd);
}

async function instantiateThreaded(files: ModuleFiles, maxBytes: number): Promise<LoadedInstance> {
  const [threaded, build] = await Promise.all([import('./threaded.js'), files.threads()]);
  const module = await compile(build.wasm());
  const memory = createMemory(maxBytes, true);
  const runtime = await threaded.startGlue(build, module, memory);
  const exports = withoutPrefix(runtime, '_blindsum_');
  const growFully = (): number =>
    memory.grow(pagesFor(maxBytes) - memory.buffer.byteLength / PAGE_BYTES);
  return {
    memory,
    exports,
    simd: true,
    createPool: (heap) => new threaded.ThreadPool(heap, exports, runtime.PThread, growFully),
  };
}

const useSimd = (): boolean => settings.simd && WebAssembly.validate(new Uint8Array(SIMD_SAMPLE));

function failureToStart(cause: unknown): BlindsumError {
  if (cause instanceof BlindsumError) return cause;
  const reason = `Could not start WebAssembly: ${describeCause(cause)}.`;
  return new BlindsumError('UNAVAILABLE', reason, { cause });
}

/** A new instance, whose memory may grow to `maxBytes`. */
export async function instantiate(
  files: ModuleFiles,
  maxBytes = DEFAULT_MAX_BYTES,
): Promise<LoadedInstance> {
  try {
    const simd = useSimd();
    if (simd && canStartThreads()) {
      // Where the threaded build cannot be had, the next gives the same results.
      const threaded = await instantiateThreaded(files, maxBytes).catch(() => undefined);
      if (threaded) return threaded;
    }
    return await instantiatePlain(simd ? files.simd() : files.scalar(), maxBytes, simd);
  } catch (cause) {
    throw failureToStart(cause);
  }
}

/** A new instance without threads, compiled on the calling thread. */
export function instantiateSync(builds: InlineBuilds): LoadedInstance {
  try {
    const simd = useSimd();
    const module = new WebAssembly.Module(simd ? builds.simd() : builds.scalar());
    const memory = createMemory(DEFAULT_MAX_BYTES, false);
    return initialize(new WebAssembly.Instance(module, importsFor(memory)), memory, simd);
  } catch (cause) {
    throw failureToStart(cause);
  }
}
