import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as asn1 from 'asn1js';
import * as main from 'blindsum';
import { importPublicKey, importSecretKey, toDer, toPem } from 'blindsum/pem';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { unwrapKey } from '../../dist/core/key-source.js';
import { seal } from '../../dist/core/passphrase-cipher.js';
import { parse } from '../../dist/pem/der.js';
import { readEncryptedInfo, writeEncryptedInfo } from '../../dist/pem/encrypted-info.js';
import { filesIn } from '../../scripts/wasm/sources.js';
import { fails, flipped, hex, ROOT, range } from '../support/helpers.js';
import { frozenKey } from '../support/keys.js';

const read = (name) => readFileSync(join(ROOT, 'tests/fixtures/v1', name));
const passphrase = 'blindsum tëst';
const secretKey = await main.importSecretKey(read('test.key'));
const { publicKey } = secretKey;
const quick = { passphrase, iterations: 1000 };
const sealed = await toDer(secretKey, quick);
const pem = String(read('test.key.pem'));

async function refuses(source, pattern, code = 'INVALID_KEY') {
  const { message } = await fails(importSecretKey(source, { passphrase }), code);
  expect(message).toMatch(pattern);
  expect(message).not.toMatch(/[\w+/]{40}|tëst/);
}

it('opens the frozen files, and writes them the same way', async () => {
  for (const [name, key, open] of [
    ['pub', publicKey, importPublicKey],
    ['key', secretKey, importSecretKey],
  ]) {
    expect(await toPem(key)).toBe(String(read(`test.${name}.pem`)));
    expect(hex(await toDer(key))).toBe(hex(read(`test.${name}.der`)));
    for (const form of ['', '.pem', '.der'])
      expect((await open(read(`test.${name}${form}`))).toBytes()).toEqual(key.toBytes());
  }
  for (const form of ['pem', 'der']) {
    const key = await importSecretKey(read(`test.encrypted.${form}`), { passphrase });
    expect(key.toBytes()).toEqual(secretKey.toBytes());
  }
});

it.each(main.schemes)(
  'carries the keys of $name through every importer',
  async ({ name, load }) => {
    const scheme = await load();
    const keys = await (name === 'elgamal'
      ? scheme.generateKeys()
      : frozenKey(`${name}.128`).then((secretKey) => ({
          secretKey,
          publicKey: secretKey.publicKey,
        })));
    // Opening a secret key tests its primes, so each importer gets one form of it.
    const unlocking = {
      importPublicKey,
      importSecretKey: (source) => importSecretKey(source, { passphrase: Buffer.from(passphrase) }),
    };
    for (const [from, secret] of [
      [scheme, await toPem(keys.secretKey)],
      [main, await toDer(keys.secretKey)],
      [unlocking, await toPem(keys.secretKey, quick)],
    ]) {
      for (const write of [toPem, toDer])
        expect((await from.importPublicKey(await write(keys.publicKey))).toBytes()).toEqual(
          keys.publicKey.toBytes(),
        );
      expect((await from.importSecretKey(secret)).toBytes()).toEqual(keys.secretKey.toBytes());
    }
  },
);

it('agrees with an ASN.1 encoder for any scheme number and length', async () => {
  const sequence = (...value) => new asn1.Sequence({ value });
  for (const scheme of [1, 127, 128, 255])
    for (const length of [...range(180, 90), ...range(45, 65_495)])
      for (const kind of [1, 2]) {
        const valueHex = new Uint8Array(length).fill(0xee);
        valueHex.set([0xb1, 0x5d, 1, kind, scheme]);
        const value = `2.25.${0x266336b709c8428b830a7a79dc2d8c42n}.${scheme}`;
        const algorithm = sequence(new asn1.ObjectIdentifier({ value }));
        const whole =
          kind === 1
            ? sequence(algorithm, new asn1.BitString({ valueHex }))
            : sequence(
                new asn1.Integer({ value: 0 }),
                algorithm,
                new asn1.OctetString({ valueHex }),
              );
        const der = await toDer({ toBytes: () => valueHex.slice() });
        expect(hex(der)).toBe(hex(whole.toBER()));
        expect(hex(unwrapKey(der))).toBe(hex(valueHex));
      }
});

it.each([
  ['CRLF', pem.replaceAll('\n', '\r\n')],
  ['a byte order mark', Buffer.from(`\ufeff${pem}`)],
  ['UTF-16', Buffer.from(`\ufeff${pem}`, 'utf16le')],
  ['notes around it', Buffer.from(`0 is the première key\n${pem}\nRegards`)],
  ['a note that starts like DER', Buffer.from(`0é\n${pem}`)],
  ['indentation', pem.replace(/^/gm, '\t ')],
  ['one line', pem.replaceAll('\n', '')],
  ['a certificate', `-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${pem}`],
  ['no armour', pem.replace(/-.*-/g, '')],
])('opens PEM with %s', async (_, source) => {
  for (const open of [importSecretKey, main.importSecretKey])
    expect((await open(source)).toBytes()).toEqual(secretKey.toBytes());
});

