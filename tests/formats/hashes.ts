// Each folder of frozen files has a list of their hashes beside it, as sha256sum writes one.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll('\\', '/'))
    .sort();

export const hashLine = (folder, name) =>
  `${createHash('sha256')
    .update(readFileSync(join(folder, name)))
    .digest('hex')}  ${name}`;

export const listedLines = (folder) =>
  readFileSync(`${folder}.sha256`, 'utf8').split('\n').filter(Boolean);
