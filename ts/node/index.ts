/**
 * CSV files, table files, trustees' folders, ballot logs, databases of boards, the decryption
 * worker, the service, and workers behind Redis: `blindsum/node`.
 *
 * @module
 */

export type { ServiceLog } from '../http/logger.js';
export type { CsvRow, CsvSelection } from './csv/cells.js';
export type { CsvHeader } from './csv/header.js';
export type { CsvOptions } from './csv/options.js';
export { readCsv } from './csv/read.js';
export { type FileJournal, fileJournal } from './file-journal.js';
export { type FileLog, type FileLogOptions, fileLog } from './file-log.js';
export { folderStore } from './folder-store.js';
export { type JobWorker, type JobWorkerOptions, startWorker } from './jobs/start-worker.js';
export {
  connectWorkers,
  type RemoteTable,
  type RemoteTableOptions,
  type Workers,
  type WorkersOptions,
} from './jobs/workers.js';
export type { ListenOptions } from './service/http-server.js';
export { createService, type Service } from './service/service.js';
export type { ServedKeyOptions, ServiceOptions } from './service/settings.js';
export type { TokenOptions } from './service/tokens.js';
export { postgresStorage } from './storage/postgres.js';
export { sqliteStorage } from './storage/sqlite.js';
export { openTable, type SaveOptions, saveTable } from './table-file.js';
export type { Source } from './text.js';
export { DecryptionWorker, type WorkerOptions } from './worker/decryption-worker.js';
