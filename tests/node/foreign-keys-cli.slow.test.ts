import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { importPublicKey, importSecretKey } from 'blindsum/pem';
import { describe, expect, it } from 'vitest';
import { CLI, execute, hex, outputOf, scratchFolder } from '../support/helpers.js';
import { describeWith, readShared } from '../support/needs.js';

const cwd = scratchFolder();
const read = (name) => readFileSync(join(cwd, name));
const write = (name, content) => writeFileSync(join(cwd, name), content);
const passphrase = 'an example';

function cli(line, secret = '') {
  const env = { ...process.env, BLINDSUM_PASSPHRASE: secret, BLINDSUM_NEW_PASSPHRASE: '' };
  return execute(process.execPath, [CLI, ...line.split(' ')], { cwd, env });
}

let files = 0;
/** The key file that `convert` makes of this content. */
async function converted(content, secret?) {
  const name = `key${++files}`;
  write(name, content);
  const { status, stderr } = await cli(`convert --key ${name} --out ${name}.out`, secret);
  expect(status, stderr).toBe(0);
  return `${name}.out`;
}

async function refuses(line, content, pattern, secret?) {
  write('given', content);
  const { status, stdout, stderr } = await cli(line, secret);
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(pattern)]);
  expect(stderr).not.toMatch(/\n\s+at |[\w+/-]{40}/);
  expect(read('given')).toEqual(Buffer.from(content));
}

const theirs = generateKeyPairSync('ec', { namedCurve: 'secp256k1' });
const jwk = theirs.privateKey.export({ format: 'jwk' });
const scalar = Buffer.from(jwk.d, 'base64url');
const [point, longPoint] = [true, false].map((short) => hex(secp256k1.getPublicKey(scalar, short)));
const secretAs = (type, format, more = {}) => theirs.privateKey.export({ type, format, ...more });
const LOCKED = { cipher: 'aes-256-cbc', passphrase };
const PARAMETERS = '-----BEGIN EC PARAMETERS-----\nBgUrgQQACg==\n-----END EC PARAMETERS-----\n';

const SECRETS = {
  hex: hex(scalar),
  "a wallet's hex": `0x${hex(scalar).toUpperCase()}\r\n`,
  'hex from a Windows shell': Buffer.from(`\ufeff${hex(scalar)}\r\n`, 'utf16le'),
  JWK: JSON.stringify(jwk, undefined, 2),
  'SEC 1': secretAs('sec1', 'pem'),
  'SEC 1 after EC PARAMETERS': PARAMETERS + secretAs('sec1', 'pem'),
  'SEC 1, indented and with CR': secretAs('sec1', 'pem').replaceAll('\n', '\r  '),
  'SEC 1 as DER': secretAs('sec1', 'der'),
  'PKCS#8': secretAs('pkcs8', 'pem'),
  'PKCS#8 after EC PARAMETERS': PARAMETERS + secretAs('pkcs8', 'pem'),
  'PKCS#8 as DER': secretAs('pkcs8', 'der'),
};
const PUBLICS = {
  'compressed hex': point,
  'uncompressed hex': longPoint,
  "Ethereum's hex": `0x${longPoint.slice(2)}`,
  JWK: JSON.stringify(theirs.publicKey.export({ format: 'jwk' })),
  SPKI: theirs.publicKey.export({ type: 'spki', format: 'pem' }),
  'SPKI after EC PARAMETERS': PARAMETERS + theirs.publicKey.export({ type: 'spki', format: 'pem' }),
  'SPKI as DER': theirs.publicKey.export({ type: 'spki', format: 'der' }),
};

