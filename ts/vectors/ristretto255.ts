// The module of linear algebra on ristretto255. It is imported on demand.
export { files } from '#wasm/linear-ristretto255';
