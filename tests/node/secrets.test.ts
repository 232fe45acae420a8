import { generateKeyPairSync } from 'node:crypto';
import { fromText, inspect, toText } from 'blindsum';
import { expect, it } from 'vitest';
import { holdsSecretText, secretIn } from '../../dist/node/secrets.js';
import { fixture, jsonFixture } from '../support/fixtures.js';

const { voter, trustee } = jsonFixture('election-secrets.json');
const ours = (name) => String(fixture(name)).trim();

it.each([1, 2, 3, 64, 255])('knows a secret whose header has version %i', (version) => {
  for (const text of [ours('test.key'), voter, trustee['election-identity']]) {
    const bytes = fromText(text).with(2, version);
    const files = [bytes, bytes.subarray(0, 6), Buffer.from(`${toText(bytes)}\n`)];
    expect(files.map(secretIn)).toEqual(files.map(() => inspect(text).kind));
    expect(holdsSecretText(`--key=${toText(bytes)}`)).toBe(true);
  }
  const publicKey = fromText(ours('test.pub')).with(2, version);
  expect([secretIn(publicKey), holdsSecretText(toText(publicKey))]).toEqual([undefined, false]);
});

it('finds a key that is joined to other text', () => {
  for (const before of ['-k', '/home/ann/']) expect(holdsSecretText(before + voter)).toBe(true);
});

it('tells a private JWK from a public one', () => {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'secp256k1' });
  const texts = [privateKey, publicKey].map((key) => JSON.stringify(key.export({ format: 'jwk' })));
  expect(texts.map(holdsSecretText)).toEqual([true, false]);
  expect(texts.map((text) => secretIn(Buffer.from(text)))).toEqual(['secret key', undefined]);
});
