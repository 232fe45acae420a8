// The WebAssembly module of shuffles and the other joint protocols (wasm/joint), loaded once. It is
// apart from ElGamal's, so that voters and bidders do not download it.
import { type Group, groupNamed } from '../core/groups.js';
import { BlindsumError } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { type ElGamalModule, openModule } from './module.js';

/** The one group that the module is built for. */
export const JOINT_GROUP = 'secp256k1';

export function checkJointGroup({ name }: Group): void {
  if (name === JOINT_GROUP) return;
  const problem = `Trustees compute jointly only on ${JOINT_GROUP}, and this key is on ${name}.`;
  throw new BlindsumError('INVALID_KEY', problem, 'Make a key in the default group.');
}

export const loadJointModule = memoizeAsync<void, ElGamalModule>(async () => {
  const { files } = await import('./joint-secp256k1.js');
  return openModule(groupNamed(JOINT_GROUP), files);
});
