// Packages that are optional or native, and so are loaded only by the calls that need them.
import { unavailable } from '../runtime/errors.js';

/** Imports a package. Its name is a variable, so that bundlers do not look for it. */
export async function importOnDemand<Module>(
  name: string,
  problem: string,
  hint: string,
): Promise<Module> {
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (cause) {
    throw unavailable(problem, hint, cause);
  }
}
