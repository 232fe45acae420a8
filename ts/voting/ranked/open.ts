// The trustees' steps for one question: each mixes the ballots' rows, and then they decrypt them.
import { concatenateAll, pieces } from '../../core/bytes.js';
import { toText } from '../../core/text.js';
import { areEmbeddings, blockOf } from '../../group/embedding.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import { inPages } from '../../runtime/pages.js';
import { decrypt } from '../../threshold/joint/decrypt.js';
import { mix } from '../../threshold/joint/mix.js';
import type { Run } from '../../threshold/joint/run.js';
import { countValid } from './count.js';
import { compareTexts } from './profile.js';
import type { RankedQuestion, Ranking } from './question.js';
import type { RankedResult, RankingCount } from './result.js';
import { RowCodec } from './row.js';

const PAGE_ROWS = 1024;

/** The decrypted answers to one question. */
interface Opened {
  /** Each valid ranking once, the commonest first. The order does not depend on the mix. */
  rankings: RankingCount[];
  spoiled: number;
}

/** The ranking of each row of points, or `undefined` if it is spoiled. */
async function rankingsIn(
  algebra: PrimeOrderGroup,
  codec: RowCodec,
  rows: readonly Uint8Array[],
  activity: Activity,
): Promise<(Ranking | undefined)[]> {
  const points = rows.map((row) => pieces(row, algebra.pointBytes));
  const areExact = pieces(
    Uint8Array.from(await areEmbeddings(algebra, points.flat(), activity), Number),
    codec.width,
  );
  return points.map((row, at) =>
    areExact[at]?.includes(0) ? undefined : codec.decode(concatenateAll(row.map(blockOf))),
  );
}

/** Reads decrypted points, row after row. Equal rows are read once. */
export async function readRows(
  algebra: PrimeOrderGroup,
  codec: RowCodec,
  points: Uint8Array,
  activity: Activity,
): Promise<Opened> {
  const rowBytes = codec.width * algebra.pointBytes;
  const distinct = new Map<string, { row: Uint8Array; count: number }>();
  for (let at = 0; at < points.length; at += rowBytes) {
    const row = points.subarray(at, at + rowBytes);
    const key = toText(row);
    const known = distinct.get(key);
    if (known) known.count++;
    else distinct.set(key, { row, count: 1 });
  }
  const sorted = [...distinct]
    .sort(([aKey, a], [bKey, b]) => b.count - a.count || compareTexts(aKey, bKey))
    .map(([, entry]) => entry);
  const decoded = await inPages(
    sorted.map(({ row }) => row),
    { activity, share: 0, size: PAGE_ROWS },
    (page) => rankingsIn(algebra, codec, page, activity),
  );

  const opened: Opened = { rankings: [], spoiled: 0 };
  for (const [at, { count }] of sorted.entries()) {
    const ranking = decoded[at];
    if (ranking) opened.rankings.push({ ranking, count });
    else opened.spoiled += count;
  }
  return opened;
}

/** Mixes, decrypts and counts. `rows` has a row from each ballot that counts, in the list's order. */
export async function openRows(
  run: Run,
  question: RankedQuestion,
  rows: Uint8Array,
): Promise<{ rankings: RankingCount[]; result: RankedResult }> {
  const codec = new RowCodec(question);
  const { algebra } = run.ceremony.committee;
  const mixed = await mix(run, { width: codec.width, bytes: rows });
  const points = await decrypt(run, mixed.bytes);
  const { rankings, spoiled } = await readRows(algebra, codec, points, run.activity);
  return { rankings, result: countValid(question, rankings, spoiled) };
}
