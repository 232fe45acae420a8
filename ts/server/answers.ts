// What each route answers. routes.ts has checked its parameters, and bounds its body.
import type { Board } from '../board/board.js';
import type { Terms } from '../board/terms.js';
import { BOARDS_PATH, parseObject } from '../client/protocol.js';
import { notFound } from '../http/refusal.js';
import type { Host } from '../parties/host.js';
import { invalid } from '../runtime/errors.js';
import { creationGuard } from './creation.js';
import { openApiDocument } from './openapi.js';
import { type Answer, type ParameterName, type RouteName, SCHEMAS } from './schema.js';
import type { Settings } from './settings.js';

export interface Asked {
  request: Request;
  parameters: Partial<Record<ParameterName, string>>;
  /** Reads the body, within the route's limit or a lower one. */
  body(maxBytes?: number): Promise<Uint8Array>;
  /** Runs a wait, if there is room for one. Its signal fires if the caller or the server leaves. */
  hold<T>(wait: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

export type Answers = { [Name in RouteName]: (asked: Asked) => Promise<Answer<Name>> };

/** Lets an entry for another board be read, so that its refusal can say what is wrong with it. */
const SPARE_BYTES = 2 ** 16;

function termsIn(bytes: Uint8Array): Terms {
  const body = parseObject(new TextDecoder().decode(bytes));
  if (SCHEMAS.NewBoard.safeParse(body).success) return body?.terms as Terms;
  throw invalid('The body must be a JSON object with "terms" alone, as the library makes them.');
}

export function answersOf(settings: Settings, host: () => Promise<Host>): Answers {
  const allowedTerms = creationGuard(settings);
  const ofBoard =
    <T>(answer: (board: Board, asked: Asked) => Promise<T>) =>
    async (asked: Asked): Promise<T> => {
      const board = await (await host()).find(asked.parameters.id as string);
      if (board) return answer(board, asked);
      throw notFound('This server has no such board.', 'Check that the address is whole.');
    };
  return {
    host: async () => ({ credential: await (await host()).credential() }),
    async create({ request, body }) {
      const terms = await allowedTerms(request, async () => termsIn(await body()));
      return { id: (await (await host()).create(terms)).id };
    },
    async openApi({ request }) {
      const { pathname } = new URL(request.url);
      return openApiDocument(pathname.slice(0, pathname.lastIndexOf(BOARDS_PATH)));
    },
    opening: ofBoard((board) => board.opening()),
    state: ofBoard((board, { parameters: { after, seconds }, hold }) => {
      if (after === undefined) return board.state();
      const wait = { after: Number(after), seconds: seconds ? Number(seconds) : undefined };
      return hold((signal) => board.state({ ...wait, signal }));
    }),
    rollPage: ofBoard((board, { parameters }) => board.rollPage(Number(parameters.page))),
    membership: ofBoard(async (board, { parameters }) => ({
      membership: (await board.membership(parameters.credential as string)) ?? null,
    })),
    submit: ofBoard(async (board, { body }) => {
      const { rules } = await board.archive.opening();
      return board.submit(await body(rules.maxBytes + SPARE_BYTES));
    }),
    lookup: ofBoard(async (board, { parameters }) => ({
      inclusion: (await board.lookup(parameters.code as string)) ?? null,
    })),
    post: ofBoard(async (board, { body }) => {
      await board.post(await body());
      return { taken: true };
    }),
    complaints: ofBoard(async (board) => ({ complaints: await board.complaints() })),
    turn: ofBoard(
      async (board, { parameters: { run, trustee, part } }) =>
        (await board.turn(run as string, Number(trustee), Number(part))) ?? new Uint8Array(),
    ),
    record: ofBoard(async (board) => board.record()),
  };
}
