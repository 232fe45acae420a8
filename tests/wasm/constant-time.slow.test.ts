import { it } from 'vitest';
import { aggregatePlan, checkConstantTime, twistedPlan } from '../support/constant-time.js';
import { scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();

it.each([
  'elgamal-secp256k1.scalar',
  'elgamal-ristretto255.simd',
  'elgamal-ristretto255.scalar',
  'residue-rings.scalar',
  'elgamal-modp.simd',
  'elgamal-modp.scalar',
])('%s leaves one trace for all secrets', (build) => checkConstantTime(build, folder));

it.each(['secp256k1', 'ristretto255'])('twisted ElGamal on %s does too', (group) =>
  checkConstantTime(`elgamal-${group}.simd`, folder, twistedPlan(group)),
);

it.each(['secp256k1.simd', 'ristretto255.scalar'])('the aggregate prover of %s does too', (build) =>
  checkConstantTime(`range-${build}`, folder, aggregatePlan(build.split('.')[0])),
);
