// Fills a folder with new samples, under the names that tests/fixtures/v1 has for them. This file
// and write-*.ts run in a checkout of the first release: every import is of that release's code.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from 'blindsum';
import * as applications from './write-applications.js';
import { writeDemo } from './write-demo.js';
import * as library from './write-library.js';
import * as trustees from './write-trustees.js';

const [folder] = process.argv.slice(2);

function storedForm(name, value) {
  const original = this[name];
  if (original instanceof Uint8Array) return toText(original);
  if (original?.toBytes) return toText(original.toBytes());
  return typeof value === 'bigint' ? String(value) : value;
}

mkdirSync(folder, { recursive: true });
for (const write of Object.values({ ...library, ...trustees, ...applications })) {
  for (const [name, content] of Object.entries(await write())) {
    const file = name.endsWith('.json') ? JSON.stringify(content, storedForm) : content;
    writeFileSync(join(folder, name), file);
  }
}
await writeDemo(folder);
