// A trustee's part in runs: it offers, plays when it is chosen, and offers again if a run fails.
import { toText } from '../../core/text.js';
import { Activity } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { TrusteeError } from '../../threshold/errors.js';
import { openRun } from '../../threshold/joint/open-run.js';
import { exchangeOver } from '../../threshold/joint/parts.js';
import type { BoardLink, BoardState, TrusteeState } from '../link.js';
import { decodeMessages } from '../opening.js';
import type { CheckedList } from '../record/read.js';
import { offerBody, runFrom } from '../turns.js';
import type { TrusteeKey } from './key.js';

/** A trustee who has spoilt so many runs, by silence or by leaving, is left out, while the others make a quorum. */
const MAX_STRIKES = 2;

/** Ends a run that cannot go on, through no fault that anyone could prove. */
class Interruption extends Error {
  readonly blamed: readonly number[];

  constructor(blamed: readonly number[]) {
    super('The run was interrupted.');
    this.blamed = blamed;
  }
}

type RunState = NonNullable<BoardState['run']>;

interface Seat {
  link: BoardLink;
  key: TrusteeKey;
  number: number;
  list: CheckedList;
  patienceMs: number;
  signal: AbortSignal | undefined;
  onCheat(error: TrusteeError): void;
}

export class Runner {
  readonly #seat: Seat;
  readonly #cheats = new Set<number>();
  readonly #strikes = new Map<number, number>();
  /** Every offer that it has made, in base64. */
  readonly #made: string[] = [];
  /** The latest, until it has been played. */
  #offer: { text: string; at: number } | undefined;
  /** The run that it has played to its end. */
  #ended: RunState | undefined;

  constructor(seat: Seat) {
    this.#seat = seat;
  }

  async step(state: BoardState): Promise<void> {
    const { run, trustees } = state;
    const own = trustees[this.#seat.number - 1] as TrusteeState;
    const offer = this.#offer;
    if (run && run.id === this.#ended?.id) return;
    if ((offer || this.#ended) && !this.#made.includes(own.offer as string)) {
      const problem = 'This trustee has gone on in another window or on another machine.';
      throw new BlindsumError('WRONG_STATE', problem, 'Use only one.');
    }
    if (this.#ended) this.#strike(this.#leavers(this.#ended, state));
    if (offer && run?.offers.includes(offer.text)) return this.#play(state, run);
    if (offer && own.isOffering) {
      if (this.#silent.length === 0 || Date.now() < offer.at + this.#seat.patienceMs) return;
      this.#strikes.clear(); // there is no quorum without them
    }
    await this.#makeOffer();
  }

  get #silent(): number[] {
    return [...this.#strikes].flatMap(([trustee, count]) =>
      count >= MAX_STRIKES ? [trustee] : [],
    );
  }

  /** The others in a run who have since made a new offer, and so have ended it. */
  #leavers({ acting, offers }: RunState, { trustees }: BoardState): number[] {
    return acting.filter(
      (one, at) => one !== this.#seat.number && trustees[one - 1]?.offer !== offers[at],
    );
  }

  #strike(trustees: readonly number[]): void {
    for (const one of trustees) this.#strikes.set(one, 1 + (this.#strikes.get(one) ?? 0));
  }

  async #makeOffer(): Promise<void> {
    const { link, key, list, signal } = this.#seat;
    const fields = { listHash: list.hash, cheats: [...this.#cheats], silent: this.#silent };
    const body = offerBody(list.opening.ceremony.committee, fields);
    const offer = await key.sign(list.opening, 'offer', body);
    this.#offer = this.#ended = undefined;
    this.#made.push(toText(offer));
    await link.post(offer, { signal });
    this.#offer = { text: toText(offer), at: Date.now() };
  }

  async #play(state: BoardState, run: RunState): Promise<void> {
    // Whatever happens now, this offer is never played again.
    this.#offer = undefined;
    try {
      await Activity.run({ signal: this.#seat.signal }, (activity) =>
        this.#playIn(state, activity),
      );
      this.#ended = run;
      return;
    } catch (error) {
      if (error instanceof TrusteeError && error.cheated) {
        this.#cheats.add(error.trustee);
        this.#seat.onCheat(error);
      } else if (error instanceof Interruption) {
        this.#strike(error.blamed);
      } else if (error instanceof TrusteeError && error.code === 'WRONG_STATE') {
        this.#strike([error.trustee]); // it claims to have seen other turns
      } else if (error instanceof BlindsumError && error.code === 'WRONG_STATE') {
        // The board refused a turn, since the run is over.
        const { link, signal } = this.#seat;
        this.#strike(this.#leavers(run, await link.state({ signal })));
      } else throw error;
    }
    await this.#makeOffer();
  }

  async #playIn(start: BoardState, activity: Activity): Promise<void> {
    const { link, key, list, number, signal } = this.#seat;
    const { opening } = list;
    const { ceremony } = opening;
    const offers = decodeMessages(start.run?.offers ?? [], 'offers');
    const { id, acting } = await runFrom(ceremony.committee, list.hash, offers, activity);
    const latest = { state: start };
    const parts = {
      get: (trustee: number, part: number) => this.#awaitPart(start, latest, trustee, part),
      put: async (body: Uint8Array) => link.post(await key.sign(opening, 'turn', body), { signal }),
    };
    const exchange = exchangeOver(ceremony.committee, id, parts, activity);
    await key.withShare(opening, activity, async (share) => {
      const shares = new Map([[number, share]]);
      await list.count.joint?.(openRun({ ceremony, acting, id, shares, exchange, activity }));
    });
    await link.post(await key.sign(opening, 'end of run', id), { signal });
  }

  async #awaitPart(
    { run }: BoardState,
    latest: { state: BoardState },
    trustee: number,
    part: number,
  ): Promise<Uint8Array> {
    const { link, patienceMs, signal } = this.#seat;
    const { id } = run as RunState;
    for (const since = Date.now(); ; ) {
      const bytes = await link.turn(id, trustee, part, { signal });
      if (bytes) return bytes;
      const { state } = latest;
      const waited = Date.now() - since;
      if (state.run?.id !== id && waited < patienceMs / 2)
        throw new Interruption(this.#leavers(run as RunState, state));
      if (state.run?.id !== id || waited >= patienceMs) throw new Interruption([trustee]);
      const seconds = (patienceMs - waited) / 1000;
      latest.state = await link.state({ after: state.length, seconds, signal });
    }
  }
}
