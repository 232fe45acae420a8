// The form over `recommend`.
import type { Needs, Recommendation } from 'blindsum';
import { onPress } from '../shared/actions.js';
import { byId, setText } from '../shared/dom.js';
import { plainly } from '../shared/failure.js';
import { copy } from '../shared/files.js';
import { codeFor } from './code.js';
import { offerLevels, textOf } from './controls.js';
import { desk } from './lab.js';
import { wholeNumber } from './numbers.js';
import { inWordsOfForm } from './refusals.js';

const isChecked = (id: string): boolean => byId<HTMLInputElement>(id).checked;

function readNeeds(): Needs {
  return {
    valueBits: wholeNumber(textOf('value-bits'), 'valueBits'),
    additions: wholeNumber(textOf('additions'), 'additions'),
    operation: textOf('operation') as Needs['operation'],
    security: Number(textOf('least-security')) as Needs['security'],
    proofs: isChecked('range-proofs') ? ['range'] : [],
    threshold: isChecked('threshold'),
    constantTime: isChecked('constant-time'),
    interop: isChecked('interop'),
  };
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
      setText(byId('advice-problem'), inWordsOfForm(plainly(error)));
      byId('advice').hidden = true;
    }
  };
  onPress(byId('copy'), () => copy(byId('code').textContent, 'the code'));
  offerLevels('least-security');
  byId('needs').oninput = draw;
  byId('needs').onsubmit = (event) => event.preventDefault();
  draw();
}
