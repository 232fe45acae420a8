// The papers' jobs. The subject of each is its argument, as JSON.
import type { Figures } from '../timing.js';

const fastEcdlp = () => import('./fast-ecdlp/jobs.js');
const bicycl = () => import('./bicycl/jobs.js');
const clImprovements = () => import('./cl-improvements/jobs.js');
const partialHe = () => import('./partial-he-library/jobs.js');

export const PAPER_JOBS = {
  ecdlpScheme: async (json) => (await fastEcdlp()).operations(JSON.parse(json)),
  ecdlpSearches: async (json) => (await fastEcdlp()).searches(JSON.parse(json)),
  ecdlpBaseline: async (json) => (await fastEcdlp()).besidePlainBsgs(JSON.parse(json)),
  bicyclForms: async (json) => (await bicycl()).forms(JSON.parse(json)),
  bicyclScheme: async (json) => (await bicycl()).scheme(JSON.parse(json)),
  clConductor: async (json) => (await clImprovements()).conductor(JSON.parse(json)),
  clRival: async (json) => (await clImprovements()).rival(JSON.parse(json)),
  joyeLibertShape: async (json) => (await import('./joye-libert/jobs.js')).shape(JSON.parse(json)),
  partialHeOperations: async (json) => (await partialHe()).operations(JSON.parse(json)),
  partialHeProtocols: async (json) => (await partialHe()).protocols(JSON.parse(json)),
} satisfies Record<string, (subject: string) => Promise<Figures>>;
