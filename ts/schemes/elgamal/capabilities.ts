import { loadModule } from '../../group/module.js';

/** What the default group's module really got. */
export async function capabilities(): Promise<{ simd: boolean; threads: number }> {
  return (await loadModule('secp256k1')).engine.capabilities();
}
