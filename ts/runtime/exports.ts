// What a build of a module gives to JavaScript.

/** The functions of wasm/exports/exports.c, less their prefix. Pointers come back signed. */
export interface Exports {
  allocate(size: number): number;
  release(pointer: number, size: number): void;
  reserve(size: number): number;
  operation(index: number): number;
  step(job: number): number;
}

export interface ThreadExports {
  thread_start(): number;
  thread_assign(thread: number, job: number): void;
  thread_recall(thread: number): void;
  thread_wipe(thread: number): void;
}

/** Emscripten's record of the workers that carry an instance's threads. */
export interface WorkerRegistry {
  runningWorkers: { onerror: (error: Partial<Event> | undefined) => void; terminate(): void }[];
  terminateAllThreads(): void;
}

/** Emscripten's glue, as scripts/wasm/glue.ts leaves it. */
export type Glue = (settings: {
  wasmMemory: WebAssembly.Memory;
  createWorker(): unknown;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}) => Promise<{ PThread: WorkerRegistry }>;

export interface Instance {
  memory: WebAssembly.Memory;
  exports: Exports;
  simd: boolean;
}

/** A build's file, or the build itself where a bundle carries it. */
export type Build = URL | Promise<WebAssembly.Module>;

export interface ThreadedBuild {
  glue: Glue;
  wasm(): Build;
  /** A worker that runs the glue. */
  createWorker(): unknown;
}
