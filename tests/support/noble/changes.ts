// Records that differ from a good one in one place. Each change is { name, record, line, latest }: a
// verifier must stop at that line, or where only a later one can show the fault, by `latest`.
import { KIND } from './notation.js';

export const parse = (record) =>
  record
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
export const write = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** Every value within a value, itself included. */
function* nodesOf(value, path = []) {
  yield { value, path };
  if (typeof value === 'object' && value !== null)
    for (const [key, inner] of Object.entries(value)) yield* nodesOf(inner, [...path, key]);
}

/** A copy with `replacement` at the path, or with nothing there if that is undefined. */
function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const entries = Object.entries({ ...value, [key]: replaced(value[key], rest, replacement) });
  const kept = entries.filter(([, inner]) => inner !== undefined);
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
}

function variantsOf(value) {
  if (value === null) return { 'as a number': 0, 'as text': '' };
  if (typeof value === 'boolean') return { flipped: !value, 'as a number': Number(value) };
  if (typeof value === 'number')
    return {
      raised: value + 1,
      'as a fraction': value + 0.5,
      'as text': `${value}`,
    };
  if (typeof value === 'string')
    return {
      changed: value.slice(0, -1) + (value.endsWith('0') ? '1' : '0'),
      'in capitals': value.toUpperCase(),
      'with a space': `${value} `,
      'as a list': [value],
    };
  if (!Array.isArray(value))
    return { 'with an extra field': { ...value, extra: 1 }, 'as a list': Object.values(value) };
  return {
    emptied: [],
    reversed: value.toReversed(),
    'with an extra item': [...value, value[0]],
    'as an object': { ...value },
  };
}

const withLine = (lines, at, line, name) => ({
  name: `line ${at + 1} (${lines[at].type}): ${name}`,
  record: write(lines.with(at, line)),
  line: at + 1,
  latest: at + 1,
});

/** Every JSON value changed, retyped and removed, and every object and list added to. */
export function* jsonChanges(record) {
  const lines = parse(record);
  for (const [at, line] of lines.entries()) {
    for (const { value, path } of nodesOf(line)) {
      const variants = {
        ...variantsOf(value),
        'as null': null,
        ...(path.length > 0 && { removed: undefined }),
      };
      for (const [how, variant] of Object.entries(variants)) {
        if (JSON.stringify(variant) === JSON.stringify(value)) continue;
        yield withLine(lines, at, replaced(line, path, variant), `.${path.join('.')} ${how}`);
      }
    }
    const other = { ballot: 'audit', audit: 'ballot', bid: 'ballot' }[line.type];
    if (other) yield withLine(lines, at, { ...line, type: other }, `relabelled ${other}`);
  }
}

const LISTED = ['ballot', 'audit', 'bid', 'replacement'];

/** Every line dropped, doubled, swapped with the next, and moved to the start and to the end. */
export function* lineChanges(record) {
  const lines = parse(record);
  function* change(name, changed, leeway = 0) {
    const at = lines.findIndex((line, i) => line !== changed[i]);
    const first = at < 0 ? lines.length : at;
    if (changed.length === lines.length && at < 0) return;
    // Only the closing shows that the list is another, and only their end that a share is missing.
    const group = [LISTED, ['share']].find((types) => types.includes(lines[first]?.type));
    const end = changed.findIndex((line, i) => i >= first && !group?.includes(line.type));
    yield {
      name,
      record: write(changed),
      line: first + 1,
      latest: Math.max(end, first, leeway) + 1,
    };
  }
  for (const [at, line] of lines.entries()) {
    const [name, without] = [`line ${at + 1} (${line.type})`, lines.toSpliced(at, 1)];
    // No signature covers which objections there are, so one is missed only where it turns up.
    const isUnsealed = line.type === 'complaint';
    if (!isUnsealed) yield* change(`${name} dropped`, without);
    yield* change(`${name} doubled`, lines.toSpliced(at, 0, line));
    for (const to of new Set([0, at + 1, lines.length]))
      yield* change(
        `${name} moved to ${to + 1}`,
        without.toSpliced(to, 0, line),
        isUnsealed ? to : 0,
      );
  }
}

/** No point, scalar or hash is shorter than this, so none is passed over. */
const STRIDE = 31;

function* editsOf(bytes, isThorough) {
  const flip = (at) => ({ name: `byte ${at}`, edited: Buffer.from(bytes.with(at, bytes[at] ^ 1)) });
  if (!isThorough) return yield flip(bytes.length >> 1);
  for (const at of [0, 2, 3, 4, 5, 13, 14, 15]) yield flip(at);
  for (let at = bytes.length - 1; at > 15; at -= STRIDE) yield flip(at);
  yield { name: 'a byte short', edited: bytes.subarray(0, -1) };
  yield { name: 'a byte long', edited: Buffer.concat([bytes, Buffer.of(0)]) };
}

/**
 * A bit of every field of the first binary value of each shape, and one bit of every other value.
 * With `signAgain(original, edited)`, the changes are to messages alone, and it gives their line's
 * new `bytes` and `code`.
 */
export function* binaryChanges(record, signAgain = undefined) {
  const lines = parse(record);
  const shapes = new Set();
  for (const [at, line] of lines.entries()) {
    if (signAgain && ['terms', 'roll', 'result'].includes(line.type)) continue;
    for (const { value, path } of nodesOf(line)) {
      if (typeof value !== 'string' || !value.startsWith('sV0B')) continue;
      const bytes = Buffer.from(value, 'base64');
      const shape = `${line.type} ${line.counts} ${bytes.length}`;
      for (const { name, edited } of editsOf(bytes, !shapes.has(shape))) {
        const { bytes: message, code } = signAgain?.(bytes, edited) ?? { bytes: edited };
        // A new signature may have undone the change.
        if (signAgain && isSameButSignature(bytes, message)) continue;
        const changed = {
          ...replaced(line, path, message.toString('base64')),
          ...(code && { code }),
        };
        yield withLine(lines, at, changed, `.${path.join('.')}: ${name}`);
      }
      shapes.add(shape);
    }
  }
}

function isSameButSignature(original, message) {
  const start = original[3] === KIND.bid ? 93 : original.length - 97;
  const blanked = (bytes) => Buffer.from(bytes).fill(0, start, Math.min(start + 97, bytes.length));
  return blanked(original).equals(blanked(message));
}
