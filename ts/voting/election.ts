// An election whose key has been made: all that a voter needs, and all public.
import { disclosuresOf } from '../board/disclosures.js';
import { type BoardLink, openingAt } from '../board/link.js';
import {
  type KeyJson,
  keyJsonOf,
  type Opening,
  openingFrom,
  readKeyJson,
} from '../board/opening.js';
import type { RecordHead } from '../board/record/read.js';
import { toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions, type Cancellable } from '../runtime/activity.js';
import { asList, checkOptions, copyFields, wrongType } from '../runtime/arguments.js';
import { type CheckedManifest, checkManifest, type Manifest, onlyElections } from './manifest.js';
import type { BallotRules } from './rules.js';
import type { BallotSpec } from './spec.js';

/** What `JSON.stringify` makes of an election. Messages are in base64. */
export interface ElectionJson extends KeyJson {
  /** The manifest, as `createManifest` gave it or without its voters. */
  manifest: Manifest;
}

/** A manifest with its trustees' key: all that a voter needs but a credential. It is public. */
export class Election {
  /**
   * The fingerprint: the hash of the manifest and the key, in hex. Anyone can make an election that
   * looks like this one, so voters and verifiers compare it with what the trustees announce.
   */
  readonly id: string;
  /** The hash of the manifest, in hex, by which a server knows the election. */
  readonly boardId: string;
  /** Its title, questions, voters and trustees. */
  readonly manifest: Manifest;
  /** What a voter must be told, as sentences: above all, who could open their ballot. */
  readonly disclosures: readonly string[];
  readonly #opening: Opening;

  /** Elections come from `create`, `fromJSON` and `fetch`. */
  constructor(opening: Opening) {
    const { id, terms } = opening;
    this.id = toHex(id);
    this.boardId = toHex(terms.id);
    this.manifest = (terms as CheckedManifest).manifest;
    this.disclosures = Object.freeze(disclosuresOf(terms, this.id));
    this.#opening = opening;
  }

  /** Checks the trustees' deals and confirmations, and works out the key. */
  static async create(
    manifest: Manifest,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Election> {
    checkOptions(options, CALL_OPTIONS);
    const messages = {
      joins: [],
      deals: asList(deals, 'deals'),
      confirmations: asList(confirmations, 'confirmations'),
    };
    return Activity.run(options, async (activity) => {
      const checked = await checkManifest(manifest);
      return new Election(await openingFrom(checked, messages, activity));
    });
  }

  /** Reads what `toJSON` or `forVoters` gave, and checks the manifest, the messages and the id. */
  static async fromJSON(json: ElectionJson, options: CallOptions = {}): Promise<Election> {
    checkOptions(options, CALL_OPTIONS);
    if (typeof json !== 'object' || json === null)
      throw wrongType('The election', 'parsed JSON', json);
    return Activity.run(options, async (activity) => {
      const given = { ...json, ...copyFields(json, ['id', 'joins', 'deals', 'confirmations']) };
      // The manifest has the version, and a later one may bring other fields.
      const checked = await checkManifest(json.manifest);
      checkOptions(given, ['id', 'manifest', 'joins', 'deals', 'confirmations']);
      const joins = given.joins ?? (checked.json.version === 1 ? [] : given.joins);
      return new Election(await readKeyJson(checked, { ...given, joins }, activity));
    });
  }

  /** A voter's copy of the election on a board, checked against the board's id. */
  static async fetch(board: BoardLink, options: Cancellable = {}): Promise<Election> {
    checkOptions(options, ['signal']);
    return new Election(await openingAt(board, onlyElections, options));
  }

  /** Plain data, for `fromJSON`. `JSON.stringify` calls it. */
  toJSON(): ElectionJson {
    const { id, ...messages } = keyJsonOf(this.#opening);
    return { id, manifest: this.manifest, ...messages };
  }

  /** Like `toJSON`, but with only the root of the roll: a few kB, however many voters there are. */
  forVoters(): ElectionJson {
    const manifest = { voters: [], ...this.#opening.terms.json } as unknown as Manifest;
    return { ...this.toJSON(), manifest };
  }

  /** @internal */
  static openingOf(election: unknown): Opening {
    if (election instanceof Election) return election.#opening;
    throw wrongType('The election', 'an Election, from Election.fromJSON or create', election);
  }

  /** @internal */
  static specOf(election: unknown): BallotSpec {
    return (Election.openingOf(election).rules as BallotRules).spec;
  }
}

/** The election of a record, whose manifest has the voters of the record's roll. */
export function electionOf({ opening, roll }: RecordHead): Election {
  const checked = opening.terms as CheckedManifest;
  const manifest = Object.freeze({ ...checked.manifest, voters: roll?.members ?? [] });
  const terms: CheckedManifest = { ...checked, roll, manifest };
  return new Election({ ...opening, terms });
}
