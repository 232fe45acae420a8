// What a trustee is doing, and whether its owner may leave, in plain words.
import type { FollowStatus } from 'blindsum/board';
import { codeOf, plainly } from '../shared/failure.js';
import { verdict } from '../shared/verdict.js';
import { moment } from '../shared/words.js';
import type { Kind } from './kinds.js';

const STAY =
  'Keep this page open, and it does the rest. If you close it, the others wait until you come back to this link.';

export function newsOf(
  { step, message }: FollowStatus,
  { entry, activity }: Kind,
  windowEndsAt: string,
): HTMLElement {
  switch (step) {
    case 'awaiting-roll':
      return verdict('wait', 'The organiser has not finished setting up', 'Come back later.');
    case 'awaiting-trustees':
    case 'making-key':
      return verdict('wait', 'The key is being made', message, STAY);
    case 'open':
      return verdict(
        'good',
        'The key is made',
        `Announce the fingerprint below. Then come back to this link, in this browser, when ${activity.toLowerCase()} has closed. You can close the page meanwhile.`,
      );
    case 'checking':
      return verdict('wait', `Checking every ${entry}…`);
    case 'complaint-window':
      return verdict(
        'wait',
        `Waiting for complaints until ${moment(windowEndsAt)}`,
        'If this page stays open, it goes on by itself, and asks you again after a complaint. Or come back after that time, and approve once more.',
      );
    case 'awaiting-endorsements':
      return verdict('wait', 'Waiting for more trustees to approve', STAY);
    case 'offline':
      return verdict('warn', 'No connection to the server', 'This page keeps trying.');
    default:
      return verdict('wait', 'Opening the result, with the other trustees', STAY);
  }
}

export function failureOf(error: unknown): HTMLElement {
  if (codeOf(error) !== 'INVALID_RECORD')
    return verdict('bad', 'This trustee has stopped', plainly(error));
  return verdict(
    'bad',
    'The list is not honest, so your key will not open it',
    plainly(error),
    'Tell the other trustees and the organiser.',
  );
}
