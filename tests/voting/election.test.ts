import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { ThresholdKey, Trustee } from 'blindsum/threshold';
import {
  BallotBox,
  Credential,
  checkAudit,
  createManifest,
  Election,
  ElectionTrustee,
  encryptBallot,
  judgeElectionComplaint,
  manifestId,
  memoryLog,
  memoryStore,
  tallyElection,
  verifyElection,
} from 'blindsum/voting';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { closedRecord, finishElection, openElection, sharesOf } from '../support/election.js';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import { H, header, KIND } from '../support/noble/notation.js';

const options = ['a', 'b', 'c'];
const single = { type: 'single', title: 'One', options };
const QUESTIONS = [
  { ...single, blank: true },
  { type: 'approval', title: 'Two', options, min: 2, max: 2, blank: true },
  { type: 'points', title: 'Three', options, min: 5, max: 30, maxPoints: 20 },
];
const inputOf = ({ version: _, kind: _kind, nonce: _nonce, roll: _roll, ...input }) => input;
const GOOD = [
  [0, 1, 0],
  [1, 0, 1],
  [20, 10, 0],
];

it("copies the trustees' messages when it takes them", async () => {
  const { election, manifest, trustees } = await openElection({ questions: [single] });
  const json = election.toJSON();
  const wipedAfter = (call) => {
    const [deals, confirmations] = [json.deals, json.confirmations].map((texts) =>
      texts.map((text) => fromText(text)),
    );
    const result = call(deals, confirmations);
    for (const message of [...deals.splice(0), ...confirmations.splice(0)]) message.fill(0);
    return result;
  };
  const again = await wipedAfter((...messages) => Election.create(manifest, ...messages));
  expect(again.id).toBe(election.id);
  const confirmation = await wipedAfter((deals) => trustees[0].confirm(manifest, deals));
  const confirmations = [
    confirmation,
    ...json.confirmations.slice(1).map((text) => fromText(text)),
  ];
  expect((await wipedAfter((deals) => Election.create(manifest, deals, confirmations))).id).toBe(
    election.id,
  );
  // A confirmation is no complaint, and is refused for that, not for the wiped bytes.
  const judge = (deals, [message]) =>
    judgeElectionComplaint(manifest, deals, message).catch(String);
  const refusal = await judge(
    json.deals.map((text) => fromText(text)),
    confirmations,
  );
  expect(await wipedAfter(judge)).toBe(refusal);
});

describe('totals', () => {
  it('are the weighted sums of any valid answers', async () => {
    const points = fc
      .tuple(fc.nat(20), fc.nat(20), fc.nat(20))
      .filter(([a, b, c]) => a + b + c >= 5 && a + b + c <= 30);
    const answers = fc.tuple(
      fc.constantFrom([0, 0, 0], [1, 0, 0], [0, 0, 1]),
      fc.constantFrom([0, 0, 0], [1, 1, 0], [0, 1, 1]),
      points,
    );
    const ballots = fc.array(fc.tuple(fc.integer({ min: 1, max: 1000 }), answers), {
      minLength: 3,
      maxLength: 8,
    });
    const property = fc.asyncProperty(ballots, async (cast) => {
      const parties = await openElection({
        questions: QUESTIONS,
        voters: cast.length + 1,
        weights: cast.map(([weight]) => weight),
      });
      for (const [voter, [, given]] of cast.entries())
        await parties.box.cast(await parties.ballot(voter, given));
      const sum = (count) =>
        cast.reduce((total, [weight, given]) => total + weight * count(given), 0);
      const expected = range(3).map((q) => ({
        totals: range(3).map((option) => sum((given) => given[q][option])),
        blank: sum((given) => Number(!given[q].some(Boolean))),
      }));
      const { results, record } = await finishElection(parties);
      expect(results).toEqual(expected);
      expect(await verifyElection(record)).toMatchObject({
        results: expected,
        ballots: cast.length,
        trustees: [1, 3],
      });
    });
    await fc.assert(property, { numRuns: 3 });
  });

  it('may pass 32 bits', async () => {
    const parties = await openElection({
      questions: [single],
      voters: 3,
      weights: [2 ** 32, 5, 2 ** 31],
    });
    for (const voter of range(3)) await parties.box.cast(await parties.ballot(voter, [[0, 1, 0]]));
    expect((await finishElection(parties)).results[0].totals).toEqual([0, 3 * 2 ** 31 + 5, 0]);
  });
});

