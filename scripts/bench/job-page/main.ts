import { PORTABLE_JOBS, type PortableJob } from '../jobs/portable.js';
import { type Request, serve } from '../request.js';
import type { Figures } from '../timing.js';

declare global {
  interface Window {
    runJob(request: Request<PortableJob>): Promise<Figures>;
  }
}

window.runJob = (request) => {
  if (!crossOriginIsolated) throw new Error('The page is not cross-origin isolated.');
  return serve(PORTABLE_JOBS, request);
};
