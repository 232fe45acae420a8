// Results go straight into the platform's own calls. tsconfig.tools.json has the compiler check this.
import { generateKeys } from 'blindsum/elgamal';
import { toDer } from 'blindsum/pem';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { expect, it } from 'vitest';

it('gives bytes that Response, Blob and crypto.subtle take, from shared memory too', async () => {
  const { publicKey, secretKey } = await generateKeys();
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
  const results: Uint8Array<ArrayBuffer>[] = [
    publicKey.encrypt(1),
    publicKey.toRaw(ciphertext),
    publicKey.toBytes(),
    publicKey.components().point,
    secretKey.components().scalar,
    secretKey.unmask(ciphertext),
    ...(await publicKey.encryptMany([1, 2])),
    await publicKey.sum([ciphertext]),
    await toDer(publicKey),
    await prove({ type: 'plaintext', publicKey, ciphertext, context: 'types' }, opening),
  ];
  for (const bytes of results) {
    expect(bytes.buffer).toBeInstanceOf(ArrayBuffer);
    expect(new Blob([bytes]).size).toBe(bytes.length);
    expect(new Uint8Array(await new Response(bytes).arrayBuffer())).toEqual(bytes);
    expect((await crypto.subtle.digest('SHA-256', bytes)).byteLength).toBe(32);
  }
});