describe('a ballot', async () => {
  const parties = await openElection({ questions: QUESTIONS });
  const { election, voters, box } = parties;

  it.each([
    [0, [1, 1, 0], 'question 1, the options take exactly 1 in all'],
    [0, [1000, 0, 0], 'question 1, option 1 takes from 0 to 1'],
    [0, [1, 1, -1], 'question 1, option 3 takes from 0 to 1'],
    [1, [1, 0, 0], 'question 2, the options take exactly 2 in all'],
    [2, [0, 21, 0], 'question 3, option 2 takes from 0 to 20'],
    [2, [20, 11, 0], 'question 3, the options take from 5 to 30 in all'],
    [2, [0, 0, 0], 'question 3, the options take from 5 to 30 in all'],
    [2, [-5, 20, 0], 'question 3, option 1 takes from 0 to 20'],
  ])('with answer %i as %j is refused by the device and by the box', async (at, answer, rule) => {
    const answers = GOOD.with(at, answer);
    expect((await fails(parties.ballot(0, answers), 'OUT_OF_RANGE')).message).toContain(
      rule.split(', ')[1],
    );
    const cheat = await parties.ballot(0, answers, { unchecked: true });
    expect((await fails(box.cast(cheat), 'INVALID_PROOF')).message).toContain(rule);
    expect(box.size).toBe(0);
  });

  it.each([
    [GOOD[0]],
    [GOOD.slice(1)],
    [GOOD.with(0, [0, 1])],
    [GOOD.with(0, [0, '1', 0])],
    [GOOD.with(0, [0.5, 0.5, 0])],
    [GOOD.with(0, null)],
    [undefined],
  ])('is not made from %j', (answers) => fails(parties.ballot(0, answers), 'INVALID_ARGUMENT'));

  it.each([
    [election, voters[0], GOOD.with(0, 'a'), 'the points of each option, such as [0, 1]'],
    [election.toJSON(), voters[0], GOOD, 'from Election.fromJSON'],
    [election, toText(voters[0].toBytes()), GOOD, 'from Credential.import'],
  ])('names the fix for likely mistake %#', async (given, voter, answers, fix) => {
    const { message } = await fails(encryptBallot(given, voter, answers), 'INVALID_ARGUMENT');
    expect(message).toContain(fix);
  });

  it('is made only by a listed voter', async () => {
    await fails(encryptBallot(election, await Credential.generate(), GOOD), 'UNAUTHORIZED');
    await fails(encryptBallot(election, voters[0].toBytes(), GOOD), 'INVALID_ARGUMENT');
    await fails(encryptBallot(election.toJSON(), voters[0], GOOD), 'INVALID_ARGUMENT');
    await fails(Credential.import(flipped(voters[0].toBytes(), -1)), 'INVALID_KEY');
    await fails(Credential.import(voters[0].publicCredential), 'INVALID_KEY');
    const again = await Credential.import(` ${toText(voters[0].toBytes())}\r\n`);
    expect(again.publicCredential).toEqual(voters[0].publicCredential);
  });

  it('is cast or audited, and never both', async () => {
    const audited = await encryptBallot(election, voters[1], GOOD);
    const audit = await audited.audit();
    expect(await checkAudit(election, audit)).toEqual({
      trackingCode: audited.trackingCode,
      voter: 1,
      answers: GOOD,
    });
    await fails(audited.cast(), 'WRONG_STATE');
    await fails(box.cast(audit), 'INVALID_BALLOT');
    await fails(checkAudit(election, flipped(audit, -100)), 'INVALID_BALLOT');

    const cast = await encryptBallot(election, voters[1], GOOD);
    expect(await cast.cast()).toEqual(await cast.cast());
    await fails(cast.audit(), 'WRONG_STATE');
  });

  it('is not lost to a credential that was disposed of, and forgets its audit with dispose', async () => {
    const credential = await Credential.import(voters[2].toBytes());
    const prepared = await encryptBallot(election, credential, GOOD);
    credential.dispose();
    await fails(prepared.cast(), 'DISPOSED');
    await fails(prepared.audit(), 'DISPOSED');
    const audited = await encryptBallot(election, voters[2], GOOD);
    const audit = audited.audit();
    audited.dispose();
    expect((await checkAudit(election, await audit)).answers).toEqual(GOOD);
    await fails(audited.audit(), 'DISPOSED');
  });

  it('shows a device that encrypted other answers than it admits', async () => {
    const prepared = await encryptBallot(election, voters[1], GOOD);
    prepared.secret().plaintexts[0] = 1n;
    await fails(checkAudit(election, await prepared.audit()), 'INVALID_PROOF');
  });
});

