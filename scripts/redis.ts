// A redis-server of one's own, on a socket in a new folder, for the tests and the benchmark.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { killed, printedBy } from './run.js';

export class RedisServer {
  readonly #folder = mkdtempSync(join(tmpdir(), 'blindsum-redis-'));
  readonly socket = join(this.#folder, 'socket');
  readonly url = `unix://${this.socket}`;
  process: ChildProcess | undefined;

  /** It stores nothing, unless the flags say so. */
  async start(...flags: string[]): Promise<this> {
    const place = ['--port', '0', '--unixsocket', this.socket, '--dir', this.#folder];
    this.process = spawn('redis-server', [...place, '--save', '', ...flags], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await printedBy(this.process, /ready to accept connections/i);
    return this;
  }

  async kill(): Promise<void> {
    if (this.process) await killed(this.process);
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
