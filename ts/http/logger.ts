// The logger of a server or a worker.
import { wrongType } from '../runtime/arguments.js';

/** The levels of a logger, from the least urgent. */
const LEVELS = ['debug', 'info', 'warn', 'error'] as const;

/** The part of a pino logger that a service or a worker uses. */
export type ServiceLog = Record<(typeof LEVELS)[number], (fields: object, message: string) => void>;

/** Checks a caller's logger, and wraps it so that it never throws. */
export function readLogger(log: ServiceLog | undefined): ServiceLog {
  if (log !== undefined && !LEVELS.every((level) => typeof log?.[level] === 'function'))
    throw wrongType('log', `a logger with the methods ${LEVELS.join(', ')}`, log);
  const at =
    (level: keyof ServiceLog) =>
    (fields: object, message: string): void => {
      try {
        log?.[level](fields, message);
      } catch {
        // There is nowhere left to report it.
      }
    };
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
