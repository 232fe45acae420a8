import { build } from 'vite';
import config from '../vite.config.js';

/**
 * Builds each page by itself. Built together, pages would share modules whole, and a voter would
 * download 13 kB that only a trustee or a verifier runs.
 */
export async function buildPages(outDir: string): Promise<void> {
  const shared = config.build?.rolldownOptions ?? {};
  for (const input of shared.input as string[])
    await build({
      ...config,
      configFile: false,
      logLevel: 'warn',
      build: { ...config.build, outDir, emptyOutDir: false, rolldownOptions: { ...shared, input } },
    });
}
