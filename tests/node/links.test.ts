import { Credential } from 'blindsum/board';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { linkTo, parseLink } from '../../dist/node/cli/roles/links.js';
import { asVisibleJson } from '../../dist/node/cli/roles/text.js';
import { holdsSecretText } from '../../dist/node/secrets.js';
import { fails, hex, range } from '../support/helpers.js';

const ID = 'ab'.repeat(32);
const BOARD = `https://example.org/club/v1/boards/${ID}`;

it.each([
  BOARD,
  `${BOARD}/`,
  `${BOARD}/record`,
  `https://example.org/club/board.html#${ID}`,
  `https://example.org/club/board.html?from=mail#${ID.toUpperCase()}`,
  `https://example.org/club/#${ID}`,
  ` <https://example.org/club/board.html#${ID.slice(0, 9)}\r\n${ID.slice(9)}>\n`,
])('finds the board of %j', (text) => {
  expect(parseLink(text)).toEqual({ url: BOARD, secret: undefined });
});

it('writes an invitation as the pages do, and keeps its secret out of the address', () => {
  const link = linkTo('trustee.html', BOARD, Uint8Array.of(0xfb, 0xff, 0xfe, 1));
  expect(link).toBe(`https://example.org/club/trustee.html#${ID}.-__-AQ`);
  const { url, secret } = parseLink(link);
  expect([url, hex(secret)]).toEqual([BOARD, 'fbfffe01']);
});

it('repeats no part of a damaged link', async () => {
  for (const text of [`https://example.org/a.html#${ID.slice(1)}.hunter2`, 'https://[#hunter2'])
    expect((await fails(() => parseLink(text), 'INVALID_ARGUMENT')).message).not.toMatch(/hunter2/);
});

it('knows every invitation for a secret', async () => {
  for (const credential of await Promise.all(range(20).map(() => Credential.generate())))
    expect(holdsSecretText(linkTo('ballot.html', BOARD, credential.toBytes()))).toBe(true);
});

it('shows any text whole, on one line, with nothing that a terminal obeys', () => {
  const unit = fc.oneof(
    fc.constantFrom(...'\u001b\u009b\u202e\u2028\n"\\'),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const shown = asVisibleJson(text);
      expect([JSON.parse(shown), /[\p{Cc}\p{Cf}\p{Zl}]/u.test(shown)]).toEqual([text, false]);
    }),
    { seed: 1 },
  );
});