describe('a trustee', async () => {
  const parties = await openElection({ questions: [single], minBallots: 3 });
  const { election, trustees, stores } = parties;
  const ballots = await Promise.all(range(4).map((voter) => parties.ballot(voter, [[1, 0, 0]])));
  const recordOf = async (list) => {
    const box = await BallotBox.open(election, memoryLog());
    await box.castMany(list);
    return closedRecord({ ...parties, box });
  };
  const [all, most] = [await recordOf(ballots), await recordOf(ballots.slice(1))];

  it('endorses one of two lists that come at once, and no other even after a restart', async () => {
    const twin = await ElectionTrustee.open(stores[2]);
    const other = await recordOf(ballots.slice(0, 3));
    const outcomes = await Promise.allSettled([trustees[2].endorse(most), twin.endorse(other)]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await fails((await ElectionTrustee.open(stores[2])).endorse(all), 'WRONG_STATE');
  });

  it('gives its share only once enough have endorsed its list', async () => {
    const { election, trustees, stores, ballot, organiser } = await openElection({
      questions: [single],
      minBallots: 1,
    });
    const closed = async (...voters) => {
      const box = await BallotBox.open(election, memoryLog());
      for (const voter of voters) await box.cast(await ballot(voter, [[1, 0, 0]]));
      return closedRecord({ box, organiser });
    };
    const [one, two] = [await closed(0), await closed(0, 1)];
    const [first, third] = [await trustees[0].endorse(two), await trustees[2].endorse(one)];
    await fails(trustees[0].decrypt(election, [first]), 'WRONG_STATE');
    await fails(trustees[0].decrypt(election, [first, first]), 'INVALID_MESSAGE');
    expect(
      (await fails(trustees[0].decrypt(election, [first, third]), 'INVALID_MESSAGE')).trustee,
    ).toBe(3);
    await fails(trustees[1].decrypt(election, [first, third]), 'WRONG_STATE');

    const endorsements = [await trustees[1].endorse(two), await trustees[0].endorse(two)];
    await fails(trustees[2].decrypt(election, endorsements), 'INVALID_MESSAGE');
    const restarted = await ElectionTrustee.open(stores[0]);
    expect((await fails(restarted.decrypt(election, endorsements), 'WRONG_STATE')).hint).toContain(
      'state that with gone',
    );
    const shares = await Promise.all(
      [restarted, trustees[1]].map((each) => each.decrypt(election, endorsements, { gone: [3] })),
    );
    expect((await (await tallyElection(two)).finish(shares)).results[0].totals).toEqual([2, 0, 0]);
    await fails((await tallyElection(two)).finish(shares.slice(1)), 'WRONG_STATE');
    expect(
      (await fails((await tallyElection(one)).finish(shares), 'INVALID_MESSAGE')).trustee,
    ).toBe(1);
  });

  it('needs a majority even where fewer can decrypt', async () => {
    const parties = await openElection({ questions: [single], minBallots: 1, threshold: 1 });
    await parties.box.cast(await parties.ballot(0, [[0, 0, 1]]));
    const closed = await closedRecord(parties);
    await fails(sharesOf(parties.election, parties.trustees.slice(2), closed), 'WRONG_STATE');
    const [share] = await sharesOf(parties.election, parties.trustees.slice(1), closed);
    expect((await (await tallyElection(closed)).finish([share])).results[0].totals).toEqual([
      0, 0, 1,
    ]);
  });

  it('endorses nothing unless its store has kept the list', async () => {
    const forgetful = await ElectionTrustee.open({ get: stores[0].get, add() {} });
    await fails(forgetful.endorse(all), 'UNAVAILABLE');
  });

  it("refuses an open election, another's election, and bare ciphertexts", async () => {
    await fails(trustees[0].endorse(all.replace(/.*\n$/, '')), 'INVALID_RECORD');
    await fails((await ElectionTrustee.open(memoryStore())).endorse(all), 'KEY_MISMATCH');
    const { manifest, deals, confirmations } = election.toJSON();
    const setup = {
      threshold: 2,
      trustees: manifest.trustees,
      context: Buffer.from(await manifestId(manifest), 'hex'),
    };
    const key = await ThresholdKey.create(setup, deals.map(fromText), confirmations.map(fromText));
    await fails(trustees[0].decrypt(key, [key.publicKey.encrypt(1)]), 'INVALID_ARGUMENT');
    await fails(
      (await Trustee.open(stores[0])).decryptionShare(key, [key.publicKey.encrypt(1)]),
      'KEY_MISMATCH',
    );
  });

  it('uses each identity for one election, and destroys that key alone', async () => {
    const own = await openElection({ questions: [single], minBallots: 1, threshold: 1 });
    const [trustee] = own.trustees;
    const input = inputOf(own.manifest);
    const refusal = await fails(trustee.deal(await createManifest(input)), 'KEY_MISMATCH');
    expect(refusal.message).toContain('serves another');
    const next = await createManifest({
      ...input,
      trustees: [trustee.identity],
      trusteeNames: undefined,
    });
    const deals = [await trustee.deal(next)];
    await trustee.retire(own.manifest);
    await own.box.cast(await own.ballot(0, [[1, 0, 0]]));
    await fails(trustee.endorse(await closedRecord(own)), 'WRONG_STATE');
    expect(
      (await Election.create(next, deals, [await trustee.confirm(next, deals)])).manifest,
    ).toBe(next);
  });

  it('makes a key for one election only', async () => {
    const input = inputOf(election.manifest);
    const { deals, confirmations } = election.toJSON();
    await fails(
      Election.create(
        await createManifest(input),
        deals.map(fromText),
        confirmations.map(fromText),
      ),
      'INVALID_MESSAGE',
    );
  });
});

describe('a manifest', async () => {
  const { election, voters } = await openElection({ questions: [single] });
  const input = inputOf(election.manifest);
  const nowhere = Buffer.alloc(33, 255).fill(2, 0, 1);
  const offCurve = Buffer.concat([header(KIND.credential, H('key-set', [nowhere])), nowhere]);
  const asking = (change) => ({
    questions: [{ type: 'points', title: 'T', options, maxPoints: 3, ...change }],
  });

  it.each([
    [{ title: ' ' }, 'title'],
    [{ title: 'x'.repeat(2001) }, 'title'],
    [{ questions: [] }, 'questions'],
    [asking({ options: ['a', 'a'] }), 'questions[0].options[1]'],
    [asking({ options: ['\udc00'] }), 'questions[0].options[0]'],
    [asking({ options: range(1001).map(String) }), 'questions[0].options'],
    [asking({ min: 10 }), 'questions[0].min'],
    [asking({ min: -1 }), 'questions[0].min'],
    [asking({ max: 1.5 }), 'questions[0].max'],
    [asking({ maxPoints: undefined }), 'questions[0].maxPoints'],
    [asking({ type: 'approval' }), 'maxPoints'],
    [asking({ type: 'single', maxPoints: 1, max: 2 }), 'single choice'],
    [asking({ blank: 'yes' }), 'questions[0].blank'],
    [asking({ maximum: 2 }), '"maximum"'],
    [{ voters: [] }, 'voters'],
    [
      { voters: [...input.voters, voters[1].publicCredential] },
      'voters[5]: The credential is that of voters[1]',
    ],
    [{ voters: [voters[0].toBytes()] }, 'secret credential'],
    [{ voters: [flipped(voters[0].publicCredential, -1)] }, 'voters[0]'],
    [{ voters: [{ ...input.voters[0], weight: 0 }] }, 'voters[0]: weight'],
    [{ ...asking({ maxPoints: 1000 }), voters: [{ ...input.voters[0], weight: 2 ** 40 }] }, '2^48'],
    [{ organiser: input.trustees[0] }, 'organiser'],
    [{ organiser: offCurve }, 'organiser: The credential is not a valid one'],
    [{ voters: [...input.voters, offCurve] }, 'voters[5]: The credential is not a valid one'],
    [{ threshold: 4 }, 'threshold'],
    [{ minBallots: 6 }, 'minBallots'],
    [{ voters: input.voters.with(0, { ...input.voters[0], weight: 2 }) }, 'weightsMayShowVotes'],
    [{ voters: input.voters.map((voter) => ({ ...voter, budget: 2 })) }, 'has a budget'],
    [asking({ type: 'budget' }), 'has a budget'],
    [{ voters: [{ ...input.voters[0], name: 'a\u202eb' }] }, 'control character'],
    [{ trusteeNames: ['Chair', 'CHAIR', 'Clerk'] }, 'trusteeNames[1]'],
    [{ trusteeNames: ['Chair'] }, '1 names for 3'],
    [{ closesAt: '2030-05-01T18:00' }, 'with its zone'],
    [{ closesAt: '2030-02-30T18:00Z' }, 'closesAt'],
    [{ closesAt: new Date(Number.NaN) }, 'closesAt'],
    [{ complaintSeconds: -1 }, 'complaintSeconds'],
    [{ description: 'x'.repeat(10_001) }, 'description'],
  ])('is refused with fault %#', async (change, place) => {
    await expect(createManifest({ ...input, ...change })).rejects.toMatchObject({
      name: 'BlindsumError',
      message: expect.stringContaining(place),
    });
  });

  it.each([
    [{ title: ' ' }, ['title']],
    [asking({ options: ['a', 'a'] }), ['questions', 0, 'options', 1]],
    [asking({ maximum: 2 }), ['questions', 0, 'maximum']],
    [{ voters: [input.voters[0], { ...input.voters[1], weight: 0 }] }, ['voters', 1, 'weight']],
    [{ voters: [...input.voters, voters[1].publicCredential] }, ['voters', 5]],
    [{ voters: [...input.voters, offCurve] }, ['voters', 5]],
    [{ organiser: input.trustees[0] }, ['organiser']],
    [{ trustees: input.trustees.with(1, voters[0].toBytes()) }, ['trustees', 1]],
    [{ minBallots: 6 }, ['minBallots']],
  ])('gives the path of fault %#', async (change, path) => {
    await expect(createManifest({ ...input, ...change })).rejects.toMatchObject({ path });
  });

  it('goes through JSON with its election, and cannot be changed', async () => {
    const json = JSON.parse(JSON.stringify(election));
    expect((await Election.fromJSON(json)).id).toBe(election.id);
    await fails(
      Election.fromJSON({ ...json, manifest: { ...json.manifest, title: 'Other' } }),
      'INVALID_MESSAGE',
    );
    await fails(
      Election.fromJSON({ ...json, manifest: { ...json.manifest, version: 3 } }),
      'UNSUPPORTED_VERSION',
    );
    const slim = await Election.fromJSON(JSON.parse(JSON.stringify(election.forVoters())));
    expect([slim.id, slim.manifest.voters]).toEqual([election.id, []]);
    await fails(BallotBox.open(slim, memoryLog()), 'INVALID_ARGUMENT');
    const fewer = { ...json.manifest, voters: json.manifest.voters.slice(1) };
    await fails(Election.fromJSON({ ...json, manifest: fewer }), 'INVALID_ARGUMENT');
    await fails(Election.fromJSON({ ...json, id: '00' }), 'INVALID_ARGUMENT');
    await fails(Election.fromJSON(JSON.stringify(json)), 'INVALID_ARGUMENT');
    expect(() => election.manifest.questions[0].options.push('d')).toThrow(TypeError);
  });
});

describe('the frozen election', () => {
  const read = (name) => readFileSync(join(ROOT, 'tests/fixtures/v1', name), 'utf8');
  const record = read('election.jsonl');
  const lines = record.split(/(?<=\n)/);
  const { id } = JSON.parse(lines[1]);

  it('reopens its log, credentials and trustee', async () => {
    const { voter, organiser, trustee, endorsements, log } = JSON.parse(
      read('election-secrets.json'),
    );
    const { election } = await verifyElection(record);
    const box = await BallotBox.open(election, { read: () => log.map(fromText), append() {} });
    const closed = await closedRecord({ box, organiser: await Credential.import(organiser) });
    expect(closed).toContain(JSON.parse(lines.at(-4)).bytes);
    expect(toText((await Credential.import(voter)).publicCredential)).toBe(
      election.manifest.voters[4].credential,
    );

    const store = memoryStore();
    for (const [name, text] of Object.entries(trustee)) store.add(name, fromText(text));
    const shares = [
      await (await ElectionTrustee.open(store)).decrypt(election, endorsements.map(fromText), {
        gone: [2],
      }),
      fromText(JSON.parse(lines.at(-2)).bytes),
    ];
    // The closed record may be today's, or one that was stored.
    for (const start of [closed, lines.slice(0, -3).join('')]) {
      const { ending } = await (await tallyElection(start)).finish(shares);
      const { results } = await verifyElection(start + ending, { electionId: id });
      expect(results).toEqual(JSON.parse(lines.at(-1)).questions);
    }
  });

  const bytes = Buffer.from(record);
  it.each([
    ['lines', lines],
    [
      'single bytes at first',
      [...range(400).map((at) => bytes.subarray(at, at + 1)), bytes.subarray(400)],
    ],
    ['a stream', new Blob([record]).stream()],
    [
      'a stream that cannot be iterated',
      { getReader: () => new Blob([record]).stream().getReader() },
    ],
    [
      'CRLF, a byte order mark and empty lines',
      Buffer.from(`\ufeff${record.replaceAll('\n', '\r\n\r\n')}`),
    ],
    ['UTF-16', Buffer.from(`\ufeff${record}`, 'utf16le')],
    ['spaces and escapes', record.replaceAll('":', '": ').replace('é', '\\u00e9')],
    ['no last line feed', record.trimEnd()],
  ])('is read from %s', async (_, source) => {
    const verified = await verifyElection(source, { electionId: id.toUpperCase() });
    expect(verified).toMatchObject({ ballots: 3, audits: 1 });
    const codes = [JSON.parse(lines[2]).code, JSON.parse(lines[3]).code, id];
    expect(codes.map(verified.find)).toEqual(['counted', 'audited', undefined]);
  });

  it.each([
    ['nothing', '', 1],
    ['rubbish', 'null\n', 1],
    ['reformatted JSON', JSON.stringify(JSON.parse(lines[0]), null, 2), 1],
    ['a cut line', lines.slice(0, 3).join('').slice(0, -9), 3],
    ['deep nesting', `${lines[0]}${'['.repeat(1e6)}`, 2],
    [
      'a line without end',
      (function* () {
        yield* lines.slice(0, 2);
        for (;;) yield 'x'.repeat(1e5);
      })(),
      3,
    ],
    [
      'a record with a field twice',
      record.replace('"totals":', '"totals":[9,9],"totals":'),
      lines.length,
    ],
    [
      'one with a number that only rounds right',
      record.replace('292]', '292.00000000000000001]'),
      lines.length,
    ],
    ['more after the result', record + lines.at(-1), lines.length + 1],
  ])('is not %s', async (_, source, line) => {
    expect((await fails(verifyElection(source), 'INVALID_RECORD')).line).toBe(line);
  });

  it('names the fix for a path, and for a stream that was read before', async () => {
    const refusal = async (source) =>
      (await fails(verifyElection(source), 'INVALID_RECORD')).message;
    expect(await refusal('record.jsonl')).toMatch(/contents, not its path/);
    expect(await refusal(['a,b\n'])).toMatch(/one object on each line/);
    const stream = lines.values();
    await verifyElection(stream);
    expect(await refusal(stream)).toMatch(/empty.*read before/);
  });

  it('is refused under another id, and can be aborted while its source stalls', async () => {
    await fails(verifyElection(record, { electionId: '0'.repeat(64) }), 'INVALID_RECORD');
    await fails(verifyElection('\n'.repeat(1e8), { signal: AbortSignal.timeout(20) }), 'ABORTED');
    await fails(verifyElection({}), 'INVALID_ARGUMENT');
    await fails(
      verifyElection(new ReadableStream(), { signal: AbortSignal.timeout(20) }),
      'ABORTED',
    );
  });
});
