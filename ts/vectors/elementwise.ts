// Batch forms of a key's methods: item i of a result comes from item i of each list.
import type { BasePublicKey, KeyCall, PublicKeyBackend } from '../core/base-public-key.js';
import { computeInPages } from '../core/batch.js';
import { formByte } from '../core/ciphertext.js';
import { type PointEncoding, WORKING } from '../core/groups.js';
import { asFactor, asPlaintext } from '../core/plaintexts.js';
import type { AnyPublicKey, PublicKey } from '../core/public-key.js';
import type { CallOptions } from '../runtime/activity.js';
import { asInteger, asList, type Bytes, type Integer } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';
import { mapItems } from '../runtime/errors.js';
import type { Input } from '../runtime/job.js';
import { pageItems } from '../runtime/pages.js';
import { countDoublings } from '../schemes/joye-libert/doublings.js';
import {
  addingBackend,
  anyBackend,
  atItem,
  checkLength,
  hasProducts,
  itemsOf,
  oneByOne,
  run,
} from './calls.js';
import { curveOf, loadLinearEngine } from './module.js';

interface Elementwise {
  /** One list of ciphertexts, or two of one length. */
  lists: Uint8Array[][];
  /** The job for the items from `start` up to `end`, given their slots in each list. */
  job(slots: Input[], start: number, end: number): KeyCall;
  /** The key's own method, given one item of each list. */
  single(index: number, ...items: Uint8Array[]): Bytes;
  /** Builds or loads what the job needs, and gives its engine if that is not the key's. */
  prepare?(): Promise<Engine | undefined>;
}

function elementwise(key: BasePublicKey, work: Elementwise, options: CallOptions) {
  const { engine: own, codec } = anyBackend(key);
  const { lists, job, single, prepare } = work;
  const count = lists[0]?.length ?? 0;
  return run(options, async (activity) => {
    if (lists.some((list) => hasProducts(key, list))) {
      const copies = lists.map((list) => asList(list, 'ciphertexts'));
      return oneByOne(count, { activity }, (index) =>
        atItem(index, () => single(index, ...copies.map((list) => list[index] as Uint8Array))),
      );
    }
    const size = pageItems(codec.slotBytes);
    const pages = lists.map((list) => codec.toPages(list, size));
    const engine = (await prepare?.()) ?? own;
    return computeInPages({ engine, codec }, count, { activity }, (start, end) => {
      const slots = pages.map((ofList) => ofList[start / size]);
      return job(slots, start, end);
    });
  });
}

async function pairwise(
  key: PublicKey,
  operation: 'add' | 'subtract',
  [left, right]: [Iterable<Uint8Array>, Iterable<Uint8Array>],
  options: CallOptions,
): Promise<Bytes[]> {
  const backend = addingBackend(key);
  const [a, b] = [itemsOf(left, 'left'), itemsOf(right, 'right')];
  checkLength(b, 'on the right', a.length);
  const work: Elementwise = {
    lists: [a, b],
    job: (slots) => backend.job(operation, slots),
    single: (_, x, y) => key[operation](x, y),
  };
  return countDoublings(key, await elementwise(key, work, options), (i) =>
    operation === 'add' && a[i] === b[i] ? [[a[i]], [2]] : [[a[i], b[i]]],
  );
}

/** `key.add` of `left[i]` and `right[i]`, for each i. */
export function addMany(
  key: PublicKey,
  left: Iterable<Uint8Array>,
  right: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  return pairwise(key, 'add', [left, right], options);
}

/** `key.subtract` of `left[i]` and `right[i]`, for each i. */
export function subtractMany(
  key: PublicKey,
  left: Iterable<Uint8Array>,
  right: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  return pairwise(key, 'subtract', [left, right], options);
}

