// The system's Chromium, for the browser tests and the benchmark.
import { type Browser, chromium } from 'playwright-core';
import { onPath } from './run.js';

/** `CHROMIUM` if that is set, else the first on `PATH`. */
export const chromiumPath: string | undefined =
  process.env.CHROMIUM ?? onPath(['chromium', 'chromium-browser', 'google-chrome']);

export function launchChromium(executablePath = chromiumPath): Promise<Browser> {
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM.');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
  });
}
