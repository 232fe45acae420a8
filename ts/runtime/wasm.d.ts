// The package's `#wasm/*` import picks among what scripts/package/wrappers.ts writes.
declare module '#wasm/tables/*' {
  export const file: import('../tables/load.js').TableFile;
}

declare module '#wasm/*' {
  export const files: import('./loader.js').ModuleFiles;
}

declare module '#inline/*' {
  export const builds: import('./loader.js').InlineBuilds;
}
