// The ready table of a group that is known only at run time.
import type { GroupName } from '../core/groups.js';
import type { DlogTable } from '../dlog/table.js';
import type { CallOptions } from '../runtime/activity.js';
import { loadTable as ristretto255 } from './ristretto255.js';
import { loadTable as secp256k1 } from './secp256k1.js';

const LOADERS = { secp256k1, ristretto255 };
type Curve = keyof typeof LOADERS;

export const hasReadyTable = (group: GroupName): group is Curve => group in LOADERS;

export const readyTable = (group: Curve, options?: CallOptions): Promise<DlogTable> =>
  LOADERS[group](options);
