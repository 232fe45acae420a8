// What boards publish and take: the lines of records, receipts, and the entries of their logs.
import { fromText, inspect, toText } from 'blindsum';
import { verifyRecord } from 'blindsum/board';
import { restore } from '../../dist/board/restore.js';
import { memoryBoardLog } from '../../dist/board/storage.js';
import { applicationOf } from '../../dist/parties/applications.js';
import { bytesCase, fixture, jsonCase, jsonFixture, listCases, textOf } from './cases.js';

const recordOf = (name) =>
  textOf(fixture(`${name === 'survey' ? name : 'board'}/${name}.jsonl`, 'v2'));
const logs = jsonFixture('board/logs.json', 'v2');

for (const [name, types] of Object.entries({
  election: ['terms', 'roll', 'key', 'replacement', 'close', 'complaint', 'share', 'result'],
  ranked: ['terms', 'ballot'],
  auction: ['terms', 'bid', 'run', 'turn'],
  survey: ['terms', 'report', 'turn', 'result'],
})) {
  const lines = recordOf(name).trimEnd().split('\n');
  for (const type of types) {
    const place = lines.findIndex((text) => JSON.parse(text).type === type);
    const line = JSON.parse(lines[place]);
    const read = (text) => verifyRecord(lines.with(place, text).join('\n'));
    const withBytes = (bytes) => read(JSON.stringify({ ...line, bytes: toText(bytes) }));
    if (line.bytes) bytesCase(`the ${name}'s ${type}`, line.bytes, withBytes);
    else jsonCase(`the ${name}'s ${type}`, line, read);
  }
}

jsonCase('receipt', jsonFixture('board/receipts.json', 'v2')[0], (text) =>
  verifyRecord(recordOf('election'), { receipts: [JSON.parse(text)] }),
);

{
  const { terms: json } = JSON.parse(recordOf('auction').split('\n')[0]);
  const terms = await (await applicationOf(json.kind)).readTerms(json);
  const typeOf = (text) => {
    const { kind, message } = inspect(fromText(text));
    return kind === 'notice' ? String(fromText(text).subarray(18, 22)) : (message ?? kind);
  };
  const types = logs.auction.map(typeOf);
  const firstOfEach = [...new Set(types)].map((type) => types.indexOf(type));
  listCases("a board's log", logs.auction, firstOfEach, (changed) =>
    restore(terms, memoryBoardLog(), changed, 'the log'),
  );
}
