// Progress bars, remarks and interruption.
import { setMaxListeners } from 'node:events';
import { constants } from 'node:os';
import progress from 'cli-progress';
import type { Option } from 'commander';
import { type BlindsumError, formatPath, type Path } from '../../runtime/errors.js';
import { FaultList } from '../csv/faults.js';
import { withoutLogins } from '../secrets.js';

const GRACE_MS = 2000;
const interruption = new AbortController();
let extraGraceMs = 0;

/**
 * A signal that is aborted by Ctrl-C, SIGTERM or SIGHUP, so that a command can remove its
 * half-written file. Its reason is a name such as `'SIGINT'`.
 */
export const { signal } = interruption;
setMaxListeners(0, signal); // every call in flight listens, and Node would warn of the eleventh

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(name, () => {
    interruption.abort(name);
    // A command that is blocked on a pipe hears nothing; this time the signal has its usual effect.
    setTimeout(() => process.kill(process.pid, name), GRACE_MS + extraGraceMs).unref();
  });
}

/** Gives the command this much longer to wind down after a signal. */
export function extendGrace(ms: number): void {
  extraGraceMs = ms;
}

/** The exit status of a command that failed. After a signal it is what a shell would report. */
export const failureStatus = (): number =>
  signal.aborted ? 128 + constants.signals[signal.reason as NodeJS.Signals] : 1;

export interface ProgressOptions {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

let shownBar: progress.SingleBar | undefined;

/** Makes way for other output. The bar comes back with the next progress. */
export function clearBar(): void {
  shownBar?.stop();
}

/** Tells of a choice that was made for the user, which a script's log should show too. */
export function notify(text: string): void {
  clearBar();
  console.error(text);
}

/** Tells a person at a terminal what was done, so that a misread file shows. Scripts hear nothing. */
export function remark(text: string): void {
  clearBar();
  if (process.stderr.isTTY) console.error(text);
}

let flags: readonly Option[] = [];

/** Sets the flags by whose names errors call the library's options: `--max-bytes` for `maxBytes`. */
export function nameOptionsAfter(options: readonly Option[]): void {
  flags = options;
}

function flagOrField(path: Path): string {
  const name = formatPath(path);
  return flags.find((flag) => !flag.negate && flag.attributeName() === name)?.long ?? name;
}

export function printError(error: BlindsumError): void {
  if (error instanceof FaultList) {
    for (const fault of error.faults) printError(fault);
    return;
  }
  // The message may repeat an argument, or a name from a stranger's file.
  const text = withoutLogins(error.renamed(flagOrField).message.replace(/\p{Cc}/gu, ' '));
  console.error(`blindsum: ${error.code}: ${text}`);
}

/** Runs `work` under a bar on standard error, if that is a terminal and the work lasts. */
export async function withProgress<T>(
  label: string,
  work: (watch: ProgressOptions) => Promise<T>,
): Promise<T> {
  const format = `${label} [{bar}] {percentage}%, {eta_formatted} left`;
  const bar = new progress.SingleBar({
    format,
    clearOnComplete: true,
    etaBuffer: 100,
    linewrap: true,
    gracefulExit: false,
  });
  shownBar = bar;
  const showFrom = performance.now() + 200;
  const onProgress = (fraction: number): void => {
    if (bar.isActive) bar.update(Math.floor(1000 * fraction));
    else if (process.stderr.isTTY && performance.now() > showFrom)
      bar.start(1000, Math.floor(1000 * fraction));
  };
  try {
    return await work({ signal, onProgress });
  } finally {
    bar.stop();
  }
}
