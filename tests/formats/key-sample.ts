// Writes a key pair and its ciphertexts in every stored form. The first release runs this file too
// (tests/formats/released.slow.test.ts), so it uses nothing that came later.
import { toText } from 'blindsum';
import { toDer, toPem } from 'blindsum/pem';

export const textsOf = ({ secretKey, publicKey }) => ({
  secretKey: toText(secretKey.toBytes()),
  publicKey: toText(publicKey.toBytes()),
});

/** `working`, `compact` and `raw` are of 21, and `ends` of the two ends of the key's range. */
export async function keySample({ secretKey, publicKey }) {
  const working = publicKey.encrypt(21);
  const { min, max } = publicKey.plaintextRange;
  return {
    ...textsOf({ secretKey, publicKey }),
    modular: publicKey.modular,
    pem: { secretKey: await toPem(secretKey), publicKey: await toPem(publicKey) },
    der: { secretKey: toText(await toDer(secretKey)), publicKey: toText(await toDer(publicKey)) },
    working: toText(working),
    compact: toText(publicKey.compress(working)),
    raw: toText(publicKey.toRaw(working)),
    ends: [min, max].map((m) => ({ plaintext: `${m}`, ciphertext: toText(publicKey.encrypt(m)) })),
  };
}
