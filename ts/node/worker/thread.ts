// A worker's thread, which holds keys and the tables that they share.
import { realpath } from 'node:fs/promises';
import { type MessagePort, parentPort } from 'node:worker_threads';
import type { GroupName } from '../../core/groups.js';
import type { Solver } from '../../core/search.js';
import type { AnySecretKey } from '../../core/secret-key.js';
import { DEFAULT_BITS } from '../../dlog/default-table.js';
import type { TablePlan } from '../../dlog/layout.js';
import { planTable } from '../../dlog/plan.js';
import { DlogTable } from '../../dlog/table.js';
import { verifyEvidence } from '../../proofs/verify-evidence.js';
import { KeyHolder } from '../../protocols/key-holder.js';
import type { SecretKeyOf, ValueKey } from '../../protocols/keys.js';
import type { CallOptions } from '../../runtime/activity.js';
import { isBytes } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { configure } from '../../runtime/settings.js';
import { importSecretKey } from '../../schemes/import.js';
import { recordOf } from '../jobs/protocol.js';
import { connectWorkers, type Workers } from '../jobs/workers.js';
import { openKey, readKey } from '../key-file.js';
import {
  builtInOf,
  builtInTable,
  checkTableSuits,
  otherGroup,
  searchedGroup,
  tablesFor,
} from '../key-table.js';
import { openTable, planOfFile } from '../table-file.js';
import type {
  Input,
  Loaded,
  Operation,
  Output,
  OwnerFunctions,
  Setup,
  ThreadFunctions,
} from './messages.js';
import { openRpc, transfer } from './rpc.js';

interface HeldKey {
  secretKey: AnySecretKey | undefined;
  table: Solver;
  keyHolder?: KeyHolder;
}

const keys = new Map<string, HeldKey>();
/** The loaded tables, by the real path of a file or by the plan of a table that was built. */
const tables = new Map<string, DlogTable>();
let workers: Workers | undefined;
const running = new Map<number, { controller: AbortController; work: Promise<unknown> }>();

/** The most bits for which the key holds every positive value. */
function bitsHeld({ publicKey }: AnySecretKey): number {
  return (publicKey.plaintextRange.max + 1n).toString(2).length - 1;
}

async function loadTable(
  source: NonNullable<Setup['table']>,
  group: GroupName | undefined,
  options: CallOptions,
): Promise<DlogTable> {
  const wanted = typeof source === 'string' ? source : { ...source, group: source.group ?? group };
  const isFile = typeof wanted === 'string';
  const id = isFile
    ? await realpath(wanted).catch(() => wanted)
    : JSON.stringify(planTable(wanted));
  const table =
    tables.get(id) ??
    (await (isFile ? openTable(wanted, options) : DlogTable.create({ ...wanted, ...options })));
  tables.set(id, table);
  return table;
}

/** The table that a key is to search: the workers', one on this thread, or the built-in one. */
async function tableOf(
  { table: source, redis }: Setup,
  secretKey: AnySecretKey | undefined,
  options: CallOptions,
): Promise<{ table: Solver; plan: TablePlan }> {
  const group = searchedGroup(secretKey);
  if (redis && (source !== undefined || secretKey?.usesTable !== false)) {
    const { signal } = options;
    const wanted =
      typeof source === 'string'
        ? await planOfFile(source)
        : source && planTable({ ...source, group: source.group ?? group }, 'auto');
    if (wanted) checkTableSuits(secretKey, wanted);
    workers ??= await connectWorkers({ ...redis, signal });
    const table = await workers.table({
      group: wanted?.group ?? group,
      bits: wanted?.bits,
      signal,
    });
    return { table, plan: wanted ?? table.plan };
  }
  if (source === undefined) {
    const table = builtInTable(secretKey);
    return { table, plan: table.plan };
  }
  const table = await loadTable(source, group, options);
  checkTableSuits(secretKey, table);
  return { table, plan: DlogTable.searcherOf(table).plan };
}

