// The schemes that have proofs, each loaded on demand.
import type { PublicKey } from '../core/public-key.js';
import { invalid } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import type { ProofType } from './statement.js';
import type { ProofSystem } from './system.js';

const SYSTEMS = new Map<string, () => Promise<{ system: ProofSystem }>>([
  ['elgamal', () => import('./elgamal/system.js')],
  ['twisted-elgamal', () => import('./elgamal/system.js')],
  ['cl', () => import('./cl/system.js')],
  ['paillier', () => import('./paillier/system.js')],
]);

const loadSystem = memoizeAsync(async (scheme: string): Promise<ProofSystem> => {
  const load = SYSTEMS.get(scheme);
  if (load) return (await load()).system;
  const hint = `Use a key of ${[...SYSTEMS.keys()].join(' or ')}.`;
  throw invalid(`There are no proofs for ${scheme}.`, hint);
});

/** The proof system of a key's scheme. It throws if there is none, or none with this type of proof. */
export async function systemFor({ scheme }: PublicKey, type?: ProofType): Promise<ProofSystem> {
  const system = await loadSystem(scheme);
  if (type === undefined || system.types.includes(type)) return system;
  const problem = `There is no "${type}" proof for ${scheme}, which has ${system.types.join(', ')}.`;
  throw invalid(problem, `Use ${type === 'discrete-log' ? 'cl' : 'elgamal'}.`);
}
