// Finds the grant of a request's token, and limits guesses.
//
// Behind a proxy a guesser looks like any other caller, so to refuse a right token after many wrong
// ones would let anybody lock everybody out. A right token is therefore always accepted. Past the
// limit, the verdict on a token that is short enough to be guessed is delayed, right or wrong, so a
// guesser learns nothing by hanging up early.
import { timingSafeEqual } from 'node:crypto';
import { MIN_TOKEN_LENGTH } from '../../client/protocol.js';
import { toText } from '../../core/text.js';
import { tooMany } from '../../http/refusal.js';
import { BlindsumError } from '../../runtime/errors.js';
import { type Grant, hashOf } from './tokens.js';

const WINDOW_MS = 60_000;
/** How many different wrong tokens a window allows. Repeating a stale token counts once. */
const MAX_GUESSES = 10;
const DELAY_MS = 500;
/** A token of this length holds 128 bits, even in hexadecimal. */
const UNGUESSABLE_LENGTH = 32;

const unauthorized = (fault: string, hint?: string): BlindsumError =>
  new BlindsumError('UNAUTHORIZED', `The token is ${fault}.`, hint);

export class Authenticator {
  readonly #grants: readonly Grant[];
  /** The hashes of this window's wrong tokens. */
  readonly #guesses = new Set<string>();
  #windowEnd = 0;

  constructor(grants: readonly Grant[]) {
    this.#grants = grants;
  }

  async grantOf(header: string | undefined): Promise<Grant> {
    const token = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
    if (token === undefined)
      throw unauthorized('missing', 'Send the header "Authorization: Bearer <token>".');
    // A token that is configured by its hash shows its length only here.
    if (token.length < MIN_TOKEN_LENGTH)
      throw unauthorized(
        `too short: a service accepts none of under ${MIN_TOKEN_LENGTH} characters`,
      );
    const offered = hashOf(token);
    const guess = toText(offered);
    const seconds = this.#secondsOfLimit(guess);
    if (seconds > 0 && token.length < UNGUESSABLE_LENGTH)
      await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
    // Hashes have one length and all are compared, so the time says nothing of any token.
    const [grant] = this.#grants.filter(({ hash }) => timingSafeEqual(hash, offered));
    if (grant) return grant;
    if (seconds > 0) throw tooMany('The token is wrong, like too many before it.', seconds);
    this.#guesses.add(guess);
    throw unauthorized('wrong', 'Check that it is for this service, and was copied whole.');
  }

  /** The seconds left in the window if this guess is past the limit, and otherwise 0. */
  #secondsOfLimit(guess: string): number {
    const now = performance.now();
    if (now >= this.#windowEnd) {
      this.#guesses.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    const isWithin = this.#guesses.size < MAX_GUESSES || this.#guesses.has(guess);
    return isWithin ? 0 : Math.ceil((this.#windowEnd - now) / 1000);
  }
}