async function loadKey(
  { key, passphrase, insecure }: Setup,
  { signal }: CallOptions,
): Promise<AnySecretKey | undefined> {
  const importKey = (bytes: Uint8Array): Promise<AnySecretKey> =>
    importSecretKey<AnySecretKey>(bytes, { insecure, signal });
  try {
    if (typeof key === 'string') return await readKey(key, importKey, passphrase);
    return key && (await openKey(key, importKey, passphrase));
  } finally {
    if (typeof key !== 'string') key?.fill(0);
    passphrase?.fill(0);
  }
}

async function load(name: string, setup: Setup, options: CallOptions): Promise<Loaded> {
  configure({ threads: setup.threads, simd: setup.simd });
  const secretKey = await loadKey(setup, options);
  const builtIn = builtInTable(secretKey);
  const held: HeldKey = { secretKey, table: builtIn };
  keys.set(name, held); // at once, so that closing wipes the key even if its table fails
  const { table, plan } = await tableOf(setup, secretKey, options);
  held.table = tablesFor(secretKey, table, plan.group);
  const other = otherGroup(secretKey, plan.group);
  return {
    publicKey: secretKey?.publicKey.toBytes(),
    usesTable: secretKey?.usesTable ?? false,
    bits: secretKey && !secretKey.usesTable ? bitsHeld(secretKey) : plan.bits,
    table: plan,
    firstTable:
      table === builtIn && plan.bits > DEFAULT_BITS
        ? planTable({ group: plan.group, bits: DEFAULT_BITS })
        : undefined,
    otherTable: other && builtInOf(other.name).plan,
    tableBytes: [...tables.values()].reduce((sum, { byteLength }) => sum + byteLength, 0),
  };
}

async function close(): Promise<void> {
  const calls = [...running.values()];
  for (const { controller } of calls) controller.abort();
  await Promise.allSettled(calls.map(({ work }) => work)); // a running call holds on to its key
  for (const { keyHolder, secretKey } of keys.values()) {
    await keyHolder?.dispose();
    secretKey?.dispose();
  }
  await workers?.close();
}

const held = (name: string): HeldKey => keys.get(name) as HeldKey;

const operations: {
  [K in Operation]: (name: string, input: Input<K>, options: CallOptions) => Promise<Output<K>>;
} = {
  load,

  async search(name, { action, items, evidence, bounds, order }, options) {
    const { secretKey, table } = held(name);
    if (action === 'solve') return table.solveMany(items, { ...bounds, ...order, ...options });
    if (!secretKey)
      throw invalid('This worker has no key, and can only solve.', 'Create one with a key.');
    const list = evidence
      ? await verifyEvidence(secretKey.publicKey, items, evidence, options)
      : items;
    return secretKey.decryptMany(list, { table, ...bounds, ...order, ...options });
  },

  async answer(name, message, options) {
    const key = held(name);
    // KeyHolder itself refuses a missing key, or one of a scheme that it cannot serve.
    key.keyHolder ??= new KeyHolder(key.secretKey as SecretKeyOf<ValueKey>);
    return key.keyHolder.answerMessage(message, options);
  },

  exportKey: async (name) => held(name).secretKey?.toBytes(),
};

const owner = openRpc<OwnerFunctions>(parentPort as MessagePort, {
  async run(id, operation, name, input) {
    const controller = new AbortController();
    const work = operations[operation](name, input as never, {
      signal: controller.signal,
      onProgress: (fraction) => fraction < 1 && owner.progress.asEvent(id, fraction),
    });
    running.set(id, { controller, work });
    try {
      const output = await work;
      const isSecret = operation === 'exportKey' && isBytes(output);
      await owner.resolve.asEvent(id, isSecret ? transfer(output, [output]) : output);
    } catch (error) {
      const failure =
        error instanceof BlindsumError ? error : BlindsumError.fromJSON(recordOf(error));
      owner.reject.asEvent(id, failure.toCloneable());
    } finally {
      running.delete(id);
    }
  },
  abort: (id) => running.get(id)?.controller.abort(),
  close,
} satisfies ThreadFunctions);
