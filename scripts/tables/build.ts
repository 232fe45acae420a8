// Builds the ready tables into tables/, for the curves that are named or else for both. Each takes
// about a quarter of an hour on one thread, and comes out the same byte for byte. Finished batches
// of walks are kept in .cache/tables, so a run that was stopped goes on from there.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configure } from 'blindsum';
import { toHex } from '../../dist/core/text.js';
import { readyPlan } from '../../dist/dlog/compact-plan.js';
import { writeParameters } from '../../dist/dlog/format.js';
import { ROOT } from '../run.js';
import { buildCompact, READY_GROUPS, readyPath, type Tracer } from './compact.js';

const named = process.argv.slice(2);
const groups = READY_GROUPS.filter((group) => named.length === 0 || named.includes(group));
if (groups.length < named.length) throw new Error(`The curves are ${READY_GROUPS.join(' and ')}.`);
configure({ threads: 1, simd: true });

for (const group of groups) {
  const plan = readyPlan(group);
  const folder = join(ROOT, '.cache/tables', toHex(writeParameters(plan)));
  mkdirSync(folder, { recursive: true });

  const keepingBatches: Tracer = async (batch, trace) => {
    const path = join(folder, `${batch.pass}-${batch.first}-${batch.count}.json`);
    if (!existsSync(path)) {
      writeFileSync(`${path}.new`, JSON.stringify(await trace()));
      renameSync(`${path}.new`, path);
      const seconds = Math.round(process.cpuUsage().user / 1e6);
      const done = `${batch.first + batch.count} of ${plan.entries} walks`;
      console.log(`${group}, pass ${batch.pass + 1}: ${done}, ${seconds} s of processor time`);
    }
    return JSON.parse(readFileSync(path, 'utf8'));
  };
  writeFileSync(readyPath(group), await buildCompact(plan, keepingBatches));
  console.log(`Built ${readyPath(group)}`);
}
