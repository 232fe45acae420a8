// Runs whose messages travel in signed parts, over a relay that sides with a cheat.
import { expect, it } from 'vitest';
import { Activity } from '../../dist/runtime/activity.js';
import { BaseTrustee } from '../../dist/threshold/base-trustee.js';
import { mix } from '../../dist/threshold/joint/mix.js';
import { openRun } from '../../dist/threshold/joint/open-run.js';
import { exchangeOver } from '../../dist/threshold/joint/parts.js';
import { jointKey, rawsOf } from '../support/joint.js';
import { blames } from '../support/trustees.js';

const joint = await jointKey(2, 2);
const { ceremony, acting, trustees } = joint;
const rows = { width: 1, bytes: rawsOf(joint, [1, 2]) };

/** Mixes as the trustees who have `shares`, over each trustee's list of parts. */
function mixOver(sent, shares = new Map()) {
  const id = new Uint8Array(32);
  const { committee } = ceremony;
  const parts = {
    get: async (trustee, number) => sent[trustee][number],
    async put(body, trustee) {
      sent[trustee].push(await BaseTrustee.write(trustees[trustee - 1], committee, 'turn', body));
    },
  };
  return Activity.run({}, (activity) => {
    const exchange = exchangeOver(committee, id, parts, activity);
    return mix(openRun({ ceremony, acting, id, shares, exchange, activity }), rows);
  });
}

it('does not call a trustee a cheat for answering one of two versions of a turn', async () => {
  const [first, second] = [0, 1].map(() => ({ 1: [], 2: [] }));
  for (const sent of [first, second]) {
    const mixed = await mixOver(sent, joint.shares);
    expect(await mixOver(sent)).toEqual(mixed);
  }
  // Trustee 1 has signed two shuffles that hold, and trustee 2 was given the first.
  await blames(mixOver({ 1: second[1], 2: first[2] }), 2, false, 'WRONG_STATE');
});
