/**
 * Castagnos-Laguillaumie encryption in class groups: `blindsum/cl`.
 *
 * @module
 */

export type { Form } from '../../classgroup/forms.js';
export * from './keys.js';
export type { ParameterOptions } from './options.js';
export type { ParameterComponents } from './parameter-set.js';
export {
  type ClParameters,
  generateParameters,
  importParameters,
  type ParameterSource,
} from './parameters.js';
export type { ClPublicKey, PublicComponents } from './public-key.js';
export type { ClSecretKey, SecretComponents } from './secret-key.js';
export type { VariantName } from './variants.js';
