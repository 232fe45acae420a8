// The ElGamal module for ristretto255. It is imported on demand.
export { files } from '#wasm/elgamal-ristretto255';
