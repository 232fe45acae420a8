// A logger that writes lines of JSON on standard error, for the commands that stay up.
import { Option } from 'commander';
import type { ServiceLog } from '../../http/logger.js';
import { clearBar } from './terminal.js';

/**
 * The backlog past which lines are dropped, so that a stalled reader cannot block the process or
 * fill its memory.
 */
const MAX_UNWRITTEN_LOG_BYTES = 2 ** 22;

export async function openLogger(level: string): Promise<ServiceLog> {
  const { pino } = await import('pino');
  const write = (line: string): void => {
    clearBar();
    if (process.stderr.writableLength < MAX_UNWRITTEN_LOG_BYTES) process.stderr.write(line);
  };
  process.stderr.on('error', () => {}); // a reader that has left must not end the process
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino<never>(
    { level, formatters, base: null, timestamp: pino.stdTimeFunctions.isoTime },
    { write },
  );
}

export const logLevelOption = (): Option =>
  new Option('--log-level <level>', 'of the JSON lines on standard error')
    .choices(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info');
