// What anyone can ask of a board: how far it has come, and what became of one entry.
import { existsSync } from 'node:fs';
import type { CheckedTerms } from '../../../board/application.js';
import { Board } from '../../../board/board.js';
import { readCode } from '../../../board/fields.js';
import {
  type BoardLink,
  type BoardState,
  rollAt,
  type TrusteeState,
  termsAt,
} from '../../../board/link.js';
import type { Receipt } from '../../../board/receipt.js';
import { applicationOf } from '../../../parties/applications.js';
import { checkReceipt } from '../../../parties/sender.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { safeCsv } from '../csv/output.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { signal } from '../terminal.js';
import { type BoxOptions, type NetworkOptions, withBoard } from './board.js';
import { checkOutput } from './outputs.js';
import { readReceipt, writeReceipt } from './receipts.js';
import { trusteeLabel } from './terms.js';
import { asVisibleJson } from './text.js';

function lastStepOf(trustee: TrusteeState): string {
  if (trustee.hasReleased) return 'decrypted';
  if (trustee.endorsement !== null) return 'endorsed';
  if (trustee.hasConfirmed) return 'confirmed';
  if (trustee.hasDealt) return 'dealt';
  return trustee.hasJoined ? 'joined' : 'invited';
}

function describeState({ json, application }: CheckedTerms, state: BoardState): string[] {
  const { entry, sender } = application.words;
  const { count, closedAt, replacedCredentials, complaints, cancellation } = state;
  const time = closedAt ? `closed: ${closedAt}` : json.closesAt && `closes: ${json.closesAt}`;
  return [
    `title: ${asVisibleJson(json.title)}`,
    `stage: ${state.stage}`,
    `${entry}s: ${count}${json.roll ? ` of ${json.roll.size} ${sender}s` : ''}`,
    ...(time ? [time] : []),
    ...state.trustees.map((one, at) => `${trusteeLabel(json, at + 1)}: ${lastStepOf(one)}`),
    ...(replacedCredentials > 0 ? [`credentials replaced: ${replacedCredentials}`] : []),
    ...(complaints > 0 ? [`complaints: ${complaints}`] : []),
    ...state.faults.map(({ reason }) => `fault: ${asVisibleJson(reason)}`),
    ...(cancellation === null ? [] : [`cancelled: ${asVisibleJson(cancellation)}`]),
  ];
}

async function printRoll(link: BoardLink, terms: CheckedTerms): Promise<void> {
  const roll = await rollAt(link, terms, { signal });
  if (!roll) throw invalid('There is no roll: anyone may take part.');
  const rows = roll.members.map(({ name = '', weight, budget = '', credential }) => [
    ...[name, weight, budget, credential],
  ]);
  await writeText([safeCsv([['name', 'weight', 'budget', 'credential'], ...rows])], {});
}

/** It prints no result, which is only the board's word until the record is verified. */
export function status(
  argument: string,
  options: NetworkOptions & { json?: boolean; roll?: boolean },
): Promise<void> {
  return withBoard(argument, options, async ({ link }) => {
    const terms = await termsAt(link, applicationOf, { signal });
    if (options.roll) return printRoll(link, terms);
    const state = await link.state({ signal });
    if (!options.json) return printLines(`board: ${link.id}`, ...describeState(terms, state));
    const { stage, count, closedAt, replacedCredentials, complaints, faults, cancellation } = state;
    const { title, closesAt } = terms.json;
    const facts = {
      ...{ id: link.id, title, stage, count, closesAt, closedAt },
      ...{ trustees: state.trustees.map(lastStepOf), replacedCredentials, complaints, faults },
      cancellation,
    };
    return printLines(asVisibleJson(facts));
  });
}

/** Only a box of version 1 holds audits. */
async function hasAudit(link: BoardLink, code: string): Promise<boolean> {
  if (!(link instanceof Board)) return false;
  return (await link.find(code)).ledger.list.placementOf(code)?.isAudit === true;
}

async function statusOf(link: BoardLink, receipt: Receipt): Promise<string> {
  const { status } = await checkReceipt(link, receipt, { signal });
  if (status !== 'broken') return status;
  const hint = receipt.signature
    ? 'Keep the receipt, give it to every trustee, and after the close "complain" with it.'
    : 'Tell the trustees. The receipt is not signed, so it is no proof.';
  throw new BlindsumError(
    'INVALID_RECORD',
    "The board's list does not bear the receipt out.",
    hint,
  );
}

/** `given` is a tracking code, or the file of a receipt. */
export async function find(given: string, options: BoxOptions & OutputOptions): Promise<void> {
  await checkOutput(options);
  const isFile = existsSync(given) || /[./\\]/.test(given);
  const held = isFile ? await readReceipt(given) : undefined;
  const code = held?.trackingCode ?? readCode(given);
  await withBoard(options.box, options, async ({ link }) => {
    const receipt = held ?? (await link.lookup(code, { signal }))?.receipt;
    if (receipt?.trackingCode !== code) {
      if (await hasAudit(link, code)) return printLines('audited');
      const { entry } = (await termsAt(link, applicationOf, { signal })).application.words;
      throw invalid(`The box has no ${entry} with this code.`, 'Check it, or cast it again.');
    }
    const found = await statusOf(link, receipt);
    if (options.out !== undefined) await writeReceipt(receipt, options);
    await printLines(found);
  });
}
