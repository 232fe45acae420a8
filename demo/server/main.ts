// `npm start`. PORT picks the port, BLINDSUM_TOKEN the service's token, and --db or BLINDSUM_DB the
// SQLite file or the PostgreSQL address that holds the boards.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Storage } from 'blindsum/board';
import { postgresStorage, sqliteStorage } from 'blindsum/node';
import { type Demo, startDemo } from './app.js';
import { migrate } from './migrate.js';

const DEFAULT_DATABASE = fileURLToPath(new URL('../../.data/elections.sqlite', import.meta.url));

async function openStorage(chosen: string): Promise<Storage> {
  if (/^postgres(ql)?:\/\//.test(chosen)) return postgresStorage(chosen);
  // npm runs a script in the package's folder, and says where it was called.
  const path = resolve(process.env.INIT_CWD ?? '.', chosen);
  const { kept, auction } = (await migrate(path)) ?? {};
  if (kept) console.log(`The database was upgraded. The old one is kept as ${kept}.`);
  if (auction) console.log(`Its auction is in ${auction}: see docs/formats/demo.md.`);
  return sqliteStorage(path);
}

async function start(storage: Storage): Promise<Demo> {
  const { PORT } = process.env;
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) < 65536))
    throw new Error('PORT must be a number from 0 to 65535.');
  try {
    return await startDemo({ port: Number(PORT || 8080), storage });
  } catch (error) {
    if (PORT || (error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return startDemo({ storage }); // on any free port
  }
}

let storage: Storage | undefined;
try {
  const { db } = parseArgs({ options: { db: { type: 'string' } } }).values;
  storage = await openStorage((db ?? process.env.BLINDSUM_DB) || DEFAULT_DATABASE);
  const demo = await start(storage);
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => demo.close().finally(() => storage?.close()));
  console.log(`Pages:       ${demo.url}/`);
  console.log(`Boards:      ${demo.url}/v1/boards`);
  console.log(`Service:     ${demo.url}/v1/decrypt`);
  if (!process.env.BLINDSUM_TOKEN?.trim()) console.log(`Its token:   ${demo.token}`);
} catch (error) {
  await storage?.close();
  console.error(`The demo could not start: ${(error as Error).message}`);
  process.exitCode = 1;
}
