import { coreCount } from '#platform';
import { asCount, asFlag, checkCallback, checkOptions } from './arguments.js';

/** What `configure` can change. */
export interface Settings {
  /** The most threads that are busy at once, over all modules. Default: the cores, at most 8. */
  threads: number;
  /** `false` picks the scalar build, which has one thread, for modules that load from now on. */
  simd: boolean;
  /** Supplies the bytes of a module or of a ready table, in place of reading its URL. */
  loadWasm: ((url: URL) => BufferSource | Promise<BufferSource>) | undefined;
}

export const MAX_THREADS = 64;

export const settings: Settings = {
  threads: Math.min(coreCount(), 8),
  simd: true,
  loadWasm: undefined,
};

/**
 * Changes the given settings, and keeps the others.
 *
 * @example
 * configure({ threads: 2 });
 */
export function configure(changes: Partial<Settings>): void {
  checkOptions(changes, ['threads', 'simd', 'loadWasm']);
  const { threads, simd, loadWasm } = changes;
  checkCallback(loadWasm, 'loadWasm');
  Object.assign(settings, {
    threads: threads === undefined ? settings.threads : asCount(threads, 'threads', 1, MAX_THREADS),
    simd: simd === undefined ? settings.simd : asFlag(simd, 'simd'),
    loadWasm: 'loadWasm' in changes ? loadWasm : settings.loadWasm,
  });
}
