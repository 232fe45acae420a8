// The module of linear algebra on secp256k1. It is imported on demand.
export { files } from '#wasm/linear-secp256k1';
