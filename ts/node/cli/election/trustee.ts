// A trustee's steps. Its state is in a folder, so each can be repeated.
import { invalid } from '../../../runtime/errors.js';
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
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { type ElectionOptions, readElection, readManifest } from './inputs.js';
import { checkRecordFile } from './record.js';

interface Options extends OutputOptions {
  state: string;
}

/** A store in which a mistyped path makes no new trustee. */
function existingStore(folder: string): TrusteeStore {
  const store = folderStore(folder);
  let hasIdentity = false;
  return {
    add: store.add,
    async get(name) {
      const entry = await store.get(name);
      hasIdentity ||= entry !== undefined; // a trustee reads its identity first
      if (hasIdentity) return entry;
      const problem = `There is no trustee in ${folder}.`;
      throw invalid(problem, 'Check --state, or make one with "blindsum election identity".');
    },
  };
}

async function step(
  options: Options,
  work: (trustee: ElectionTrustee) => Promise<Uint8Array>,
  store = existingStore(options.state),
): Promise<void> {
  await checkOutput(options);
  const trustee = await ElectionTrustee.open(store);
  await writeObject(await work(trustee).finally(() => trustee.dispose()), options);
}

export function identity(options: Options): Promise<void> {
  return step(options, async (trustee) => trustee.identity, folderStore(options.state));
}

export async function deal(
  options: Options & { manifest: string; manifestId?: string },
): Promise<void> {
  const manifest = await readManifest(options.manifest);
  const id = await manifestId(manifest);
  checkId('manifest', id, options.manifestId);
  await step(options, (trustee) => trustee.deal(manifest, { signal }));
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

export function endorse(path: string | undefined, options: Options): Promise<void> {
  return step(options, (trustee) =>
    checkRecordFile(sourceOf(path), (record, watch) => trustee.endorse(record, watch)),
  );
}

export async function decrypt(paths: string[], options: Options & ElectionOptions): Promise<void> {
  const election = await readElection(options);
  const [endorsements] = await readObjects(paths, 'endorsement');
  await step(options, (trustee) => trustee.decrypt(election, endorsements, { signal }));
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