describe('convert', () => {
  it.each(Object.keys(SECRETS))('reads a secret key: %s', async (form) => {
    const name = await converted(SECRETS[form]);
    const key = await importSecretKey(read(name));
    expect(hex(key.components().scalar)).toBe(hex(scalar));
    expect(hex(key.publicKey.components().point)).toBe(point);
    expect(statSync(join(cwd, name)).mode & 0o777).toBe(0o600);
  });

  it.each(Object.keys(PUBLICS))('reads a public key: %s', async (form) => {
    const key = await importPublicKey(read(await converted(PUBLICS[form])));
    expect(hex(key.components().point)).toBe(point);
  });

  it.each(['sec1', 'pkcs8'])('keeps an encrypted %s key under its passphrase', async (type) => {
    const locked = secretAs(type, 'pem', LOCKED);
    const file = read(await converted(locked, passphrase));
    expect(String(file)).toContain('BEGIN ENCRYPTED PRIVATE KEY');
    expect(hex((await importSecretKey(file, { passphrase })).components().scalar)).toBe(
      hex(scalar),
    );
    await refuses('convert --key given --out never', locked, /BLINDSUM_PASSPHRASE/);
    await refuses('convert --key given --out never', locked, /passphrase/i, 'wrong');
  });

  const other = (type, options) => generateKeyPairSync(type, options).privateKey;
  const p256 = other('ec', { namedCurve: 'P-256' });
  const { d } = other('ec', { namedCurve: 'secp256k1' }).export({ format: 'jwk' });

  it.each([
    ['P-256', p256.export({ type: 'sec1', format: 'pem' }), /not on secp256k1/],
    ['a JWK on P-256', JSON.stringify(p256.export({ format: 'jwk' })), /"crv": "secp256k1"/],
    ['a set of JWKs', JSON.stringify({ keys: [jwk] }), /not one key/],
    ['a JWK under a comment', `// Ours\n${SECRETS.JWK}`, /not JSON/],
    ['Ed25519', other('ed25519').export({ type: 'pkcs8', format: 'pem' }), /Ed25519/],
    ["another key's secret", JSON.stringify({ ...jwk, d }), /does not match/],
    ['a point off the curve', JSON.stringify({ ...jwk, y: jwk.x }), /INVALID_KEY/],
    ['a short secret', JSON.stringify({ ...jwk, d: d.slice(1) }), /"d"/],
    ['cut JSON', SECRETS.JWK.slice(0, -2), /not JSON/],
    ['cut PEM', SECRETS['SEC 1'].slice(0, 100), /whole/],
    ['a secret of zero', '0'.repeat(64), /INVALID_KEY/],
    ['a secret past the order', 'f'.repeat(64), /INVALID_KEY/],
  ])('refuses %s', async (_, content, pattern) => {
    await refuses('convert --key given --out never', content, pattern);
    expect(existsSync(join(cwd, 'never'))).toBe(false);
  });

  it('does not take an x-only point for the secret of a public key', async () => {
    await refuses('convert --key given --public --out never', point.slice(2), /put 02 before/);
    expect(existsSync(join(cwd, 'never'))).toBe(false);
  });

  it.each(['hex', 'JWK', 'PKCS#8'])("does not replace the other program's %s", (form) =>
    refuses('convert --key given --out given --force', SECRETS[form], /Choose another name/),
  );
});

it.each(['hex', 'JWK', 'SEC 1 after EC PARAMETERS', 'PKCS#8'])(
  'sends whoever decrypts with %s to convert',
  (form) => refuses('decrypt --key given', SECRETS[form], /given: .*blindsum convert/),
);

describeWith(['../shared'], "pheutil's keys", () => {
  it('are converted, and refused by other commands', async () => {
    const [vectors] = JSON.parse(readShared('vectors/python-paillier.json')).keys;
    const [n, p, q] = [vectors.n, vectors.p, vectors.q].map(BigInt);
    const secretKey = await importSecretKey(read(await converted(vectors.private_key_file)));
    const publicKey = await importPublicKey(read(await converted(vectors.public_key_file)));
    expect([secretKey.components(), publicKey.components()]).toMatchObject([{ n, p, q }, { n }]);
    await refuses('encrypt --key given', vectors.public_key_file, /paillier.*blindsum convert/);
  });
});

describeWith(['OpenSSL 3'], "OpenSSL's own files", () => {
  it.each(['', '-noout', '-param_enc explicit', '-conv_form compressed'])(
    'are converted: ecparam -genkey %s',
    async (flags) => {
      const line = `ecparam -name secp256k1 -genkey ${flags}`;
      const pem = await outputOf('openssl', line.trim().split(' '));
      const key = await importSecretKey(read(await converted(pem)));
      const { d } = createPrivateKey(pem).export({ format: 'jwk' });
      expect(Buffer.from(key.components().scalar).toString('base64url')).toBe(d);
      const spki = await outputOf('openssl', ['pkey', '-pubout'], { input: pem });
      const publicKey = await importPublicKey(read(await converted(spki)));
      expect(publicKey.fingerprint).toBe(key.publicKey.fingerprint);
    },
  );
});
