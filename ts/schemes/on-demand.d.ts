// The files that scripts/package/on-demand.ts writes.
declare module '#scheme/*' {
  type SchemeModule = import('./list.js').SchemeModule;
  export const generateKeys: SchemeModule['generateKeys'];
  export const importPublicKey: SchemeModule['importPublicKey'];
  export const importSecretKey: SchemeModule['importSecretKey'];
}
