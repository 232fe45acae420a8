import type { Command } from 'commander';
import { ChunkReader } from '../../../core/chunk-reader.js';
import { hasMagic } from '../../../core/header.js';
import { MAX_KEY_FILE_BYTES } from '../../../core/key-source.js';
import type { AnyPublicKey } from '../../../core/public-key.js';
import { encodingOf } from '../../../core/text.js';
import { DlogTable } from '../../../dlog/table.js';
import { inspect } from '../../../inspect.js';
import { mapItems, withPlace } from '../../../runtime/errors.js';
import { quoted } from '../../csv/messages.js';
import { openKey, passphraseFromEnvironment } from '../../key-file.js';
import { logVersionOf } from '../../log-format.js';
import { isBoardDatabase } from '../../sqlite-header.js';
import type { Source } from '../../text.js';
import { BOX_VERSION } from '../box/format.js';
import { readBoxes, validateCells } from '../box/read.js';
import { groupKey, MAX_GROUPS } from '../groups.js';
import { standardEncodingOf } from '../key-encoding.js';
import { publicKeyIn, readPublicKey, type Strength, secretKeyIn } from '../keys.js';
import { insecureOption } from '../options.js';
import { printLines } from '../output.js';
import { atCell, type Layout } from '../sheet.js';
import { sourceOf } from '../streams.js';
import { signal, withProgress } from '../terminal.js';

/** Describes a box. Without a key, only its hashes and the headers of its ciphertexts are checked. */
async function describeBox(source: Source, publicKey: AnyPublicKey | undefined): Promise<object> {
  const keys = new Set<string | undefined>();
  const groups = new Map<string, string>();
  let layout: Layout | undefined;
  let [version, rows, terms] = [BOX_VERSION, 0, 0];
  for await (const batch of readBoxes([source], publicKey)) {
    layout = batch;
    for (const { names } of batch.groups ?? [])
      if (groups.size < MAX_GROUPS) groups.set(groupKey(names), names.join(', '));
    for (const block of batch.blocks) {
      version = Math.min(version, block.version);
      rows += block.rows.length;
      terms += block.summary?.terms ?? block.rows.length;
    }
    try {
      for (const key of mapItems(batch.cells, (cell) => inspect(cell).fingerprint))
        if (keys.size < 10) keys.add(key);
    } catch (error) {
      throw atCell(error, batch);
    }
    if (publicKey) await validateCells(batch, publicKey);
  }
  const { columns, decimals, units = [], by, kinds } = layout as Layout;
  return {
    kind: 'box',
    version,
    rows,
    ...(terms !== rows && { terms }),
    ...(by && { by, groups: [...groups.values()] }),
    columns,
    ...(kinds && { kinds }),
    decimals,
    ...(units.length > 0 && { units }),
    fingerprints: [...keys],
    checked: publicKey
      ? 'in full'
      : `${version === 1 ? '' : 'its hash, and '}headers only, without --key`,
  };
}

/** Opens the object in full, so that a damaged one is not described as if it were sound. */
async function describeObject(
  start: Uint8Array,
  whole: Source,
  strength: Strength,
): Promise<object> {
  const facts = inspect(start);
  if (facts.piece !== undefined)
    return { ...facts, checked: 'the first header only; "blindsum table --merge" checks the rest' };
  if (facts.kind === 'table') (await DlogTable.fromChunks(whole.chunks, { signal })).dispose();
  if (facts.kind === 'public key') await publicKeyIn(start, strength);
  if (facts.kind === 'parameters')
    await (await import('../../../schemes/cl/index.js')).importParameters(start, {
      ...strength,
      signal,
    });
  if (facts.kind === 'secret key') (await secretKeyIn(start, strength)).dispose();
  if (['table', 'public key', 'secret key', 'ciphertext', 'signature'].includes(facts.kind))
    return facts;
  const { checkObject } = await import('../roles/describe.js');
  return { ...facts, checked: await checkObject(facts.kind, start) };
}

async function describeFile(start: Uint8Array, whole: Source, strength: Strength): Promise<object> {
  const encoding = hasMagic(start) ? undefined : await standardEncodingOf(start);
  if (!encoding) return describeObject(start, whole, strength);
  const { format, iterations } = encoding;
  const encryption = iterations ? { encryption: 'PBKDF2-SHA-256 and AES-256-CBC', iterations } : {};
  if (iterations && !passphraseFromEnvironment()) {
    const checked = 'the wrapping only, without BLINDSUM_PASSPHRASE';
    return { kind: 'secret key', format, ...encryption, checked };
  }
  const facts = await openKey(start, (bytes) => describeObject(bytes, whole, strength));
  return { ...facts, format, ...encryption };
}

async function describe(
  { name, chunks }: Source,
  publicKey: AnyPublicKey | undefined,
  strength: Strength,
): Promise<object> {
  const reader = new ChunkReader(chunks, signal);
  const start = await reader.read(MAX_KEY_FILE_BYTES);
  async function* fromStart(): AsyncGenerator<Uint8Array> {
    for (let bytes = start; bytes.length > 0; bytes = await reader.next(MAX_KEY_FILE_BYTES))
      yield bytes;
  }
  const whole = { name, chunks: fromStart() };
  try {
    const text = hasMagic(start)
      ? ''
      : new TextDecoder(encodingOf(start)).decode(start.subarray(0, 16));
    const isJson = /^\s*\{/.test(text);
    if (isJson || logVersionOf(start) || isBoardDatabase(start)) {
      const { describeBoardFile } = await import('../roles/describe.js');
      return (await describeBoardFile(start, whole)) ?? (await describeBox(whole, publicKey));
    }
    return await withPlace(name, () => describeFile(start, whole, strength));
  } finally {
    start.fill(0);
    await reader.close();
  }
}

async function inspectFile(
  path: string | undefined,
  { key, json, insecure }: Strength & { key?: string; json?: boolean },
): Promise<void> {
  const publicKey = key === undefined ? undefined : await readPublicKey({ key, insecure });
  const facts = await withProgress('Checking', ({ onProgress }) =>
    describe(sourceOf(path, onProgress), publicKey, { insecure }),
  );
  const lines = Object.entries(facts).map(
    ([name, value]) => `${name}: ${Array.isArray(value) ? value.map(quoted).join(', ') : value}`,
  );
  await printLines(json ? JSON.stringify(facts) : lines.join('\n'));
}

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('check a key, table, box or election file, and say what it is; shows no secret')
    .argument('[file]', '(default: standard input)')
    .option('-k, --key <file>', "the public key, to check a box's ciphertexts in full")
    .option('--json', 'print JSON')
    .addOption(insecureOption())
    .action(inspectFile);
}
