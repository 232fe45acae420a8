// The other builds are in the slow tests.
import { it } from 'vitest';
import { checkConstantTime } from '../support/constant-time.js';
import { scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();

it.each(['elgamal-secp256k1.simd', 'residue-rings.simd'])(
  '%s leaves one trace for all secrets',
  (build) => checkConstantTime(build, folder),
);
