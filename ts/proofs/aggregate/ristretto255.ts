// The module of aggregate proofs on ristretto255. It is imported on demand.
export { files } from '#wasm/range-ristretto255';
