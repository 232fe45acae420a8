// How a SQLite file of boards is told from other files, without opening it as a database.

/** "bsbd" */
export const SQLITE_APPLICATION_ID = 0x62_73_62_64;
const APPLICATION_ID_OFFSET = 68;
export const SQLITE_HEADER_BYTES = 100;

export function isBoardDatabase(start: Uint8Array): boolean {
  const header = Buffer.from(start);
  return (
    header.length >= SQLITE_HEADER_BYTES &&
    header.toString('latin1').startsWith('SQLite format 3\0') &&
    header.readUInt32BE(APPLICATION_ID_OFFSET) === SQLITE_APPLICATION_ID
  );
}
