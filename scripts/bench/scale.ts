import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';

/** Starts to weigh what a page fetches. The result gives the gzipped bytes so far. */
export function scaleOn(page: Page): () => Promise<number> {
  const sizes: Promise<number>[] = [];
  page.on('response', (response) =>
    sizes.push(response.body().then((body) => gzipSync(body).length)),
  );
  return async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size);
}
