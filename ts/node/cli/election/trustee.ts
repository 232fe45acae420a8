// A trustee's steps, where its messages travel as files. Its state is in a folder, so each can be repeated.
import { BlindsumError } from '../../../runtime/errors.js';
import { senderOf } from '../../../threshold/committee.js';
import {
  ElectionTrustee,
  judgeElectionComplaint,
  manifestId,
  TrusteeError,
  type TrusteeStore,
} from '../../../voting/index.js';
import { folderStore } from '../../folder-store.js';
import type { OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { checkId } from '../roles/files.js';
import { onlyOne, readObjects, writeObject } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { readReceipts } from '../roles/receipts.js';
import { checkRecordFile } from '../roles/records.js';
import { goneAmong } from '../roles/terms.js';
import { existingStore, saveBackup } from '../roles/trustee-folder.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { readManifest } from './inputs.js';
import { type ElectionOptions, readElection } from './named-election.js';

interface Options extends OutputOptions {
  state: string;
}

async function step(
  options: Options,
  work: (trustee: ElectionTrustee) => Promise<Uint8Array>,
  store?: TrusteeStore,
): Promise<void> {
  await checkOutput(options);
  const trustee = await ElectionTrustee.open(store ?? (await existingStore(options.state)));
  await writeObject(await work(trustee).finally(() => trustee.dispose()), options);
}

export function identity(options: Options): Promise<void> {
  return step(options, async (trustee) => trustee.identity, folderStore(options.state));
}

function withIdentityHint(error: unknown): never {
  if (!(error instanceof BlindsumError && error.problem.includes('each key serves one')))
    throw error;
  const hint =
    'Run "blindsum election identity" again, and have the organiser make a new manifest.';
  throw error.with({ hint });
}

export async function deal(
  options: Options & { manifest: string; manifestId?: string; backup?: string },
): Promise<void> {
  const { state, backup } = options;
  const manifest = await readManifest(options.manifest);
  const id = await manifestId(manifest);
  checkId('manifest', id, options.manifestId);
  await step(options, async (trustee) => {
    const message = await trustee.deal(manifest, { signal }).catch(withIdentityHint);
    if (backup !== undefined) await saveBackup(folderStore(state), id, backup);
    return message;
  });
  console.error(`Dealt for the manifest with id ${id}`);
}

export async function confirm(
  paths: string[],
  options: Options & { manifest: string; complaint: string },
): Promise<void> {
  const manifest = await readManifest(options.manifest);
  const [deals] = await readObjects(paths, 'deal');
  try {
    await step(options, (trustee) => trustee.confirm(manifest, deals, { signal }));
  } catch (error) {
    if (!(error instanceof TrusteeError && error.complaint)) throw error;
    const outcome = await writeObject(error.complaint, {
      ...options,
      out: options.complaint,
    }).then(
      () => `The complaint is in ${options.complaint}, for "blindsum election judge".`,
      (failure: Error) => `The complaint was not saved. ${failure.message}`,
    );
    throw error.with({ hint: error.hint ? `${error.hint} ${outcome}` : outcome });
  }
}

export async function endorse(
  path: string | undefined,
  options: Options & { receipt?: string[] },
): Promise<void> {
  const receipts = await readReceipts(options.receipt);
  await step(options, (trustee) =>
    checkRecordFile(sourceOf(path), (record, watch) =>
      trustee.endorse(record, { ...watch, receipts }),
    ),
  );
}

export async function decrypt(
  paths: string[],
  options: Options & ElectionOptions & { gone?: string[] },
): Promise<void> {
  const election = await readElection(options);
  const gone = goneAmong(election.manifest, options.gone);
  const [endorsements] = await readObjects(paths, 'endorsement');
  await step(options, (trustee) => trustee.decrypt(election, endorsements, { gone, signal }));
}

export async function judge(paths: string[], options: { manifest: string }): Promise<void> {
  const manifest = await readManifest(options.manifest);
  const [deals, complaints] = await readObjects(paths, 'deal', 'complaint');
  const complaint = onlyOne(complaints, 'complaint');
  const cheat = await judgeElectionComplaint(manifest, deals, complaint);
  const sender = senderOf(complaint);
  const deed =
    cheat === sender
      ? 'complains of a good share, or of its own'
      : `dealt trustee ${sender} a wrong share`;
  await printLines(`Trustee ${cheat} cheated: it ${deed}. Start again without it.`);
}
