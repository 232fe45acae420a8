// The form over `recommend`.
import type { Needs, Recommendation } from 'blindsum';
import { byId, messageOf } from '../dom.js';
import { offerLevels, textOf, wholeNumber } from './controls.js';
import { desk } from './lab.js';

const isChecked = (id: string): boolean => byId<HTMLInputElement>(id).checked;

function readNeeds(): Needs {
  return {
    valueBits: wholeNumber(textOf('value-bits'), 'The count of bits'),
    additions: wholeNumber(textOf('additions'), 'The count of additions'),
    operation: textOf('operation') as Needs['operation'],
    security: Number(textOf('least-security')) as Needs['security'],
    proofs: isChecked('range-proofs') ? ['range'] : [],
    threshold: isChecked('threshold'),
    constantTime: isChecked('constant-time'),
    interop: isChecked('interop'),
  };
}

function literal(options: object): string {
  const lines = Object.entries(options).map(
    ([name, value]) => `  ${name}: ${typeof value === 'string' ? `'${value}'` : value},\n`,
  );
  return `{\n${lines.join('')}}`;
}

/** Trustees never call `generateKeys`, which would give one party the whole key. */
function codeFor({ scheme, options, table }: Recommendation, { threshold }: Needs): string {
  const forTable = table ? [`const table = await DlogTable.create(${literal(table)});`] : [];
  if (threshold)
    return [
      '// For the trustees of blindsum/threshold',
      `const options = ${literal(options)};`,
      ...forTable,
    ].join('\n');
  return [
    `import { generateKeys } from 'blindsum/${scheme}';`,
    ...(table ? ["import { DlogTable } from 'blindsum/dlog';"] : []),
    `\nconst keys = await generateKeys(${literal(options)});`,
    ...forTable,
  ].join('\n');
}

export function startAdvice(adopt: (answer: Recommendation) => void): void {
  let latest = 0;
  const draw = async (): Promise<void> => {
    const ticket = ++latest;
    try {
      const needs = readNeeds();
      const answer = await desk.run('recommend', needs);
      if (ticket !== latest) return;
      byId('advised').textContent = answer.scheme;
      byId('reason').textContent = answer.reason;
      byId('code').textContent = codeFor(answer, needs);
      byId('adopt').onclick = () => adopt(answer);
      byId('advice-problem').textContent = '';
      byId('advice').hidden = false;
    } catch (error) {
      if (ticket !== latest) return;
      byId('advice-problem').textContent = messageOf(error);
      byId('advice').hidden = true;
    }
  };
  offerLevels('least-security');
  byId('needs').oninput = draw;
  byId('needs').onsubmit = (event) => event.preventDefault();
  draw();
}
