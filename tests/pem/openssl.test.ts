// OpenSSL loads no key of an unknown algorithm, so it checks the structure and the encryption apart.
import 'reflect-metadata';
import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as x509 from '@peculiar/x509';
import { generateKeys } from 'blindsum/elgamal';
import { importPublicKey, importSecretKey, toDer, toPem } from 'blindsum/pem';
import { expect, it } from 'vitest';
import { seal } from '../../dist/core/passphrase-cipher.js';
import { writeEncryptedInfo } from '../../dist/pem/encrypted-info.js';
import { execute, fails, hex, outputOf, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';

const cwd = scratchFolder();
const read = (name) => readFileSync(join(cwd, name));
const write = (name, content) => writeFileSync(join(cwd, name), content);
const openssl = (line, input?) => outputOf('openssl', line.split(' '), { cwd, input });
const passphrase = 'sésame';
const OID = `2.25.${0x266336b709c8428b830a7a79dc2d8c42n}.1`;
const { publicKey, secretKey } = await generateKeys();

async function derive(salt, iterations) {
  const options = ['digest:SHA256', `pass:${passphrase}`, `hexsalt:${salt}`, `iter:${iterations}`];
  return (await openssl(`kdf -keylen 32 -kdfopt ${options.join(' -kdfopt ')} PBKDF2`)).replace(
    /\W/g,
    '',
  );
}

describeWith(['OpenSSL 3'], 'OpenSSL', () => {
  it('parses both keys in both forms', async () => {
    for (const [key, last] of [
      [publicKey, 'l=  48 prim: BIT STRING'],
      [secretKey, hex(secretKey.toBytes()).toUpperCase()],
    ]) {
      const parsed = await openssl('asn1parse', await toPem(key));
      expect(parsed).toContain(`:${OID}\n`);
      expect(parsed).toContain(last);
      expect(await openssl('asn1parse -inform DER', await toDer(key))).toBe(parsed);
    }
  });

  it('decrypts our key', async () => {
    const parsed = await openssl('asn1parse', await toPem(secretKey, { passphrase }));
    expect(parsed).toMatch(/PBES2.*PBKDF2.*:0927C0\n.*hmacWithSHA256.*aes-256-cbc/s);
    const [salt, iv, data] = parsed.match(/(?<=DUMP\]:)\w+/g);
    await openssl(
      `enc -d -aes-256-cbc -K ${await derive(salt, 600_000)} -iv ${iv} -out plain`,
      Buffer.from(data, 'hex'),
    );
    expect(hex(read('plain'))).toBe(hex(await toDer(secretKey)));
  });

  it('opens our encryption in one step, around a key that it knows', async () => {
    const pem = await openssl('genpkey -algorithm ed25519');
    const der = Buffer.from(pem.replace(/-.*-/g, ''), 'base64');
    const sealed = writeEncryptedInfo(await seal(der, Buffer.from(passphrase), 40_000));
    expect(await openssl(`pkcs8 -inform DER -passin pass:${passphrase}`, sealed)).toBe(pem);
    const theirs = await openssl(`pkcs8 -topk8 -passout pass:${passphrase}`, pem);
    expect((await fails(importSecretKey(theirs, { passphrase }), 'INVALID_KEY')).message).toMatch(
      /Ed25519/,
    );
  });

  it('encrypts a key that we open', async () => {
    const [salt, iv] = ['5a'.repeat(8), 'c3'.repeat(16)];
    await openssl(
      `enc -aes-256-cbc -K ${await derive(salt, 2048)} -iv ${iv} -out data`,
      await toDer(secretKey),
    );
    const octets = (digits) => `FORMAT:HEX,OCTETSTRING:${digits}`;
    const sequences = {
      info: ['SEQUENCE:scheme', octets(hex(read('data')))],
      scheme: ['OID:PBES2', 'SEQUENCE:steps'],
      steps: ['SEQUENCE:kdf', 'SEQUENCE:cipher'],
      kdf: ['OID:PBKDF2', 'SEQUENCE:settings'],
      settings: [octets(salt), 'INTEGER:2048', 'INTEGER:32', 'SEQUENCE:prf'],
      prf: ['OID:hmacWithSHA256', 'NULL'],
      cipher: ['OID:aes-256-cbc', octets(iv)],
    };
    const sections = Object.entries(sequences).flatMap(([name, fields]) => [
      `[${name}]`,
      ...fields.map((field, i) => `f${i}=${field}`),
    ]);
    write('info.cnf', ['asn1=SEQUENCE:info', ...sections, ''].join('\n'));
    await openssl('asn1parse -genconf info.cnf -out info.der');
    expect((await importSecretKey(read('info.der'), { passphrase })).toBytes()).toEqual(
      secretKey.toBytes(),
    );
  });

  it('reads a certificate that holds our key, and checks its signature', async () => {
    const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
    const keys = await crypto.subtle.generateKey(algorithm, false, ['sign', 'verify']);
    const { X509CertificateGenerator: generator } = x509;
    const ca = await generator.createSelfSigned({
      name: 'CN=CA',
      keys,
      signingAlgorithm: algorithm,
    });
    const issued = await generator.create({
      issuer: 'CN=CA',
      subject: 'CN=Tally',
      publicKey: await toDer(publicKey),
      signingKey: keys.privateKey,
      signingAlgorithm: algorithm,
    });
    const pem = issued.toString('pem');
    expect(await openssl('x509 -noout -text', pem)).toContain(`Public Key Algorithm: ${OID}`);
    expect(new X509Certificate(pem).verify(new X509Certificate(ca.toString('pem')).publicKey)).toBe(
      true,
    );
    write('ca.pem', ca.toString('pem'));
    const verified = await execute('openssl', ['verify', '-CAfile', 'ca.pem'], { cwd, input: pem });
    expect(verified.stderr).toMatch(/decode error|unable to get|key too weak/);
    const inside = new Uint8Array(new x509.X509Certificate(pem).publicKey.rawData);
    expect((await importPublicKey(inside)).toBytes()).toEqual(publicKey.toBytes());
    for (const whole of [pem, new Uint8Array(issued.rawData)])
      expect((await fails(importPublicKey(whole), 'INVALID_KEY')).message).toMatch(
        /is a certificate/,
      );
  });
});
