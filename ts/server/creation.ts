// Who may start a board over HTTP. All else that changes a board is signed by one of its parties.
import type { Terms } from '../board/terms.js';
import { sameBytes } from '../core/bytes.js';
import { Rate } from '../http/rate.js';
import { Refusal } from '../http/refusal.js';
import { applicationOf } from '../parties/applications.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import type { Settings } from './settings.js';

const hashOf = async (text: string): Promise<Uint8Array> =>
  new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)));

async function hasToken(request: Request, token: string | undefined): Promise<boolean> {
  const offered = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (token === undefined || offered === undefined) return false;
  // Hashes are compared, so the time says nothing of the token.
  return sameBytes(await hashOf(offered), await hashOf(token));
}

function refusal({ token }: Settings): Refusal {
  const problem = 'This server does not let you start a board.';
  return token === undefined
    ? new Refusal(403, 'UNAUTHORIZED', problem, 'Its operator decides, with token or mayCreate.')
    : new Refusal(401, 'UNAUTHORIZED', problem, 'Give its token, whole.');
}

/** Gives a function that reads a request's terms, and refuses unless their board may start. */
export function creationGuard(
  settings: Settings,
): (request: Request, read: () => Promise<Terms>) => Promise<Terms> {
  const { token, mayCreate, maxMembers } = settings;
  const rate = new Rate(settings.maxCreations);
  return async (request, read) => {
    const may = (await hasToken(request, token)) || mayCreate;
    if (!may) throw refusal(settings);
    // Any site's form can post another type, with the cookies that `mayCreate` may go by.
    if (!/^application\/json\b/i.test(request.headers.get('content-type') ?? ''))
      throw invalid('Send the terms with the header "Content-Type: application/json".');
    const given = await read();
    const { json } = await (await applicationOf(given.kind)).readTerms(given);
    if (may !== true && (await may(request, json)) !== true) throw refusal(settings);
    if ((json.roll?.size ?? 0) > maxMembers) {
      const problem = `This server takes a roll of ${maxMembers} members at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Ask its operator for more.');
    }
    rate.take((most) => `This server starts ${most} boards a minute.`);
    return given;
  };
}
