// A PostgreSQL server of one's own, on a socket in a new folder, for the tests and the benchmark.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { onPath, printedBy } from './run.js';

/** Debian keeps the server's programs off `PATH`, in a folder for each version. */
const DEBIAN = '/usr/lib/postgresql';

function findPrograms(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => +b - +a) : [];
  const initdb =
    onPath(['initdb']) ??
    versions.map((version) => join(DEBIAN, version, 'bin/initdb')).find((path) => existsSync(path));
  return initdb && dirname(initdb);
}

export const POSTGRES_PROGRAMS = findPrograms();

/** PostgreSQL refuses to run as root. */
const NOBODY = { uid: 65534, gid: 65534 };

export class PostgresServer {
  readonly #folder = mkdtempSync(join(tmpdir(), 'blindsum-postgres-'));
  readonly #data = join(this.#folder, 'data');
  readonly #as = { cwd: this.#folder, ...(process.getuid?.() === 0 && NOBODY) };
  #process: ChildProcess | undefined;
  #databases = 0;

  #url(database: string): string {
    return `postgres://blindsum@/${database}?host=${encodeURIComponent(this.#folder)}&port=5432`;
  }

  /** Starts it, or starts it again with what it held. */
  async start(): Promise<this> {
    const program = (name: string): string => join(POSTGRES_PROGRAMS as string, name);
    if (!existsSync(this.#data)) {
      if (this.#as.uid) chownSync(this.#folder, NOBODY.uid, NOBODY.gid);
      const flags = ['--username=blindsum', '--auth=trust', '--no-sync', '--no-locale', '-EUTF8'];
      execFileSync(program('initdb'), [...flags, this.#data], this.#as);
    }
    const place = ['-D', this.#data, '-k', this.#folder, '-p', '5432', '-h', ''];
    this.#process = spawn(program('postgres'), place, {
      ...this.#as,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    await printedBy(this.#process, /ready to accept connections/, 'stderr');
    return this;
  }

  /** Runs SQL in the database at a URL, and gives the rows. */
  static async query(url: string, sql: string): Promise<Record<string, unknown>[]> {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  /** Makes an empty database, and gives its URL. */
  async newDatabase(): Promise<string> {
    const name = `boards_${++this.#databases}`;
    await PostgresServer.query(this.#url('postgres'), `CREATE DATABASE ${name}`);
    return this.#url(name);
  }

  /** Stops it as a crash would, with no checkpoint. */
  async kill(): Promise<void> {
    if (this.#process?.kill('SIGQUIT')) await once(this.#process, 'exit');
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
