// A worker's thread, which holds keys and the tables that they share.
import { realpath } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { groupNamed } from '../../core/groups.js';
import type { Solver } from '../../core/search.js';
import type { AnySecretKey } from '../../core/secret-key.js';
import type { TablePlan } from '../../dlog/layout.js';
import { planTable } from '../../dlog/plan.js';
import { DlogTable } from '../../dlog/table.js';
import { vouchedFor } from '../../proofs/vouched.js';
import { KeyHolder } from '../../protocols/key-holder.js';
import type { SecretKeyOf, ValueKey } from '../../protocols/keys.js';
import type { CallOptions } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { configure } from '../../runtime/settings.js';
import { importSecretKey } from '../../schemes/import.js';
import type { RedisOptions } from '../jobs/address.js';
import { connectWorkers, type Workers } from '../jobs/workers.js';
import { openKey, readKey } from '../key-file.js';
import {
  builtInTable,
  checkTableSuits,
  otherGroup,
  searchedGroup,
  tablesFor,
} from '../key-table.js';
import { openTable, planOfFile } from '../table-file.js';
import {
  type FromWorker,
  failureOf,
  type Loaded,
  type Request,
  type Setup,
  type ToWorker,
} from './messages.js';

interface Held {
  secretKey: AnySecretKey | undefined;
  table: Solver;
  keyHolder?: KeyHolder;
}

const keys = new Map<string, Held>();
/** By the real path of a table's file, or by the plan of one that was built. */
const tables = new Map<string, DlogTable>();
let workers: Workers | undefined;
const running = new Map<number, AbortController>();
const unfinished = new Set<Promise<unknown>>();

/** The most bits for which the key holds every positive value. */
function bitsHeld({ publicKey }: AnySecretKey): number {
  return (publicKey.plaintextRange.max + 1n).toString(2).length - 1;
}

async function sharedTable(id: string, make: () => Promise<DlogTable>): Promise<DlogTable> {
  const table = tables.get(id) ?? (await make());
  tables.set(id, table);
  return table;
}

async function loadTable(
  source: NonNullable<Setup['table']>,
  secretKey: AnySecretKey | undefined,
  options: CallOptions,
): Promise<DlogTable> {
  if (typeof source === 'string')
    return sharedTable(await realpath(source).catch(() => source), () =>
      openTable(source, options),
    );
  const wanted = { ...source, group: source.group ?? searchedGroup(secretKey) };
  const id = JSON.stringify(planTable(wanted));
  return sharedTable(id, () => DlogTable.create({ ...wanted, ...options }));
}

interface Searched {
  table: Solver;
  plan: TablePlan;
}

async function findRemoteTable(
  redis: RedisOptions,
  source: Setup['table'],
  secretKey: AnySecretKey | undefined,
  { signal }: CallOptions,
): Promise<Searched> {
  const own = searchedGroup(secretKey);
  const wanted =
    typeof source === 'string'
      ? await planOfFile(source)
      : source && planTable({ ...source, group: source.group ?? own }, 'auto');
  if (wanted) checkTableSuits(secretKey, wanted);
  workers ??= await connectWorkers({ ...redis, signal });
  const table = await workers.table({ group: wanted?.group ?? own, bits: wanted?.bits, signal });
  return { table, plan: wanted ?? table.plan };
}

/** The table that a key is to search, unless that is the built-in one. */
async function tableOf(
  { table: source, redis }: Setup,
  secretKey: AnySecretKey | undefined,
  options: CallOptions,
): Promise<Searched | undefined> {
  if (redis && (source !== undefined || secretKey?.usesTable !== false))
    return findRemoteTable(redis, source, secretKey, options);
  if (source === undefined) return undefined;
  const table = await loadTable(source, secretKey, options);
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
  const { threads, simd } = setup;
  configure({ threads, simd });
  const secretKey = await loadKey(setup, options);
  const builtIn = builtInTable(secretKey);
  const held: Held = { secretKey, table: builtIn };
  keys.set(name, held); // at once, so that closing wipes the key even if its table fails
  const { table, plan } = (await tableOf(setup, secretKey, options)) ?? {
    table: builtIn,
    plan: planTable({ group: groupNamed(searchedGroup(secretKey)).name, bits: builtIn.bits }),
  };
  held.table = tablesFor(secretKey, table, plan.group);
  const other = otherGroup(secretKey, plan.group);
  return {
    publicKey: secretKey?.publicKey.toBytes(),
    usesTable: secretKey?.usesTable ?? false,
    bits: secretKey && !secretKey.usesTable ? bitsHeld(secretKey) : plan.bits,
    table: plan,
    otherTable: other && planTable({ group: other.name, bits: builtIn.bits }),
    tableBytes: [...tables.values()].reduce((sum, { byteLength }) => sum + byteLength, 0),
  };
}

async function close(): Promise<void> {
  for (const controller of running.values()) controller.abort();
  await Promise.allSettled(unfinished); // a running job holds on to its key
  for (const { keyHolder, secretKey } of keys.values()) {
    await keyHolder?.dispose();
    secretKey?.dispose();
  }
  await workers?.close();
}

async function perform(request: Request, options: CallOptions): Promise<unknown> {
  if (request.action === 'close') return close();
  if (request.action === 'load') return load(request.name, request.setup, options);
  const held = keys.get(request.name) as Held;
  const { secretKey, table } = held;
  switch (request.action) {
    case 'solve':
      return table.solveMany(request.items, { ...request.bounds, ...options });
    case 'decrypt': {
      if (!secretKey) {
        const problem = 'This worker has no key, and can only solve.';
        throw new BlindsumError('INVALID_ARGUMENT', problem, 'Create one with a key.');
      }
      const { items, evidence, bounds } = request;
      const list = evidence
        ? await vouchedFor(secretKey.publicKey, items, evidence, options)
        : items;
      return secretKey.decryptMany(list, { table, ...bounds, ...options });
    }
    case 'answer':
      // It refuses a key of any other scheme, or none.
      held.keyHolder ??= new KeyHolder(secretKey as SecretKeyOf<ValueKey>);
      return held.keyHolder.answerMessage(request.message, options);
    case 'export':
      return secretKey?.toBytes();
  }
}

const reply = (message: FromWorker, moved?: ArrayBuffer[]): void =>
  parentPort?.postMessage(message, moved);

parentPort?.on('message', async ({ id, ...request }: ToWorker) => {
  if (request.action === 'abort') return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const work = perform(request, {
    signal: controller.signal,
    onProgress: (progress) => progress < 1 && reply({ id, progress }),
  });
  unfinished.add(work);
  try {
    const result = await work;
    // A secret is moved, so that no copy stays behind.
    const isSecret = request.action === 'export' && result instanceof Uint8Array;
    reply({ id, result }, isSecret ? [result.buffer as ArrayBuffer] : []);
  } catch (error) {
    reply({ id, error: failureOf(error).toJSON() });
  } finally {
    running.delete(id);
    unfinished.delete(work);
  }
});
