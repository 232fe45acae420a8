// The module of aggregate proofs on secp256k1. It is imported on demand.
export { files } from '#wasm/range-secp256k1';
