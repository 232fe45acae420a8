import type { GroupName } from '../../core/groups.js';
import { PublicKey } from '../../core/public-key.js';
import { openPoint } from '../../group/key-point.js';
import { loadModule } from '../../group/module.js';
import { Activity } from '../../runtime/activity.js';
import { wrongType } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { memoizeAsync } from '../../runtime/memoize.js';
import type { ElGamalPublicKey } from '../elgamal/keys.js';
import type { LoadedVariant, Variant } from '../elgamal/variant.js';
import { blindingGenerator } from './generator.js';

export const TWISTED: Variant = {
  name: 'twisted-elgamal',
  id: 11,
  title: 'a twisted ElGamal',
  load: memoizeAsync(async (group: GroupName): Promise<LoadedVariant> => {
    const generator = blindingGenerator(group);
    const module = await loadModule(group);
    const { element } = openPoint(module, generator);
    const blindingTable = await Activity.run({}, (activity) =>
      module.buildTable(element, activity),
    );
    return { variant: TWISTED, module, blindingTable };
  }),
};

/** Checks that a caller's value is a public key of this scheme, and of this group if one is given. */
export function asTwistedKey(value: unknown, name: string, group?: GroupName): ElGamalPublicKey {
  if (!(value instanceof PublicKey))
    throw wrongType(name, 'a public key of blindsum/twisted-elgamal', value);
  const key: ElGamalPublicKey = value;
  if (key.scheme === TWISTED.name && (!group || key.components().group === group)) return key;
  const problem = `${name} must be a key of blindsum/twisted-elgamal${group ? ` on ${group}` : ''}.`;
  throw new BlindsumError('INVALID_KEY', problem, 'Make or import one there.');
}
