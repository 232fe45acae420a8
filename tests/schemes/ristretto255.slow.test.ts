// All that is built on ElGamal, on its second curve.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'blindsum/client';
import { createService } from 'blindsum/node';
import { encryptWithOpening, findInvalid, prove } from 'blindsum/proofs';
import { Credential, createManifest } from 'blindsum/voting';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  CLI,
  execute,
  fails,
  flipped,
  hex,
  inFreshNode,
  outputOf,
  range,
  scratchFolder,
} from '../support/helpers.js';
import { load, readFrozen, smallKeys } from '../support/keys.js';
import { RISTRETTO255 } from '../support/oracle.js';
import { comparePrivately, evaluated, everyPair } from '../support/protocols.js';
import { sampleStatements } from '../support/statements.js';
import { makeKey } from '../support/trustees.js';

const { group, encode, nonceOf, times } = RISTRETTO255;
const cwd = scratchFolder();
const command = (line) => [process.execPath, [CLI, ...line.split(' ')]];
const run = (line, input?) => outputOf(...command(line), { cwd, input });
const faultsOf = async (items) => (await findInvalid(items)).map(({ index }) => index);

describe.each(['elgamal', 'twisted-elgamal'])('%s', async (scheme) => {
  const { generateKeys } = await load(scheme);
  const pairs = [await generateKeys({ group }), await generateKeys({ group })];
  const [{ publicKey, secretKey }] = pairs;

  it('proves every type of statement', async () => {
    const items = [];
    for (const { statement, witness } of Object.values(await sampleStatements(group, pairs))) {
      const proof = await prove(statement, witness);
      items.push({ statement, proof }, { statement, proof: flipped(proof, -1) });
    }
    expect(await faultsOf(items)).toEqual(range(7).map((at) => 2 * at + 1));
  });

  it('finds the false one in a batch that takes buckets', async () => {
    const items = [];
    for (const m of range(150)) {
      const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
      const statement = { type: 'range', publicKey, ciphertext, min: 0, max: 255, context: null };
      items.push({ statement, proof: await prove(statement, opening) });
    }
    expect(await faultsOf(items)).toEqual([]);
    expect(await faultsOf(items.with(77, { ...items[77], proof: items[78].proof }))).toEqual([77]);
  });

  it('is served', async () => {
    const service = createService({ key: secretKey, table: { bits: 34 } });
    onTestFinished(() => service.close());
    const client = createClient({ url: await service.listen({ port: 0 }), token: service.token });
    await service.ready;
    const ciphertext = (await client.publicKey()).encrypt(-(2 ** 33));
    expect(await client.decrypt(ciphertext)).toBe(-(2n ** 33n));
    expect(await client.solve(encode(times(41)))).toBe(41n);
  });

  it('goes through the command line', async () => {
    await run(`keygen --out ${scheme} --scheme ${scheme} --group ${group}`);
    await run(`table --out ${scheme}.table --bits 34 --group ${group}`);
    await run(`table --out ${scheme}.other --bits 8`);
    const box = await run(`encrypt --key ${scheme}.pub --compress`, 'a\n9000000000\n-1\n');
    writeFileSync(join(cwd, 'total'), await run(`sum --key ${scheme}.pub`, box));
    const decrypt = `decrypt --key ${scheme}.key total --table ${scheme}`;
    expect(await run(`${decrypt}.table`)).toBe('a\n8999999999\n');
    const { status, stderr } = await execute(...command(`${decrypt}.other`), { cwd });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/secp256k1.*ristretto255/)]);
  });
});

it('shares a key among trustees, who cannot hold an election', async () => {
  const { key, trustees, setup } = await makeKey(3, 5, { group });
  const list = range(3, -1).map((m) => key.publicKey.encrypt(m));
  const shares = await Promise.all(trustees.slice(2).map((one) => one.decryptionShare(key, list)));
  expect(await key.combine(list, shares)).toEqual([-1n, 0n, 1n]);
  const { publicCredential } = await Credential.generate();
  const election = {
    title: 'A test',
    questions: [{ title: 'Yes?', type: 'single', options: ['Yes', 'No'] }],
    voters: [{ credential: publicCredential }],
    organiser: publicCredential,
    trustees: setup.trustees,
    threshold: 3,
  };
  expect((await fails(createManifest(election), 'INVALID_KEY')).message).toMatch(
    /trustees must be of the group secp256k1/,
  );
});

it('compares, with the bits under a key of the group', async () => {
  const { publicKey, secretKey } = await smallKeys('elgamal', { group });
  const [xs, ys] = everyPair(2);
  const wanted = xs.map((x, at) => x < ys[at]);
  for (const protocol of [1, 3]) {
    const options = { bits: 2, relation: '<', protocol };
    expect((await comparePrivately({ publicKey, secretKey }, xs, ys, options))[0]).toEqual(wanted);
  }
  const work = (evaluator, x, y) => evaluator.compare(x, '<', y, { bits: 2 });
  const results = await evaluated(await smallKeys('paillier'), [xs, ys], work, {
    bitKey: secretKey,
  });
  expect(results).toEqual(wanted.map(BigInt));
});

it.each([true, false])('gives the same bytes on one thread with simd: %s', async (simd) => {
  const frozen = readFrozen('elgamal-ristretto255.128');
  const [point, raw, value] = await inFreshNode(`
    import { configure } from 'blindsum';
    import { importSecretKey } from 'blindsum/elgamal';
    globalThis.SharedArrayBuffer = undefined;
    configure({ simd: ${simd} });
    crypto.getRandomValues = (array) => array.fill(0x07070707);
    const secretKey = await importSecretKey('${frozen.secretKey}');
    const { publicKey } = secretKey;
    const list = await publicKey.encryptMany(new Array(40).fill(1e8));
    const c = await publicKey.dot([list[0], publicKey.compress(list[39])], [-3, 2]);
    const bytes = [publicKey.components().point, publicKey.toRaw(c)];
    console.log(JSON.stringify([...bytes.map((b) => [...b]), Number(await secretKey.decrypt(c))]));`);
  const key = RISTRETTO255.decode(Uint8Array.from(point));
  const wanted = RISTRETTO255.rawCiphertext(key, -1e8, 2n * nonceOf(39) - 3n * nonceOf(0));
  expect([hex(raw), value]).toEqual([hex(wanted), -1e8]);
});
