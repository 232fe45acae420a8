// Every role of an election or an auction in one process, on a board in the temporary folder. Each
// makes all the checks that it would make alone.
import { join } from 'node:path';
import { Credential } from '../../../board/credential.js';
import type { BoardLink, BoardState } from '../../../board/link.js';
import { endorsementsNeeded } from '../../../board/release.js';
import type { Terms } from '../../../board/terms.js';
import type { FollowOptions } from '../../../board/trustee/options.js';
import { closeBoard, publish } from '../../../parties/organiser.js';
import { follow } from '../../../parties/trustee.js';
import { withLinkedAbort } from '../../../runtime/abort.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { MAX_TRUSTEES } from '../../../threshold/committee.js';
import { memoryStore } from '../../../threshold/store.js';
import { writeAtomically } from '../../files.js';
import type { OutputOptions } from '../options.js';
import { remark, signal, withProgress } from '../terminal.js';
import { withLocalHost } from './board.js';
import type { Quorum } from './flags.js';
import { mapWithProgress } from './map-concurrently.js';
import { withScratchFolder } from './outputs.js';

/** The public keys of a rehearsal's parties, as the input of terms names them. */
export interface Parties {
  organiser: Uint8Array;
  trustees: Uint8Array[];
  threshold: number;
  senders: Uint8Array[];
}

export interface Rehearsal extends OutputOptions {
  quorum: Quorum;
  /** How many send an entry, and how many of them at once. */
  senders: number;
  width: number;
  termsOf(parties: Parties): Promise<Terms>;
  /** Given the open board, it gives the function that makes each sender's signed entry. */
  entryMaker(
    link: BoardLink,
  ): Promise<(credential: Credential, index: number) => Promise<Uint8Array>>;
}

type Trustee = Pick<FollowOptions, 'store' | 'invitation'>;

/** The trustees share this process's cores, so none gives up on another for being slow. */
const PATIENCE_SECONDS = 7 * 24 * 3600;

/** The others would wait for ever for one that has failed, so its failure ends them all. */
export function followAll(
  link: BoardLink,
  trustees: Trustee[],
  untilOpen: boolean,
): Promise<BoardState> {
  return withLinkedAbort(signal, async (own) => {
    const options = { untilOpen, patience: PATIENCE_SECONDS, signal: own.signal };
    const onStatus: FollowOptions['onStatus'] = ({ step, message, state }) => {
      const fault = step === 'offline' ? message : state?.faults[0]?.reason;
      if (fault) own.abort(new BlindsumError('UNAVAILABLE', fault));
    };
    const followers = trustees.map((trustee) =>
      follow(link, { ...trustee, ...options, onStatus, approve: () => true }).catch((error) =>
        own.abort(error),
      ),
    );
    const [state] = await Promise.all(followers);
    if (own.signal.aborted) throw own.signal.reason;
    return state as BoardState;
  });
}

async function play(
  host: Parameters<typeof publish>[0],
  rehearsal: Rehearsal,
  credentials: Credential[],
): Promise<{ id: string; result: unknown }> {
  const { threshold, count } = rehearsal.quorum;
  const organiser = credentials[0] as Credential;
  const [invitations, senders] = [credentials.slice(1, 1 + count), credentials.slice(1 + count)];
  const terms = await rehearsal.termsOf({
    organiser: organiser.publicCredential,
    trustees: invitations.map(({ publicCredential }) => publicCredential),
    threshold,
    senders: senders.map(({ publicCredential }) => publicCredential),
  });
  const link = await withProgress('Publishing', (watch) => publish(host, terms, watch));
  const trustees = invitations.map((one) => ({ store: memoryStore(), invitation: one.toBytes() }));
  await followAll(link, trustees, true);

  const entryOf = await rehearsal.entryMaker(link);
  await mapWithProgress('Sending', senders, rehearsal.width, async (credential, index) => {
    await link.submit(await entryOf(credential, index));
  });
  await closeBoard(link, organiser, { signal });
  remark('The trustees are checking the list, and decrypting.');
  const endorsers = trustees.slice(0, endorsementsNeeded(threshold, count));
  const { result } = await followAll(link, endorsers, false);
  const { out, force } = rehearsal;
  if (out) await writeAtomically(out, link.record({ signal }), { overwrite: force });
  return { id: link.id, result };
}

/** Gives the board's id and its result, and writes its record to `out`. */
export async function rehearseOnBoard(
  rehearsal: Rehearsal,
): Promise<{ id: string; result: unknown }> {
  const count = asCount(rehearsal.quorum.count, 'The number of trustees', 1, MAX_TRUSTEES);
  const parties = Array.from({ length: 1 + count + rehearsal.senders });
  const credentials = await mapWithProgress('Making credentials', parties, 16, () =>
    Credential.generate(),
  );
  try {
    return await withScratchFolder((folder) =>
      withLocalHost(join(folder, 'board.sqlite'), {}, (host) => play(host, rehearsal, credentials)),
    );
  } finally {
    for (const credential of credentials) credential.dispose();
  }
}
