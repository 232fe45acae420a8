// JSON as people type it, with comments, commas before a bracket, or a code fence around it.
import jsonc from 'jsonc-parser';
import { BlindsumError } from '../../runtime/errors.js';
import { CODE_FENCE } from '../text.js';

const MAX_DEPTH = 32;

/** A list or an object that has not ended yet. */
interface Open {
  names: Set<string>;
  values: unknown[];
}

/** `name` is the file's. No message quotes the text, which may be a voter's answers. */
export function parseJson(text: string, name: string): unknown {
  if (text.trim() === '')
    throw new BlindsumError('INVALID_ARGUMENT', `${name} is empty.`, 'Check it.');
  const refuse = (line: number, fault: string): never => {
    throw new BlindsumError('INVALID_ARGUMENT', `${name}, line ${line + 1}: ${fault}`);
  };
  const outer: Open[] = [];
  let open: Open = { names: new Set(), values: [] };
  const begin = (_offset: number, _length: number, line: number): void => {
    if (outer.push(open) > MAX_DEPTH) refuse(line, 'This is nested too deeply. Check the file.');
    open = { names: new Set(), values: [] };
  };
  const end = (value: unknown): void => {
    open = outer.pop() as Open;
    open.values.push(value);
  };
  jsonc.visit(
    text.replace(/^`.*/gm, (line) => line.replace(CODE_FENCE, '')),
    {
      onArrayBegin: begin,
      onObjectBegin: begin,
      onArrayEnd: () => end(open.values),
      onObjectEnd: () =>
        end(Object.fromEntries(Array.from(open.names, (key, at) => [key, open.values[at]]))),
      onObjectProperty(key, _offset, _length, line) {
        if (open.names.has(key)) refuse(line, 'This repeats a name in one object. Keep one.');
        open.names.add(key);
      },
      onLiteralValue: (value) => open.values.push(value),
      onError: (_code, _offset, _length, line) =>
        refuse(
          line,
          'This is not JSON. It needs straight double quotes around text, plain numbers, and commas between items.',
        ),
    },
    { allowTrailingComma: true },
  );
  return open.values[0];
}

/** A whole number or a truth value that was typed in quotes, without them. */
export function unquoted(value: unknown): unknown {
  const isLiteral = typeof value === 'string' && /^\s*(0|[1-9]\d*|true|false)\s*$/.test(value);
  return isLiteral ? JSON.parse(value.trim()) : value;
}
