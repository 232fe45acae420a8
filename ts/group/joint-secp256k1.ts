// The module of the joint protocols. It is imported on demand.
export { files } from '#wasm/joint-secp256k1';
