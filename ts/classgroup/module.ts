// The WebAssembly module for class groups (wasm/schemes/cl), loaded once.
import { files as FILES } from '#wasm/class-groups';
import { type KeyModule, loadKeyModule } from '../core/key-module.js';

export const loadForms = (): Promise<KeyModule> => loadKeyModule(FILES);