/** `key.addPlain` of `ciphertexts[i]` and `plaintexts[i]`, for each i. */
export async function addPlainMany(
  key: PublicKey,
  ciphertexts: Iterable<Uint8Array>,
  plaintexts: Iterable<Integer>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  const backend = addingBackend(key);
  const list = itemsOf(ciphertexts, 'ciphertexts');
  const ms = mapItems(itemsOf(plaintexts, 'plaintexts'), (m) => asPlaintext(m, key.plaintextRange));
  checkLength(ms, 'plaintexts', list.length);
  const work: Elementwise = {
    lists: [list],
    job: ([slots], start, end) =>
      backend.job('add_plain', [slots, backend.plaintexts(ms.slice(start, end))]),
    single: (i, c) => key.addPlain(c, ms[i] as bigint),
  };
  return countDoublings(key, await elementwise(key, work, options), (i) => [[list[i]]]);
}

/** `key.scale` of each ciphertext: by one factor, or `ciphertexts[i]` by `factors[i]`. */
export async function scaleMany(
  key: PublicKey,
  ciphertexts: Iterable<Uint8Array>,
  factors: Integer | Iterable<Integer>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  const backend = addingBackend(key);
  const list = itemsOf(ciphertexts, 'ciphertexts');
  const given: Integer[] =
    typeof factors === 'object'
      ? itemsOf(factors, 'factors')
      : new Array(list.length).fill(asInteger(factors, 'A factor'));
  checkLength(given, 'factors', list.length);
  const ks = mapItems(given, (k) => asFactor(k, backend));
  const curve = curveOf(backend);
  const work: Elementwise = {
    lists: [list],
    job([slots], start, end) {
      const inputs = [slots, backend.weights(ks.slice(start, end))];
      return curve ? { operation: 'scale_each', inputs } : backend.job('scale', inputs);
    },
    single: (i, c) => key.scale(c, ks[i] as bigint),
    prepare: async () => curve && loadLinearEngine(curve),
  };
  const results = await elementwise(key, work, options);
  return countDoublings(key, results, (i) => [[list[i]], [given[i]]]);
}

/** `key.rerandomize` of each ciphertext, with randomness of its own. */
export async function rerandomizeMany(
  key: AnyPublicKey,
  ciphertexts: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  const backend = anyBackend(key);
  const list = itemsOf(ciphertexts, 'ciphertexts');
  const work: Elementwise = {
    lists: [list],
    job: (slots) => backend.job('rerandomize', slots),
    single: (_, c) => key.rerandomize(c),
    prepare: () => backend.prepare().then(() => undefined),
  };
  return countDoublings(key, await elementwise(key, work, options), (i) => [[list[i]]]);
}

const recoding =
  (backend: PublicKeyBackend, form: PointEncoding): Elementwise['job'] =>
  ([slots]) =>
    backend.job('recode', [slots, formByte(form)]);

/** Checks each ciphertext, and gives it in the working form. */
export async function checkMany(
  key: PublicKey,
  list: Uint8Array[],
  options: CallOptions,
): Promise<Bytes[]> {
  const work: Elementwise = {
    lists: [list],
    job: recoding(anyBackend(key), WORKING),
    single: (_, c) => key.addPlain(c, 0),
  };
  return countDoublings(key, await elementwise(key, work, options), (i) => [[list[i]]]);
}

/** `key.toRaw` of each ciphertext. */
export async function toRawMany(
  key: AnyPublicKey,
  ciphertexts: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  const backend = anyBackend(key);
  const work: Elementwise = {
    lists: [itemsOf(ciphertexts, 'ciphertexts')],
    job: recoding(backend, backend.codec.compactForm),
    single: (_, c) => key.compress(c),
  };
  return (await elementwise(key, work, options)).map((c) => backend.codec.unwrap(c));
}

/** `key.fromRaw` of each bare ciphertext. */
export async function fromRawMany(
  key: AnyPublicKey,
  raws: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  const backend = anyBackend(key);
  const list = itemsOf(raws, 'raws');
  const work: Elementwise = {
    lists: [hasProducts(key, list) ? list : mapItems(list, (raw) => backend.codec.wrap(raw))],
    job: recoding(backend, WORKING),
    single: (_, raw) => key.fromRaw(raw),
  };
  return elementwise(key, work, options);
}
