// The generators H[0], H[1], … of Pedersen vector commitments. They are hashed to the curve, so
// nobody knows a relation between them (docs/formats/shuffle.md).
import { concatenateAll } from '../core/bytes.js';
import { words } from '../core/integers.js';
import type { VectorModule } from '../group/msm.js';
import { BoundedMap } from '../runtime/bounded-map.js';
import { copied, type Part } from '../runtime/engine.js';
import { Transcript } from './transcript.js';

const PAGE_GENERATORS = 256;
const MAX_CACHED_BYTES = 16 * 2 ** 20;

const pages = new BoundedMap<string, Uint8Array>(
  MAX_CACHED_BYTES,
  (page) => page.length,
  () => {},
);

async function pageOf(module: VectorModule, number: number, part: Part): Promise<Uint8Array> {
  const { engine, group, elementBytes } = module;
  const name = `${group.name} ${number}`;
  const cached = pages.get(name);
  if (cached) return cached;
  const digest = Transcript.hash({ engine, domainFields: [group.name] }, 'generators', []);
  const page = await engine.run(
    {
      operation: 'generators_vartime',
      count: PAGE_GENERATORS,
      inputs: [digest, words(number * PAGE_GENERATORS)],
      output: PAGE_GENERATORS * elementBytes,
      read: copied,
    },
    { ...part, share: 0 },
  );
  pages.set(name, page);
  return page;
}

/** The elements H[first] to H[first + count − 1]. */
export async function hashedGenerators(
  module: VectorModule,
  first: number,
  count: number,
  part: Part,
): Promise<Uint8Array> {
  const { elementBytes } = module;
  const end = first + count;
  const found: Uint8Array[] = [];
  for (let start = first - (first % PAGE_GENERATORS); start < end; start += PAGE_GENERATORS) {
    const page = await pageOf(module, start / PAGE_GENERATORS, part);
    found.push(
      page.subarray(Math.max(first - start, 0) * elementBytes, (end - start) * elementBytes),
    );
  }
  return concatenateAll(found);
}
