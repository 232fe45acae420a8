import type { Application, ApplicationOf } from '../board/application.js';
import { BlindsumError } from '../runtime/errors.js';

/** Each is loaded on first use, so a voter downloads nothing of auctions. */
const APPLICATIONS: Record<string, () => Promise<Application>> = {
  election: async () => (await import('../voting/on-demand.js')).ELECTIONS,
  auction: async () => (await import('../auction/on-demand.js')).AUCTIONS,
  survey: async () => (await import('../survey/board/on-demand.js')).SURVEYS,
};

/** Terms of version 1 name no kind, and are an election's. */
export const applicationOf: ApplicationOf = async (kind = 'election') => {
  const load = typeof kind === 'string' && Object.hasOwn(APPLICATIONS, kind) && APPLICATIONS[kind];
  if (load) return load();
  const problem = 'These terms are of a kind that this release does not know.';
  throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Check them, or upgrade blindsum.');
};
