// JSON as people type it, with comments, commas before a bracket, or a code fence around it.
import { visit } from 'jsonc-parser';
import { invalid } from '../../runtime/errors.js';
import { CODE_FENCE } from '../text.js';

const MAX_DEPTH = 32;

/** A list or an object that has not ended yet. */
interface Container {
  names: Set<string>;
  values: unknown[];
}

/** Parses the text of the file `name`. No message quotes the text, which may be a voter's answers. */
export function parseJson(text: string, name: string): unknown {
  if (text.trim() === '') throw invalid(`${name} is empty.`, 'Check it.');
  const refuse = (line: number, problem: string, hint: string): never => {
    throw invalid(`${name}, line ${line + 1}: ${problem}`, hint);
  };
  const outer: Container[] = [];
  let open: Container = { names: new Set(), values: [] };
  const begin = (_offset: number, _length: number, line: number): void => {
    if (outer.push(open) > MAX_DEPTH) refuse(line, 'This is nested too deeply.', 'Check the file.');
    open = { names: new Set(), values: [] };
  };
  const end = (value: unknown): void => {
    open = outer.pop() as Container;
    open.values.push(value);
  };
  visit(
    text.replace(/^`.*/gm, (line) => line.replace(CODE_FENCE, '')),
    {
      onArrayBegin: begin,
      onObjectBegin: begin,
      onArrayEnd: () => end(open.values),
      onObjectEnd: () =>
        end(Object.fromEntries(Array.from(open.names, (key, at) => [key, open.values[at]]))),
      onObjectProperty(key, _offset, _length, line) {
        if (open.names.has(key)) refuse(line, 'This repeats a name in one object.', 'Keep one.');
        open.names.add(key);
      },
      onLiteralValue: (value) => open.values.push(value),
      onError: (_code, _offset, _length, line) =>
        refuse(
          line,
          'This is not JSON.',
          'It needs straight double quotes around text, plain numbers, and commas between items.',
        ),
    },
    { allowTrailingComma: true },
  );
  return open.values[0];
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Turns a whole number or a boolean that was typed in quotes into its value. */
export function unquoted(value: unknown): unknown {
  const isLiteral = typeof value === 'string' && /^\s*(0|[1-9]\d*|true|false)\s*$/.test(value);
  return isLiteral ? JSON.parse(value.trim()) : value;
}
