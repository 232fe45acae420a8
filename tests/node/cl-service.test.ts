// A service with a Castagnos-Laguillaumie key decrypts only what is proved to be well formed.
import { toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { createService } from 'blindsum/node';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { afterAll, expect, it } from 'vitest';
import { tinyKeys } from '../support/cl.js';
import { easyGenerator, fromForms, identityOf, invert } from '../support/forms.js';
import { fails } from '../support/helpers.js';

const { publicKey, secretKey } = await tinyKeys({ bits: 768 });
const service = createService({ key: secretKey, maxBatch: 3 });
afterAll(() => service.close());
await service.ready;
const [url, { token, fetch }] = ['http://localhost', service];
const client = createClient({ url, token, fetch, maxBatch: 2 });

async function proved(m, context) {
  const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
  return {
    ciphertext,
    proof: await prove({ type: 'plaintext', publicKey, ciphertext, context }, opening),
  };
}
const contexts = ['bid 1', 'bid 2', Uint8Array.of(0, 255)];
const items = await Promise.all([20, -3, 25].map((m, i) => proved(m, contexts[i])));
const [ciphertexts, proofs] = ['ciphertext', 'proof'].map((name) =>
  items.map((item) => item[name]),
);

it('decrypts proved ciphertexts, and sums that it works out itself', async () => {
  expect(await client.decryptMany(ciphertexts, { proofs, contexts })).toEqual([20n, -3n, 25n]);
  const weights = [
    [1, 1, 1],
    [0, -(2n ** 70n), 0],
    [0, 0, 0],
  ];
  expect(await client.decryptMany(ciphertexts, { proofs, contexts, weights })).toEqual([
    42n,
    3n * 2n ** 70n,
    0n,
  ]);
  expect(await client.decrypt(ciphertexts[0], { proofs: [proofs[0]], contexts: 'bid 1' })).toBe(
    20n,
  );
});

it('refuses all else', async () => {
  const { parameters } = publicKey;
  const crafted = fromForms(
    publicKey,
    invert(easyGenerator(parameters)),
    identityOf(parameters.discriminant),
  );
  expect((await fails(client.decrypt(crafted), 'INVALID_PROOF')).message).toMatch(/Pass proofs/);
  await fails(client.decrypt(ciphertexts[0]), 'INVALID_PROOF');
  for (const weights of [undefined, [[1, 1, 0]]])
    await fails(
      client.decryptMany(ciphertexts.with(2, crafted), { proofs, contexts, weights }),
      'INVALID_PROOF',
      2,
    );
  await fails(
    client.decryptMany(ciphertexts.slice(0, 1), { proofs: proofs.slice(0, 1) }),
    'INVALID_PROOF',
    0,
  );
});

it('checks the shape of a request for itself', async () => {
  const { ciphertext, proof } = await proved(7, null);
  const post = async (more, path = 'decrypt') => {
    const body = JSON.stringify({
      ciphertexts: [toText(ciphertext)],
      proofs: [toText(proof)],
      ...more,
    });
    const headers = { authorization: `Bearer ${token}` };
    const answer = await (
      await fetch(new Request(`${url}/v1/${path}`, { method: 'POST', headers, body }))
    ).json();
    return answer.plaintexts ?? answer.error.code;
  };
  expect([await post({}), await post({ weights: [[6], ['-1']], contexts: null })]).toEqual([
    ['7'],
    ['42', '-7'],
  ]);
  for (const [more, code] of [
    [{ proofs: null }, 'INVALID_PROOF'],
    [{ proofs: undefined, weights: [[1]] }, 'INVALID_ARGUMENT'],
    [{ proofs: ['?'] }, 'INVALID_PROOF'],
    [{ proofs: [] }, 'INVALID_ARGUMENT'],
    [{ proofs: true }, 'INVALID_ARGUMENT'],
    [{ contexts: [] }, 'INVALID_ARGUMENT'],
    [{ weights: [1] }, 'INVALID_ARGUMENT'],
    [{ weights: [[1, 2]] }, 'INVALID_ARGUMENT'],
    [{ weights: [[0.5]] }, 'INVALID_ARGUMENT'],
    [{ weights: [[1], [1], [1], [1]] }, 'LIMIT_EXCEEDED'],
  ])
    expect(await post(more)).toBe(code);
  expect(await post({ ciphertexts: undefined, points: [] }, 'solve')).toBe('INVALID_ARGUMENT');
});
