// The organiser's secrets, and the making of an election. Only its public part goes to the server.
import { toText } from 'blindsum';
import { Credential, createManifest, Election, ElectionTrustee } from 'blindsum/voting';
import type { Plan } from './draft.js';
import { type KeptVoter, randomAnswer } from './samples.js';
import { Remote } from './server.js';
import { keep, randomToken, recall, recallAll, trusteeStore } from './vault.js';

export interface Office {
  id: string;
  title: string;
  /** When the election was made, in milliseconds since 1970. */
  made: number;
  /** Tells the server that a request is the organiser's. It signs nothing. */
  token: string;
  credential: string;
  /** The folder of each trustee's store. */
  trustees: string[];
  /** The voters, in the manifest's order. */
  voters: KeptVoter[];
}

const TRUSTEES = 3;
const THRESHOLD = 2;

export const officeOf = (id: string): Promise<Office | undefined> => recall(`organiser/${id}`);
export const allOffices = (): Promise<Office[]> => recallAll('organiser/');

async function newCredential(): Promise<{ secret: string; credential: Uint8Array }> {
  using made = await Credential.generate();
  return { secret: toText(made.toBytes()), credential: made.publicCredential };
}

export async function createElection(
  { voters: named, samples, ...plan }: Plan,
  report: (step: string) => void,
): Promise<string> {
  report('Making a credential for each voter…');
  const organiser = await newCredential();
  const voters = await Promise.all(Array.from({ length: named.length + samples }, newCredential));

  report('The trustees are making the key together…');
  const folders = Array.from({ length: TRUSTEES }, randomToken);
  const trustees = await Promise.all(folders.map((one) => ElectionTrustee.open(trusteeStore(one))));
  let election: Election;
  try {
    const manifest = await createManifest({
      ...plan,
      voters: voters.map(({ credential }, at) => ({ credential, weight: named[at]?.weight })),
      organiser: organiser.credential,
      trustees: trustees.map(({ identity }) => identity),
      threshold: THRESHOLD,
    });
    const deals = await Promise.all(trustees.map((trustee) => trustee.deal(manifest)));
    const confirmations = await Promise.all(trustees.map((one) => one.confirm(manifest, deals)));
    election = await Election.create(manifest, deals, confirmations);
  } finally {
    for (const trustee of trustees) trustee.dispose();
  }

  report('Opening the ballot box…');
  const office: Office = {
    id: election.id,
    title: plan.title,
    made: Date.now(),
    token: randomToken(),
    credential: organiser.secret,
    trustees: folders,
    voters: voters.map(({ secret: credential }, at) =>
      named[at]
        ? { credential, name: named[at].name }
        : { credential, answers: election.manifest.questions.map(randomAnswer) },
    ),
  };
  await Remote.create(election, office.token);
  await keep(`organiser/${election.id}`, office);
  return election.id;
}
