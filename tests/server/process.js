// A server of boards as a process of its own. Its argument is the address of a PostgreSQL database.
import { serve } from '@hono/node-server';
import { postgresStorage } from 'blindsum/node';
import { createBoard } from 'blindsum/server';

const { fetch } = createBoard({ storage: await postgresStorage(process.argv[2]), mayCreate: true });
serve({ fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log(`Port ${port}`));