describe('refuses', () => {
  it('broken PEM', async () => {
    await refuses(pem.slice(0, -20), /no line "END PRIVATE KEY"/);
    await refuses(pem + pem, /several keys/);
    await refuses(pem.replace('\nM', '\n!'), /not base64/);
    await refuses(pem.replaceAll('PRIVATE KEY', 'CERTIFICATE'), /certificate/);
    await refuses(read('test.pub.pem'), /this is a public key/);
    await refuses('', /neither the header/);
  });

  it('DER that is cut, extended or changed anywhere', async () => {
    for (const der of [read('test.key.der'), sealed]) {
      await refuses(Buffer.concat([der, Buffer.of(0)]), /followed by other bytes/);
      for (const at of range(der.length)) {
        await refuses(der.subarray(0, at), /Check/);
        const changed = importSecretKey(flipped(der, at, 0x41), { passphrase });
        await expect(changed, `byte ${at}`).rejects.toBeInstanceOf(main.BlindsumError);
      }
    }
  });

  it('noise', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(30), fc.uint8Array({ maxLength: 60 }), (tag, body) =>
        refuses(Uint8Array.of(0x30, body.length + 4, 5, 0, tag, body.length, ...body), /Check/),
      ),
    );
  });

  it('deep or huge input, quickly', async () => {
    const wrap = (tag, body) =>
      Buffer.concat([Buffer.of(tag, 0x82, body.length >> 8, body.length), body]);
    const deep = range(5000).reduce((body) => wrap(0x30, body), wrap(4, Buffer.alloc(300)));
    const began = performance.now();
    await refuses(deep, /nested too deep/);
    await refuses(wrap(0x30, wrap(6, Buffer.alloc(65_000, 1))), /neither/);
    await refuses(Buffer.concat([deep, Buffer.alloc(5e5)]), /too large/);
    await refuses(Buffer.alloc(2e7, 0x30), /too large/);
    await refuses('-----BEGIN A KEY-----'.repeat(40_000), /several/);
    const slow = writeEncryptedInfo({ ...readEncryptedInfo(parse(sealed)), iterations: 5_000_001 });
    await refuses(slow, /iterations/, 'LIMIT_EXCEEDED');
    expect(performance.now() - began).toBeLessThan(3000);
  });

  it.each([
    ['rsa', { modulusLength: 1024 }, /RSA/, 'pkcs1'],
    ['ec', { namedCurve: 'secp256k1' }, /EC/, 'sec1'],
    ['ed25519', {}, /Ed25519/, 'pkcs8'],
  ])('a key for %s, by name', async (type, options, name, older) => {
    const pair = generateKeyPairSync(type, options);
    for (const format of ['pem', 'der']) {
      const exported = (more) => pair.privateKey.export({ format, type: 'pkcs8', ...more });
      await refuses(pair.publicKey.export({ format, type: 'spki' }), name);
      for (const more of [{}, { type: older }, { cipher: 'aes-256-cbc', passphrase }])
        await refuses(exported(more), name);
      await refuses(
        exported({ cipher: 'aes-128-cbc', passphrase }),
        /AES-256-CBC/,
        'UNSUPPORTED_VERSION',
      );
    }
  });

  it('a wrong or missing passphrase', async () => {
    // Enough for some to pass the check of the padding.
    for (const i of range(800)) {
      const { message } = await fails(
        importSecretKey(sealed, { passphrase: `${i}` }),
        'INVALID_KEY',
      );
      expect(message).toMatch(/passphrase is wrong/);
    }
    expect((await fails(importSecretKey(sealed), 'INVALID_ARGUMENT')).message).toMatch(
      /passphrase/,
    );
    expect((await fails(main.importSecretKey(sealed), 'INVALID_KEY')).message).toMatch(
      /blindsum\/pem/,
    );
  });

  it('a wrong passphrase whose noise happens to be DER', async () => {
    for (const noise of [Uint8Array.of(4, 2, 7, 7), Uint8Array.of(0x30, 3, 4, 1, 7)]) {
      const file = writeEncryptedInfo(await seal(noise, new TextEncoder().encode('guess'), 1000));
      const { message } = await fails(
        importSecretKey(file, { passphrase: 'guess' }),
        'INVALID_KEY',
      );
      expect(message).toMatch(/passphrase is wrong/);
    }
  });

  it('to write with options that would not protect the key', async () => {
    for (const options of [
      { passphrase: '' },
      { passphrase: undefined },
      { passphrase: 7 },
      { password: 'x' },
      { iterations: 1000 },
      { passphrase, iterations: 999 },
      'x',
    ])
      await fails(toPem(secretKey, options), 'INVALID_ARGUMENT');
    await fails(toPem(publicKey, quick), 'INVALID_ARGUMENT');
    for (const key of [null, secretKey.toBytes(), { publicKey }])
      await fails(toDer(key), 'INVALID_ARGUMENT');
  });

  it('a passphrase without WebCrypto', async () => {
    vi.stubGlobal('crypto', {});
    onTestFinished(() => vi.unstubAllGlobals());
    await refuses(sealed, /HTTPS/, 'UNAVAILABLE');
  });
});

it("wipes its copy of a secret, and leaves the caller's bytes alone", async () => {
  const [copy, phrase] = [secretKey.toBytes(), Buffer.from(passphrase)];
  const der = await toDer({ toBytes: () => copy }, { ...quick, passphrase: phrase });
  const before = hex(der);
  await importSecretKey(der, { passphrase: phrase });
  expect([copy.some(Boolean), String(phrase), hex(der)]).toEqual([false, passphrase, before]);
  expect(before).not.toBe(hex(sealed));
});

it('opens a key as modular if asked, and writes that it is', async () => {
  const secretKey = await importSecretKey(read('test.key.pem'), { modular: true });
  const reopened = await importPublicKey(await toPem(secretKey.publicKey));
  expect([secretKey.publicKey.modular, reopened.modular]).toEqual([true, true]);
});

it('keeps the ASN.1 library out of the other entries', () => {
  const eager = /^(?:import|export) .*(?:asn1js|\/pem\/(?!passphrase)|\/any-key\.js).*$/m;
  const lazy = /^dist\/(?:pem\/|node\/cli\/any-key\.js)/;
  const others = filesIn(['dist'], /\.js$/).filter((path) => !lazy.test(path));
  expect(others.filter((path) => eager.test(readFileSync(join(ROOT, path), 'utf8')))).toEqual([]);
});
