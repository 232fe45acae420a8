// What only a module's threaded build needs, which a page that is not isolated never loads. This
// file and threads.ts import no other code, or bundlers would cut that into more chunks.
import type { Glue, ThreadedBuild } from './exports.js';

export { ThreadPool } from './threads.js';

export function startGlue(
  { glue, createWorker }: ThreadedBuild,
  module: WebAssembly.Module,
  wasmMemory: WebAssembly.Memory,
): ReturnType<Glue> {
  return new Promise((resolve, reject) => {
    const started = glue({
      wasmMemory,
      createWorker,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
      },
    });
    started.then(resolve, reject);
  });
}
