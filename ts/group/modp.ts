// The ElGamal module for the groups modulo a prime. It is imported on demand.
export { files } from '#wasm/elgamal-modp';

export { selectPrime } from '../core/modp.js';
