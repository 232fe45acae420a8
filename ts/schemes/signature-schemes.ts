// Apart from the list of schemes, for which a bundler emits every scheme's modules.

/** The numbers of the schemes in `blindsum/signatures`. */
export const SIGNATURE_SCHEMES = { paillier: 128, elgamal: 129 } as const;
