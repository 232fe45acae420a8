// What an organiser's browser keeps of an election (docs/formats/demo.md), and the making of one.
import { toText } from 'blindsum';
import { publish, type TermsInput } from 'blindsum/board';
import { createManifest, type Manifest, manifestId, type QuestionInput } from 'blindsum/voting';
import { host } from '../shared/board.js';
import { credentialFrom, newCredential } from '../shared/secrets.js';
import { forget, keep, recall } from '../shared/store.js';

/** Someone who gets a link. */
export interface Invitee {
  /** The secret credential, in base64 or base64url. A trustee's is empty once the key is made. */
  credential: string;
  name?: string | undefined;
  email?: string | undefined;
}

export interface KeptVoter extends Invitee {
  /** The credential that is to replace theirs. It is kept before the board hears of it. */
  next?: string | undefined;
  /** The answers of a sample voter, who has no name. */
  answers?: number[][] | undefined;
}

export interface Office {
  /** The id in the election's links. */
  id: string;
  title: string;
  /** When the election was made, in milliseconds since 1970. */
  made: number;
  /** The organiser's secret credential. */
  credential: string;
  /** The voters, in the roll's order. */
  voters: KeptVoter[];
  /** The trustees' invitations. One lets a trustee join, and is no part of the key. */
  invitations?: Invitee[];
  /** Only where this browser plays the trustees: the folder of each one's store. */
  trustees?: string[];
  /** The manifest, until the server has it and all its roll. */
  unpublished?: Manifest | undefined;
  /** Whether the organiser has saved a key file since the last change of a credential. */
  isSaved?: boolean;
}

type Person = Omit<Invitee, 'credential'>;

export interface Plan
  extends Pick<
    TermsInput,
    'title' | 'description' | 'threshold' | 'closesAt' | 'complaintSeconds'
  > {
  questions: QuestionInput[];
  voters: (Person & { weight?: number; budget?: number | undefined })[];
  trustees: { name: string; email?: string | undefined }[];
  showsNames: boolean;
  minBallots: number;
  replace: boolean;
}

const PREFIX = 'organiser/';

export const officeOf = (id: string): Promise<Office | undefined> => recall(PREFIX + id);
export const keepOffice = (office: Office): Promise<void> => keep(PREFIX + office.id, office);
export const forgetOffice = (id: string): Promise<void> => forget(PREFIX + id);

/** Changes what is kept now, so that a second tab cannot bring back an older credential. */
export function changeOffice(id: string, change: (office: Office) => void): Promise<Office> {
  return navigator.locks.request(PREFIX + id, async () => {
    const office = await officeOf(id);
    if (!office)
      throw new Error("The organiser's key is no longer in this browser. Reload the page.");
    change(office);
    await keepOffice(office);
    return office;
  });
}

export async function publicPartOf(secret: string): Promise<string> {
  using credential = await credentialFrom(secret);
  return toText(credential.publicCredential);
}

async function withCredentials<One>(people: One[]) {
  const made = [];
  for (const person of people) made.push({ ...person, ...(await newCredential()) });
  return made;
}

/** Makes an election's credentials and its manifest. Nothing is kept or published yet. */
export async function prepare(plan: Plan): Promise<Office & { unpublished: Manifest }> {
  const { showsNames, ...terms } = plan;
  const organiser = await newCredential();
  const voters = await withCredentials(plan.voters);
  const trustees = await withCredentials(plan.trustees);
  const isUnequal = new Set(voters.map(({ weight, budget }) => `${weight}/${budget}`)).size > 1;
  const manifest = await createManifest({
    ...terms,
    voters: voters.map(({ credential, weight, budget, name }) => ({
      ...{ credential, weight, budget },
      name: showsNames ? name : undefined,
    })),
    organiser: organiser.credential,
    board: await host().credential(),
    trustees: trustees.map(({ credential }) => credential),
    trusteeNames: trustees.map(({ name }) => name),
    weightsMayShowVotes: isUnequal,
  });
  const invitee = ({ name, email, secret }: Person & { secret: string }): Invitee => ({
    name,
    email,
    credential: secret,
  });
  return {
    id: await manifestId(manifest),
    title: manifest.title,
    made: Date.now(),
    credential: organiser.secret,
    voters: voters.map(invitee),
    invitations: trustees.map(invitee),
    unpublished: manifest,
  };
}

/** Publishes a kept election, or goes on where that was cut short. */
export async function publishOffice({ id, unpublished }: Office): Promise<void> {
  if (!unpublished) return;
  await publish(host(), unpublished);
  await changeOffice(id, (office) => {
    office.unpublished = undefined;
  });
}
