// A voter's dealings with the box. A ballot is kept here before it is sent, so whatever is lost on
// the way, the page can ask what became of it and send the very same bytes again.
import { toText } from 'blindsum';
import { Credential, encryptBallot, type PreparedBallot } from 'blindsum/voting';
import { Refusal } from '../../election-api.js';
import { BROKEN_LINK } from './links.js';
import type { Remote } from './server.js';
import { forget, keep, keepFirst, randomToken, recallAll } from './vault.js';

interface Kept {
  code: string;
  sequence: number;
  ballot: string;
}

export interface Standing {
  isOpen: boolean;
  /** The code of this browser's ballot that counts. */
  code: string | undefined;
  isUsedElsewhere: boolean;
}

export class Voter {
  readonly remote: Remote;
  readonly credential: Credential;
  /** The voter's place in the manifest. */
  readonly place: number;
  /** Tells the server that a later ballot comes from the browser that used the link. */
  readonly #token: string;
  readonly #folder: string;
  #sequence = 0;

  private constructor(remote: Remote, credential: Credential, place: number, token: string) {
    this.remote = remote;
    this.credential = credential;
    this.place = place;
    this.#token = token;
    this.#folder = `ballot/${remote.election.id}/${place}/`;
  }

  static async open(remote: Remote, secret: string): Promise<Voter> {
    const credential = await Credential.import(secret).catch((cause) => {
      throw new Error(BROKEN_LINK, { cause });
    });
    const { id, manifest } = remote.election;
    const own = toText(credential.publicCredential);
    const place = manifest.voters.findIndex((voter) => voter.credential === own);
    if (place < 0) throw new Error("This link is not on the election's list of voters.");
    return new Voter(
      remote,
      credential,
      place,
      await keepFirst(`holder/${id}/${place}`, randomToken()),
    );
  }

  /** This browser's ballots, the latest first. */
  async #kept(): Promise<Kept[]> {
    return (await recallAll<Kept>(this.#folder)).sort((a, b) => b.sequence - a.sequence);
  }

  /** Ballots are numbered from 1. The default, the time, would be public and trust the clock. */
  async encrypt(answers: number[][]): Promise<PreparedBallot> {
    this.#sequence = ((await this.#kept())[0]?.sequence ?? 0) + 1;
    return encryptBallot(this.remote.election, this.credential, answers, {
      sequence: this.#sequence,
    });
  }

  /** Signs the ballot that `encrypt` made last, and keeps it for `settle` to send. */
  async commit(prepared: PreparedBallot): Promise<void> {
    const code = prepared.trackingCode;
    const kept: Kept = { code, sequence: this.#sequence, ballot: toText(await prepared.cast()) };
    await keep(this.#folder + code, kept);
  }

  async send(route: 'ballots' | 'audits', text: string): Promise<void> {
    await this.remote.post(
      route,
      this.#token,
      route === 'ballots' ? { ballot: text } : { audit: text },
    );
  }

  /** Sends what the box does not have yet. Gives the reason if it refuses that for good. */
  async settle(): Promise<Refusal | undefined> {
    let refusal: Refusal | undefined;
    for (const { code, ballot } of (await this.#kept()).reverse()) {
      if (await this.remote.find(code)) continue;
      try {
        await this.send('ballots', ballot);
      } catch (error) {
        // Only the acknowledgement may be lost, or an earlier copy may have arrived meanwhile.
        if (await this.remote.find(code)) continue;
        if (!(error instanceof Refusal)) throw error;
        await forget(this.#folder + code);
        refusal = error;
      }
    }
    return refusal;
  }

  async standing(): Promise<Standing> {
    const { state, voted } = await this.remote.status();
    const isOpen = state === 'open';
    for (const { code } of await this.#kept())
      if ((await this.remote.find(code)) === 'counted')
        return { isOpen, code, isUsedElsewhere: false };
    return { isOpen, code: undefined, isUsedElsewhere: voted.includes(this.place) };
  }
}
