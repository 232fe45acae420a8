// Checks an audit on this device. Nothing of it goes to the server.
import { checkAudit, type Election } from 'blindsum/voting';
import { element } from '../shared/dom.js';
import { grouped } from '../shared/words.js';
import { answerList } from './answers.js';

export async function describeAudit(election: Election, audit: Uint8Array): Promise<Node[]> {
  const { trackingCode, answers } = await checkAudit(election, audit);
  return [
    element('p', {}, 'The ballot with this code held the answers below. Compare both with yours.'),
    element('code', { className: 'code' }, grouped(trackingCode)),
    await answerList(election.manifest.questions, answers),
  ];
}
