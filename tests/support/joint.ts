// Runs of the trustees in one process, over the internal API.

import { Activity } from '../../dist/runtime/activity.js';
import { ThresholdKey, Trustee } from '../../dist/threshold/index.js';
import { openRun } from '../../dist/threshold/joint/open-run.js';
import { range } from './helpers.js';
import { makeKey } from './trustees.js';

/** A shared key, and each trustee's secret share of it by the trustee's number. */
export async function jointKey(threshold, count) {
  const { key, trustees } = await makeKey(threshold, count);
  const ceremony = ThresholdKey.ceremonyOf(key);
  const shareOf = (trustee) =>
    Activity.run({}, (activity) => Trustee.secretShare(trustee, ceremony, activity));
  const shares = new Map();
  for (const [at, trustee] of trustees.entries()) shares.set(at + 1, await shareOf(trustee));
  return { key, trustees, ceremony, shares, acting: range(threshold, 1) };
}

const ID = new Uint8Array(32);

const inRun = ({ ceremony, acting, id = ID }, shares, exchange, protocol) =>
  Activity.run({}, (activity) =>
    protocol(openRun({ ceremony, acting, id, shares, exchange, activity })),
  );

/** Plays every trustee, and gives the result and the messages as `{ trustee, name, message }`. */
export async function played(joint, protocol) {
  const sent = [];
  const exchange = {
    send: async (trustee, message, name) => sent.push({ trustee, name, message }),
  };
  return { result: await inRun(joint, joint.shares, exchange, protocol), sent };
}

/** Checks messages as a verifier. */
export async function replayed(joint, sent, protocol) {
  const left = [...sent];
  const next = async (wanted) => {
    const at = left.findIndex(({ trustee }) => trustee === wanted);
    return at < 0 ? undefined : left.splice(at, 1)[0].message;
  };
  const exchange = { receive: next };
  const result = await inRun(joint, new Map(), exchange, protocol);
  if (left.length > 0) throw new Error(`${left.length} messages were never read.`);
  return result;
}

/**
 * Runs each acting trustee as a party of its own, and gives a promise for each and the messages.
 * All stop once one has failed.
 */
export function apart(joint, protocol) {
  const sent = [];
  const wake = [];
  let hasFailed = false;
  const wakeAll = () => {
    for (const resume of wake.splice(0)) resume();
  };
  const parties = joint.acting.map((own) => {
    const counts = new Map();
    const exchange = {
      async send(trustee, message, name) {
        sent.push({ trustee, name, message });
        wakeAll();
      },
      async receive(wanted) {
        const count = counts.get(wanted) ?? 0;
        counts.set(wanted, count + 1);
        for (;;) {
          const found = sent.filter(({ trustee }) => trustee === wanted)[count];
          if (found) return found.message;
          if (hasFailed) throw new Error('The other party has stopped.');
          await new Promise((resume) => wake.push(resume));
        }
      },
    };
    const shares = new Map([[own, joint.shares.get(own)]]);
    const party = inRun(joint, shares, exchange, protocol);
    party.catch(() => {
      hasFailed = true;
      wakeAll();
    });
    return party;
  });
  return { parties, sent };
}

/** The raw ciphertexts of some plaintexts, one after another. */
export const rawsOf = ({ key: { publicKey } }, values) =>
  Buffer.concat(values.map((value) => publicKey.toRaw(publicKey.encrypt(value))));
