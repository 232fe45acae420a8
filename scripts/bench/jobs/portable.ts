// The jobs that import nothing of Node's, and so run in Chromium too.
import type { Job } from '../request.js';

export const PORTABLE_JOBS = {
  variant: async (subject) => (await import('./variant.js')).everyOperation(subject),
  npmPeers: async () => (await import('./npm-peers.js')).besideNpmPeers(),
} satisfies Record<string, Job>;

export type PortableJob = keyof typeof PORTABLE_JOBS;
