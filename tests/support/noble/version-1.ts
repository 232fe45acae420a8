// "Version 1" in docs/formats/election.md, in its own lines or in those of version 2.

import type { Verified } from './application.js';
import { checkAudit, type Election, electionDigest } from './ballot.js';
import { type ElectionApplication, readElection, type Vote } from './election.js';
import { canonical, fields, flag, list, text, whole } from './json.js';
import { type Key, MESSAGE, readKey } from './key.js';
import type { Lines } from './lines.js';
import { areDistinct, check, fromBase64, H, header, hex, KIND, type Point } from './notation.js';
import { readSigned } from './proof.js';
import { isRanked } from './questions.js';
import { remember } from './remember.js';
import { readTotals, Shares } from './shares.js';
import { type Member, readMember, readTerms, summaryOf, type Terms } from './terms.js';

const FIELDS = [
  ...(['version', 'nonce', 'title', 'questions', 'voters', 'organiser'] as const),
  ...(['trustees', 'threshold', 'minBallots', 'replace'] as const),
];

interface Manifest {
  readonly terms: Terms;
  readonly application: ElectionApplication;
  readonly members: readonly Member[];
}

/** `isOld` says whether it comes in a `manifest` line, without the fields of version 2. */
function readManifest(value: unknown, isOld: boolean): Manifest {
  const given = Object(value);
  const json = Object.fromEntries(FIELDS.map((name) => [name, given[name]]));
  const { version, nonce, title, voters, organiser, threshold, minBallots, replace } = json;
  whole(version, 1, 1);
  const roll = list(voters, 1).map((voter) => fields(voter, 'credential', 'weight'));
  const members = roll.map(readMember);
  const [summary, trustees] = [summaryOf(members), list(json.trustees, 1).map(text)];
  const defaults = {
    ...{ kind: 'election', description: '', board: null, closesAt: null, complaintSeconds: 0 },
    trusteeNames: trustees.map((_, i) => `Trustee ${i + 1}`),
    roll: summary,
    weightsMayShowVotes: summary.minWeight !== summary.maxWeight,
  };
  const today: Record<string, unknown> = { ...json, ...defaults };
  check(canonical(value) === canonical(isOld ? json : today), 'the manifest has other fields');

  const { voters: _, ...bare } = today;
  const { terms, own } = readTerms({ ...bare, version: 2 });
  const application = readElection(terms, own);
  const hashes = application.questions.map((question) => {
    check(!isRanked(question), 'version 1 has no rankings');
    const { type, title, min, max, maxPoints, blank, options } = question;
    return H('question', [type, title, min, max, maxPoints, blank, ...options]);
  });
  const pairs = roll.flatMap(({ credential, weight }) => [text(credential), Number(weight)]);
  const id = H('manifest', [
    ...[nonce, title, organiser, threshold, minBallots, replace],
    ...[H('trustees', trustees), H('questions', hashes), H('voters', pairs)],
  ]);
  return { terms: { ...terms, id }, application, members };
}

/** The next ballot or audit, if there is one. */
function takeEntry(lines: Lines, isOld: boolean) {
  if (!isOld) return lines.takeIf('ballot', 'code', 'counts', 'bytes');
  const ballot = lines.takeIf('ballot', 'code', 'bytes');
  const line = ballot ?? lines.takeIf('audit', 'code', 'bytes');
  return line && { ...line, counts: line === ballot };
}

function readList(lines: Lines, isOld: boolean, { application, members }: Manifest, key: Key) {
  const election: Election = { ...key, questions: application.questions };
  const memberOf = (sender: Point): Member => {
    const member = members.find(({ point }) => point.equals(sender));
    check(member, 'the voter is not listed');
    return member;
  };
  const read = (bytes: Buffer, counts: boolean): { code: Buffer; member: Member; vote?: Vote } => {
    const entry = counts ? application.readEntry(key, bytes) : undefined;
    const { sender, code } = entry ?? checkAudit(election, bytes);
    const member = memberOf(sender);
    return { code, member, ...(entry && { vote: entry.open(member) }) };
  };
  const votes: Vote[] = [];
  /** The codes, and the voters who have a ballot. */
  const taken: string[] = [];
  let hash = key.id;
  for (let line = takeEntry(lines, isOld); line; line = takeEntry(lines, isOld)) {
    const [bytes, counts] = [fromBase64(line.bytes), flag(line.counts)];
    const { code, member, vote } = remember(['old', key.id, bytes, counts], () =>
      read(bytes, counts),
    );
    check(line.code === hex(code), 'wrong tracking code');
    taken.push(hex(code), ...(vote ? [member.point.toHex(true)] : []));
    check(areDistinct(taken), 'another line has this code, or this voter');
    if (vote) votes.push(vote);
    hash = H(vote ? 'list/ballot' : 'list/audit', [hash, code]);
  }
  return { votes, hash };
}

export function verifyVersion1(
  lines: Lines,
  first: { id: unknown; value: unknown },
  isOld: boolean,
): Verified {
  const manifest = readManifest(first.value, isOld);
  const { terms, application } = manifest;
  check(first.id === hex(terms.id), 'wrong board id');
  const second = isOld
    ? { ...lines.take('key', 'id', 'deals', 'confirmations'), joins: [] }
    : lines.take('key', 'id', 'joins', 'deals', 'confirmations');
  const key = readKey(terms, second);
  check(second.id === hex(key.id), 'wrong key id');
  const { votes, hash } = readList(lines, isOld, manifest, key);

  const countField = isOld ? 'ballots' : 'count';
  const close = lines.take('close', countField, 'bytes');
  const digestOf = (signed: Buffer): Buffer => electionDigest(key, signed);
  const reader = readSigned(fromBase64(close.bytes), terms.organiser, digestOf);
  reader.expect(header(KIND.close, key.id), 'header');
  const count = reader.take(4).readUInt32BE();
  check(count === votes.length && close[countField] === count, 'wrong number of ballots');
  reader.expect(hash, 'list hash');
  reader.end();
  check(count >= application.minimum, 'too few ballots');

  const shares = new Shares(key, hash, application.totals(votes));
  for (const line of lines.takeAll('share', 'trustee', 'bytes')) {
    const bytes = fromBase64(line.bytes);
    if (bytes[14] === MESSAGE.share) shares.addShare(line.trustee, bytes);
    else shares.addRelease(line.trustee, bytes);
  }
  const last = isOld ? undefined : lines.take('result', 'totals', 'result');
  const stated = last ? last.result : lines.take('result', 'questions').questions;
  const totals = list(stated, 1).flatMap((one, i) => {
    const json = fields(one, 'totals', 'blank');
    return [...list(json.totals, 1), ...(application.questions[i]?.blank ? [json.blank] : [])];
  });
  const numbers = readTotals(last ? last.totals : totals, shares.unmask());
  const result = application.finish(votes, undefined)(numbers);
  check(canonical(stated) === canonical(result), 'wrong result');
  lines.end();
  return { id: hex(terms.id), keyId: hex(key.id), counted: count, voided: 0, result };
}
