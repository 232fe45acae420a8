// Plays every role of an election.
import {
  BallotBox,
  Credential,
  createManifest,
  Election,
  ElectionTrustee,
  encryptBallot,
  memoryLog,
  memoryStore,
  tallyElection,
} from 'blindsum/voting';

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

/** An open election with 2 of 3 trustees. `settings` go into the manifest. */
export async function openElection({ voters: count = 5, weights = [], ...settings }) {
  const stores = [memoryStore(), memoryStore(), memoryStore()];
  const trustees = await Promise.all(stores.map((store) => ElectionTrustee.open(store)));
  const voters = await times(count, () => Credential.generate());
  const organiser = await Credential.generate();
  const manifest = await createManifest({
    title: 'A test',
    voters: voters.map((voter, at) => ({
      credential: voter.publicCredential,
      weight: weights[at],
    })),
    organiser: organiser.publicCredential,
    trustees: trustees.map(({ identity }) => identity),
    threshold: 2,
    ...(weights.length > 0 && { weightsMayShowVotes: true }),
    ...settings,
  });
  const deals = await Promise.all(trustees.map((trustee) => trustee.deal(manifest)));
  const confirmations = await Promise.all(trustees.map((one) => one.confirm(manifest, deals)));
  const election = await Election.create(manifest, deals, confirmations);
  const log = memoryLog();
  const box = await BallotBox.open(election, log);
  const ballot = async (voter, answers, options?) =>
    (await encryptBallot(election, voters[voter], answers, options)).cast();
  return { election, manifest, voters, organiser, trustees, stores, log, box, ballot };
}

export async function closedRecord({ box, organiser }) {
  await box.close(organiser);
  let text = '';
  for await (const line of box.record()) text += line;
  return text;
}

/** Has trustees endorse a closed record, and then some of them decrypt. */
export async function sharesOf(election, trustees, closed, quorum = trustees) {
  const endorsements = await Promise.all(trustees.map((one) => one.endorse(closed)));
  return Promise.all(quorum.map((one) => one.decrypt(election, endorsements)));
}

/** Closes the box, has trustees 3 and 1 decrypt, and gives the whole record. */
export async function finishElection(parties) {
  const closed = await closedRecord(parties);
  const { election, trustees } = parties;
  const shares = await sharesOf(election, trustees, closed, [trustees[2], trustees[0]]);
  const { results, ending } = await (await tallyElection(closed)).finish(shares);
  return { results, closed, shares, record: closed + ending };
}
