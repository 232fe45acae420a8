import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';

/**
 * Starts to note what a page fetches. The result gives the gzipped bytes of its GETs so far. It
 * fetches each again, since Chromium does not always keep a body that was read as a stream.
 */
export function scaleOn(page: Page): () => Promise<number> {
  const urls: string[] = [];
  page.on('response', (response) => {
    if (response.request().method() === 'GET' && response.url().startsWith('http'))
      urls.push(response.url());
  });
  const sizeOf = async (url: string): Promise<number> =>
    gzipSync(await (await fetch(url)).arrayBuffer()).length;
  return async () => (await Promise.all(urls.map(sizeOf))).reduce((sum, size) => sum + size);
}
