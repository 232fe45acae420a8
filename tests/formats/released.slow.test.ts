// What users stored with the first release opens today, whole. That release is built from git, and
// writes every format afresh: its library through tests/formats/released, and its command line here.
import { join } from 'node:path';
import { fromText, importPublicKey, importSecretKey, schemes } from 'blindsum';
import { StoredAuction } from 'blindsum/auction';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { Packing } from 'blindsum/encoding';
import { importPheSecretKey, PheNumber } from 'blindsum/paillier/interop';
import * as pem from 'blindsum/pem';
import { verifyMany } from 'blindsum/proofs';
import { importSigningKey, importVerifyingKey } from 'blindsum/signatures';
import { ClTrustee, PaillierTrustee, Trustee } from 'blindsum/threshold';
import { Recipients } from 'blindsum/twisted-elgamal';
import { BallotBox, ElectionTrustee, tallyElection, verifyElection } from 'blindsum/voting';
import Sqlite from 'libsql';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { migrate } from '../../demo/server/migrate.js';
import { boardIn, outcomeIn } from '../demo/migrated.js';
import { commandLine } from '../support/election-cli.js';
import { frozenVariants, samplesIn, storeOf } from '../support/fixtures.js';
import { CLI, outputOf, range, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { parse } from '../support/noble/changes.js';
import { checkKeySample } from './check-key-sample.js';
import { bytesOf, logOf, readersIn } from './readers.js';
import { buildRelease, writeSamples } from './released/build.js';

const WEAK = { insecure: true };
const keyIn = (text, options = {}) => importSecretKey(text, { ...WEAK, ...options });

describeWith(['the first release in git'], 'the first release', () => {
  const scratch = scratchFolder();
  const folder = join(scratch, 'samples');
  const { fixture, jsonFixture, frozenProofs } = samplesIn(folder);
  let release = '';

  beforeAll(async () => {
    release = await buildRelease(scratch);
    await writeSamples(release, folder);
  }, 1_800_000);

  describe('its library', () => {
    it('wrote every kind of object so that it opens', async () => {
      const refused = [];
      for (const [name, [sample, read]] of Object.entries(await readersIn(folder))) {
        try {
          await read(bytesOf(sample));
        } catch (error) {
          refused.push(`${name}: ${error.message}`);
        }
      }
      expect(refused).toEqual([]);
    });

    it('wrote keys of every variant, and ciphertexts up to the ends of their range', async () => {
      const samples = Object.values(jsonFixture('variants.json'));
      expect(samples.length).toBeGreaterThan(Object.keys(frozenVariants()).length);
      for (const sample of samples) await checkKeySample(sample);
    });

    it('wrote keys under a passphrase', async () => {
      const ciphertext = fromText(jsonFixture('ciphertexts.json')[0].working);
      for (const name of ['test.encrypted.pem', 'test.encrypted.der']) {
        const key = await pem.importSecretKey(fixture(name), { passphrase: 'blindsum tëst' });
        expect(await key.decrypt(ciphertext)).toBe(42n);
      }
    });

    it('wrote slots, products and a ciphertext for two recipients', async () => {
      const [slots, bgn, both] = ['slots.json', 'bgn.json', 'recipients.json'].map(jsonFixture);
      const slotted = await keyIn(slots.secretKey);
      expect(await slotted.decryptSlots(fromText(slots.ciphertext))).toEqual([0n, 5n, -7n]);
      const paired = await keyIn(bgn.secretKey);
      expect(await paired.decryptMany(bgn.products.map(fromText))).toEqual([-42n, -42n]);
      const keys = await Promise.all(both.secretKeys.map((text) => keyIn(text)));
      const recipients = await Recipients.of(keys.map(({ publicKey }) => publicKey));
      for (const key of keys) {
        const own = recipients.ciphertextFor(fromText(both.ciphertext), key.publicKey);
        expect(await key.decrypt(own)).toBe(-12_345n);
      }
    });

    it('wrote packed totals, whose layout fills the modulus', async () => {
      for (const { secretKey, total } of jsonFixture('packed.json')) {
        const key = await keyIn(secretKey, { modular: true });
        const packing = new Packing({
          range: key.publicKey.plaintextRange,
          valueBits: 16,
          terms: 100,
        });
        expect(packing.unpack(await key.decrypt(fromText(total)), { length: 2 })).toEqual({
          values: [100n, 6_553_500n],
          count: 100n,
        });
      }
    });

    it("wrote python-paillier's keys and numbers", async () => {
      const { secretKey, numbers } = jsonFixture('phe.json');
      const key = await importPheSecretKey(secretKey, WEAK);
      const [small, largest] = numbers.map((json) => PheNumber.fromJSON(key.publicKey, json));
      expect(await small.decrypt(key)).toBe(-2.5);
      expect(await largest.decrypt(key, { modular: true })).toBe(key.components().n / 3n - 1n);
    });

    it.each([
      ['12.table', {}],
      ['16.sharded.table', {}],
      ['20.kangaroo.table', {}],
      ['ristretto255.table', { group: 'ristretto255' }],
      ['ffdhe2048.table', { group: 'modp', security: 112 }],
    ])('wrote %s', async (name, group) => {
      const table = await DlogTable.fromBytes(fixture(name));
      onTestFinished(() => table.dispose());
      const { publicKey, secretKey } = await generateKeys(group);
      const largest = 2n ** BigInt(table.bits) - 1n;
      const values = range(21, -10).map((tenths) => (largest * BigInt(tenths)) / 10n);
      const ciphertexts = await publicKey.encryptMany(values);
      expect(await secretKey.decryptMany(ciphertexts, { table })).toEqual(values);
    });

    it.each(['proofs.json', 'proofs-without-context.json'])('wrote %s', async (name) => {
      const proofs = await frozenProofs(name);
      expect(proofs).toHaveLength(24);
      for (const one of proofs) await verifyMany([one]);
    });

    it.each(['paillier', 'elgamal'])('wrote signatures of %s, and their keys', async (scheme) => {
      const { signingKey, verifyingKey, message, signature } =
        jsonFixture('signatures.json')[scheme];
      const key = await importVerifyingKey(verifyingKey);
      const fresh = await (await importSigningKey(signingKey)).sign(message);
      for (const one of [fromText(signature), fresh])
        expect(await key.verify(message, one)).toBe(true);
    });

    it.each([
      ['threshold.json', Trustee, {}, {}],
      ['paillier-threshold.json', PaillierTrustee, WEAK, { modular: true }],
      ['cl-threshold.json', ClTrustee, WEAK, {}],
    ])("wrote a trustee's store and a share: %s", async (name, Kind, strength, bounds) => {
      const { setup, store, share, largest, proofs, ...sample } = jsonFixture(name);
      const trustee = await Kind.open(storeOf(store));
      const key = await trustee.storedKey({ ...setup, ...strength });
      const ciphertexts = sample.ciphertexts.map(fromText);
      const evidence = proofs ? { proofs: proofs.map(fromText) } : {};
      const shares = [fromText(share), await trustee.decryptionShare(key, ciphertexts, evidence)];
      const expected = largest ? [42n, BigInt(largest)] : [42n];
      expect(await key.combine(ciphertexts, shares, bounds)).toEqual(expected);
    });

    it("wrote an election's record, its log and a trustee's store", async () => {
      const record = String(fixture('election.jsonl'));
      const { election, ...verified } = await verifyElection(record);
      const results = [{ totals: [1, 5], blank: 0 }];
      expect(verified).toMatchObject({ ballots: 2, audits: 1, results });

      const { log, trustee, endorsements, otherShare } = jsonFixture('election-secrets.json');
      let closed = '';
      for await (const line of (await BallotBox.open(election, logOf(log.map(fromText)))).record())
        closed += line;
      // The lines are in today's layout, and hold what the release's did, up to its close.
      const signedParts = (text) =>
        parse(text).map(({ id, deals, code, bytes }) => ({ id, deals, code, bytes }));
      const close = parse(record).findIndex(({ type }) => type === 'close');
      expect(signedParts(closed)).toEqual(signedParts(record).slice(0, close + 1));
      const first = await ElectionTrustee.open(storeOf(trustee));
      const shares = [
        await first.decrypt(election, endorsements.map(fromText), { gone: [3] }),
        fromText(otherShare),
      ];
      expect(await (await tallyElection(closed)).finish(shares)).toMatchObject({ results });
    });

    it("wrote an auction's log and its key holder's store", async () => {
      const lot = jsonFixture('auction.json');
      const [auction, log] = [
        await StoredAuction.import(lot.auction),
        logOf(lot.log.map(fromText)),
      ];
      const { winners, price } = await auction.readOutcome(log, storeOf(lot.store));
      expect([winners.map(({ name }) => name), price]).toEqual([['b1'], 2001n]);
    });
  });

  it("wrote the demo's database", async () => {
    const path = join(folder, 'demo.sqlite');
    const { kept, auction } = await migrate(path);
    const ids = new Sqlite(kept).prepare('SELECT id FROM elections ORDER BY rowid').pluck().all();
    const [published, open] = await Promise.all(ids.map((id) => boardIn(path, id)));
    await vi.waitFor(async () => expect((await published.state()).stage).toBe('finished'), 60_000);
    expect((await verifyElection(published.record())).results).toEqual([
      { totals: [0, 1], blank: 0 },
    ]);
    expect(await open.state()).toMatchObject({ stage: 'open', count: 1 });
    expect(await outcomeIn(auction)).toEqual({ winners: ['b1'], price: 2001n });
  });

  describe('its command line', () => {
    const { cwd, run, read, write, refuses } = commandLine();
    const runOld = (line, input?) =>
      outputOf(process.execPath, [join(release, 'dist/node/cli/main.js'), ...line.split(' ')], {
        cwd,
        input,
      });

    it.each(schemes.map(({ name }) => name))('wrote a key and boxes of %s', async (name) => {
      await runOld(`keygen --scheme ${name} --out ${name}`);
      await runOld(`encrypt --key ${name}.pub --out ${name}.box`, 'a,b\n6,1\n3,20\n');
      await runOld(`combine --key ${name}.pub ${name}.box --out ${name}.total`);
      const { operation, scheme } = await importPublicKey(read(`${name}.pub`));
      const totals = { add: '9,21', xor: '5,21', multiply: '18,20' }[operation];
      // A DGK key of that release has no room to show that a total has not wrapped around.
      const decrypt = `decrypt --key ${name}.key${scheme === 'dgk' ? ' --modular' : ''}`;
      expect(await run(`${decrypt} ${name}.box`)).toBe('a,b\n6,1\n3,20\n');
      expect(await run(`${decrypt} ${name}.total`)).toBe(`a,b\n${totals}\n`);
      const today = await run(`combine --key ${name}.pub ${name}.box`);
      expect(await run(decrypt, today)).toBe(`a,b\n${totals}\n`);
    });

    it('wrote a box with an amount in the guard band', async () => {
      await runOld('keygen --scheme paillier --security 112 --out large');
      const csv = `n\n${2n ** 2040n}\n`;
      await runOld('encrypt --key large.pub --out large.box', csv);
      await refuses('decrypt --key large.key large.box', /--modular/);
      expect(await run('decrypt --key large.key --modular large.box')).toBe(csv);
    });

    it('wrote half of a table, which today finishes', async () => {
      await runOld('keygen --out small');
      await runOld('encrypt --key small.pub --decimals 2 --out small.box', 'n\n-9876.54\n');
      await runOld('table --bits 20 --part 1/2 --out 1.part');
      await run('table --bits 20 --part 2/2 --out 2.part');
      await run('table --merge 1.part 2.part --out 20.table');
      expect(await run('decrypt --key small.key --table 20.table small.box')).toBe('n\n-9876.54\n');
    });

    it('began an election, which today finishes', async () => {
      const questions = [{ type: 'single', title: 'Gate', options: ['red', 'green'] }];
      write(
        'vote.json',
        JSON.stringify({ title: 'Garden', threshold: 1, minBallots: 2, questions }),
      );
      write('voters.csv', 'name,weight\nnorth,1\nsouth,2\n');
      const encrypt = 'encrypt - --cast -e election.json --credential secrets';
      for (const line of [
        'identity --state trustee --out id',
        'credential --out organiser',
        'credentials voters.csv --secrets secrets --out roll.csv',
        'manifest vote.json --voters roll.csv --organiser organiser.pub --trustees id --out manifest.json',
        'deal --state trustee -m manifest.json --out deal',
        'confirm --state trustee -m manifest.json deal --out confirmation',
        'open -m manifest.json deal confirmation --box ballots --out election.json',
      ])
        await runOld(`election ${line}`);
      await runOld(`election ${encrypt}/1-north.key --out first`, '["red"]');
      await runOld('election cast --box ballots first');

      await run(`election ${encrypt}/2-south.key --out second`, '["green"]');
      for (const line of [
        'cast --box ballots second',
        'close --box ballots --credential organiser.key --out closed.jsonl',
        'endorse --state trustee closed.jsonl --out endorsement',
        'decrypt --state trustee -e election.json endorsement --out share',
      ])
        await run(`election ${line}`);
      expect(await run('election tally closed.jsonl share --out record.jsonl')).toBe(
        'question,option,total\nGate,red,1\nGate,green,2\n',
      );
    });

    it('began an auction, which today settles', async () => {
      await runOld('keygen --out holder');
      for (const line of [
        'create --title Clock --rule second-price --decimals 2 --key holder.pub --out lot',
        'credential --out north',
        'credential --out south',
        'bid 95.00 -a lot --credential north.key --name North --out north.bid',
        'bid 117.50 -a lot --credential south.key --name South --out south.bid',
        'open --auction lot --box bids',
        'submit --box bids north.bid',
      ])
        await runOld(`auction ${line}`);

      for (const name of ['seller', 'ash']) await run(`auction credential --out ${name}`);
      const parties =
        '--organiser seller.pub --trustees ash.pub --threshold 1 --complaint-seconds 0';
      await run(`auction resume bids south.bid --box board ${parties}`);
      const trustee = 'auction trustee board --yes --state ash --invitation ash.key';
      const [, id] = /fingerprint: (\w+)/.exec(
        await outputOf(process.execPath, [CLI, ...`${trustee} --until-open`.split(' ')], {
          cwd,
          env: { ...process.env, BLINDSUM_PASSPHRASE: 'a passphrase for a test' },
        }),
      );
      await run(`auction deal-key -b board --auction-id ${id} -a lot -k holder.key --state held`);
      await run(
        'auction submit --box board - south.bid',
        await run('auction list --box bids --bids'),
      );
      await run('auction close --box board --credential seller.key');
      await run(trustee);
      expect(await run('auction verify board')).toBe('auction,winner,price\nClock,South,95.00\n');
    });
  });
});
