// `npm start`. PORT picks the port, BLINDSUM_TOKEN the service's token, and --db or BLINDSUM_DB the
// file that holds the elections and the bids.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Demo, startDemo } from './app.js';
import { Database, DatabaseInUse } from './elections/database.js';

const DEFAULT_DATABASE = fileURLToPath(new URL('../../.data/elections.sqlite', import.meta.url));

/** A second plain `npm start` still serves all that needs no database. */
function openDatabase(chosen: string | undefined): Database | undefined {
  try {
    // npm runs a script in the package's folder, and says where it was called.
    return new Database(resolve(process.env.INIT_CWD ?? '.', chosen || DEFAULT_DATABASE));
  } catch (error) {
    if (chosen || !(error instanceof DatabaseInUse)) throw error;
    console.error(`Elections are off, and bids are kept only in memory. ${error.message}`);
    return undefined;
  }
}

async function start(database: Database | undefined): Promise<Demo> {
  const { PORT } = process.env;
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) < 65536))
    throw new Error('PORT must be a number from 0 to 65535.');
  try {
    return await startDemo({ port: Number(PORT || 8080), database });
  } catch (error) {
    if (PORT || (error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return startDemo({ database }); // on any free port
  }
}

let database: Database | undefined;
try {
  const { db } = parseArgs({ options: { db: { type: 'string' } } }).values;
  database = openDatabase(db ?? process.env.BLINDSUM_DB);
  const demo = await start(database);
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => demo.close().finally(() => database?.close()));
  console.log(`Vote:        ${demo.url}/`);
  console.log(`Sealed bid:  ${demo.url}/bid.html`);
  if (database) console.log(`Election:    ${demo.url}/election.html`);
  console.log(`Playground:  ${demo.url}/playground.html`);
  console.log(`Service:     ${demo.url}/v1/decrypt`);
  if (!process.env.BLINDSUM_TOKEN?.trim()) console.log(`Its token:   ${demo.token}`);
} catch (error) {
  database?.close();
  console.error(`The demo could not start: ${(error as Error).message}`);
  process.exitCode = 1;
}
