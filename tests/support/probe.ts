// Calls into tests/wasm/probe.c.
import { copied, Engine } from '../../dist/runtime/engine.js';
import { instantiate } from '../../dist/runtime/loader.js';
import { toLittleEndian } from './oracle.js';

const filesOf = (name) => ({
  simd: () => new URL(`../wasm/prebuilt/${name}.simd.wasm`, import.meta.url),
  threads: () => {
    throw new Error('The probe has no threaded build.');
  },
});

const loadProbe = async (maxBytes = 2 ** 26, name = 'probe') =>
  new Engine(await instantiate(filesOf(name), maxBytes));

const callsOn =
  (engine) =>
  (operation, inputs, output, count = 1) =>
    engine.call({ operation, inputs, output, count, read: copied });

export const probe = callsOn(await loadProbe());
export const probeOf = async (group) =>
  group === 'secp256k1' ? probe : callsOn(await loadProbe(undefined, `probe-${group}`));

export const word = (value) => toLittleEndian(value, 4);
export const pieces = (bytes, size) =>
  Array.from({ length: bytes.length / size }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
