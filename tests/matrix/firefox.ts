// The system's Firefox, with no driver: under WebDriver BiDi it often freezes a worker that starts
// workers of its own. The page prints its result instead, and Firefox prints its complaints.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { killed } from '../../scripts/run.js';
import { FIREFOX } from '../support/needs.js';

const PREFERENCES = {
  'browser.dom.window.dump.enabled': true,
  'devtools.console.stdout.chrome': false,
  'devtools.console.stdout.content': true,
  // With no names looked up, nothing calls home.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
};

/** Firefox's own loggers start with a bare name, where a page's text is quoted. */
const PROBLEM = /^console\.(warn|error): (?![\w.]+: )|^JavaScript (warning|error): http:/;

export function openInFirefox(url, program = FIREFOX) {
  const profile = mkdtempSync(join(tmpdir(), 'blindsum-firefox-'));
  const lines = Object.entries(PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${value});`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  const child = spawn(program, ['--headless', '--no-remote', '--profile', profile, url]);
  onTestFinished(async () => {
    await killed(child);
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });
  const problems = [];
  let shown = null;
  for (const stream of [child.stdout, child.stderr])
    createInterface(stream).on('line', (line) => {
      if (PROBLEM.test(line)) problems.push(line);
      shown ??= /^shown (.*)/.exec(line)?.[1];
    });
  return { problems, shown: () => shown };
}
