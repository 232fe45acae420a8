import { toText } from 'blindsum';
import { Credential, fetchMembership } from 'blindsum/board';
import { connectBoard } from 'blindsum/client';
import { Election, encryptBallot } from 'blindsum/voting';

const [url = '', secret = ''] = location.hash.slice(1).split('!');
const board = connectBoard(url);
const [election, credential] = await Promise.all([
  Election.fetch(board),
  Credential.import(secret),
]);
const membership = await fetchMembership(board, credential.publicCredential);
const answers = [[0, 1, 0, 0, 1, 0, 0, 0, 0, 0]];
const ballot = await encryptBallot(election, credential, answers, { membership });
const text = toText(await ballot.cast());
document.body.appendChild(document.createElement('output')).value = text;
