// The facts about each group that TypeScript needs. Its arithmetic is in wasm/groups.
import { asChoice } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';

/** The groups that keys and tables can be on. */
export type GroupName =
  | 'secp256k1'
  | 'ristretto255'
  | 'ffdhe2048'
  | 'ffdhe3072'
  | 'ffdhe8192'
  | 'bls12-381-g1'
  | 'bls12-381-gt';

const LEVELS = [112, 128, 192] as const;
type Security = (typeof LEVELS)[number];

/** The options that pick a group. */
export interface GroupOptions {
  /** `'modp'` is the smallest `ffdhe` group with the `security` wanted. Default: `'secp256k1'`. */
  group?: GroupName | 'modp' | undefined;
  /** The least security wanted, in bits. The curves have 128, which is the default for `'modp'`. */
  security?: Security | undefined;
}

/** An encoding of elements: working is quick to read, compact is small (wasm/groups/group.h). */
export const WORKING = 0;
export const COMPACT = 1;
export type PointEncoding = typeof WORKING | typeof COMPACT;

export interface Group {
  name: GroupName;
  /** The groups of a family share their modules. */
  family: 'secp256k1' | 'ristretto255' | 'modp' | 'bls12-381';
  /** The group's number in headers. */
  id: number;
  /** The level in bits that it is the standard choice for (docs/concepts/security.md). */
  security: number;
  /** The length of an element in the working form, and in the compact one. */
  pointBytes: readonly [number, number];
  /** The length of a secret scalar. */
  scalarBytes: number;
  /** Whether the group's usual encoding of a secret scalar is little-endian. */
  isLittleEndian?: true;
}

function modp(
  name: GroupName,
  id: number,
  security: Security,
  bytes: number,
  scalarBytes: number,
): Group {
  return { name, family: 'modp', id, security, pointBytes: [bytes, bytes], scalarBytes };
}

function pairing(name: GroupName, id: number, bytes: number): Group {
  const pointBytes = [2 * bytes, bytes] as const;
  return { name, family: 'bls12-381', id, security: 128, pointBytes, scalarBytes: 32 };
}

/** Every group, with those of a family in order of size. */
export const GROUPS: readonly Group[] = [
  {
    name: 'secp256k1',
    family: 'secp256k1',
    id: 1,
    security: 128,
    pointBytes: [65, 33],
    scalarBytes: 32,
  },
  {
    name: 'ristretto255',
    family: 'ristretto255',
    id: 2,
    security: 128,
    pointBytes: [64, 32],
    scalarBytes: 32,
    isLittleEndian: true,
  },
  modp('ffdhe2048', 3, 112, 256, 29),
  modp('ffdhe3072', 4, 128, 384, 35),
  modp('ffdhe8192', 5, 192, 1024, 50),
  pairing('bls12-381-g1', 6, 48),
  pairing('bls12-381-gt', 7, 288),
];

/** The most bits that a table can have, by its method. */
export const MAX_TABLE_BITS = { bsgs: 60, kangaroo: 64 } as const;

export const hasKangaroos = (group: GroupName): boolean =>
  group === 'secp256k1' || group === 'ristretto255';

/** The most bits that a table in this group can have. */
export const maxTableBits = ({ name }: Group): number =>
  MAX_TABLE_BITS[hasKangaroos(name) ? 'kangaroo' : 'bsgs'];

/** The prime order of the group on each curve. */
export const CURVE_ORDERS = {
  secp256k1: 2n ** 256n - 0x14551231950b75fc4402da1732fc9bebfn,
  ristretto255: 2n ** 252n + 0x14def9dea2f79cd65812631a5cf5d3edn,
  'bls12-381': 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
};

export const GROUP_CHOICES = [...new Set(GROUPS.flatMap(({ family, name }) => [family, name]))];

/** The group of this name, or the smallest in this family, that has at least this security. */
export function groupNamed(name: unknown = 'secp256k1', security?: unknown): Group {
  const choice = asChoice(name, 'group', GROUP_CHOICES);
  const groups = GROUPS.filter((group) => group.name === choice || group.family === choice);
  const levels = LEVELS.filter((level) => groups.some((group) => group.security >= level));
  const usual = levels.includes(128) ? 128 : 112;
  const wanted =
    security === undefined || security === null
      ? usual
      : asChoice(security, phrase`${['security']} on ${choice}`, levels);
  return groups.find((group) => group.security >= wanted) as Group;
}

/** Turns a secret scalar, in place, from the group's usual encoding to the core's or back. */
export function reorderScalar<T extends Uint8Array>(scalar: T, group: Group): T {
  return group.isLittleEndian ? scalar : scalar.reverse();
}

export function groupNumbered(id: number): Group {
  const group = GROUPS.find((known) => known.id === id);
  if (group) return group;
  const problem = `This release has no group number ${id}.`;
  throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Upgrade blindsum, or check the file.');
}
