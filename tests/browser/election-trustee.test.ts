import {
  Credential,
  complain,
  hostBoards,
  memoryStorage,
  publish,
  replaceCredential,
  send,
} from 'blindsum/board';
import { Election, encryptBallot, verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import {
  give,
  join,
  MARKUP,
  PASSPHRASE,
  restore,
  storeOf,
  unfold,
  useDemo,
} from '../demo/election.js';
import { byKeyboard } from '../demo/keyboard.js';
import { textOf } from '../support/board.js';
import { describeWith } from '../support/needs.js';

const NAMES = ['Ann', 'Bob', 'Cy', 'Dee', MARKUP];

describeWith(['Chromium'], "a trustee's page", () => {
  const demo = useDemo();
  const arrive = useBrowsers();
  const publishWith = (trusteeNames, settings = {}) =>
    demo.publish({
      ...{ trusteeNames, trustees: trusteeNames.length, minBallots: 1, ...settings },
      members: NAMES.map((name) => ({ name })),
    });

  /** The test plays every trustee but the first. Gives a function that makes a voter's ballot. */
  async function makeKey({ board, stores, trustee, voters }) {
    await Promise.all(stores.slice(1).map((_, at) => trustee(at + 2, { untilOpen: true })));
    const election = await Election.fetch(board);
    return async (at) => (await encryptBallot(election, voters[at], [[1, 0]])).cast();
  }

  it('shows what is signed, needs a backup, resumes, moves, and retires the key', async () => {
    const election = await publishWith(['Tam', 'Ula']);
    const { board, voters, organiser } = election;
    const link = election.trusteeLink(1);
    const phone = await arrive(link); // only looks, which leaves an unused key there
    await phone.sees('Read what you are about to sign');
    expect(await phone.downloaded()).toBeLessThan(100_000);

    const first = await arrive(link);
    const { press, type } = byKeyboard(first);
    for (const text of ['You are Tam', 'Well?', 'Tam and Ula. It takes 2', ...NAMES])
      await first.sees(text);
    await press('Approve, and make the key');
    await first.sees('Save your backup first');
    await type('A passphrase', PASSPHRASE);
    await type('The same again', 'something else');
    await press('Save my backup');
    await first.sees('passphrases differ');
    expect((await board.state()).trustees[0].hasJoined).toBe(false);
    const backup = await join(first);
    await first.sees('Waiting for Ula');
    await first.page.close();
    await (await arrive(election.trusteeLink(2), { beside: first })).sees('Nobody may hold two');
    const back = await arrive(link, { beside: first });
    const ballotOf = await makeKey(election);
    await back.sees('The key is made');
    await back.sees('Announce the key');
    const announced = await back.page.textContent('#fingerprint');
    expect(announced.replaceAll(' ', '')).toBe((await Election.fetch(board)).id);
    await back.page.context().close();

    for (const at of [0, 1]) await send(board, await ballotOf(at));
    const credential = (await Credential.generate()).publicCredential;
    await replaceCredential(board, organiser, { lost: voters[2].publicCredential, credential });
    await election.close();
    await complain(board, { credential: voters[3], text: MARKUP });
    await phone.page.reload();
    await phone.sees('This invitation has been used');
    await restore(phone, backup, 'not the passphrase');
    await phone.sees('The passphrase is wrong');
    await restore(phone, backup);
    for (const text of [
      '2 ballots, from 5 voters',
      'Cy. Ask them',
      `Complaint from Dee: ${MARKUP}`,
      'came from a backup',
    ])
      await phone.sees(text);
    expect((await board.state()).trustees[0].endorsement).toBeNull();
    await byKeyboard(phone).press('Approve this list');
    await phone.sees('Waiting for more trustees');
    await election.trustee(2);
    await phone.sees('The result is out');

    const keys = async () =>
      Object.keys(await storeOf(phone)).filter((name) => name.endsWith('-identity'));
    expect(await keys()).toHaveLength(1);
    await phone.press('Destroy my key');
    await phone.press('Destroy it');
    await phone.sees('You have destroyed your key');
    expect(await keys()).toEqual([]);
  });

  it('opens 2 of 3 once its owner states that the third is gone', async () => {
    const election = await publishWith(['Tam', 'Ula', 'Vic']);
    const trustee = await arrive(election.trusteeLink(1));
    await join(trustee);
    await send(election.board, await (await makeKey(election))(0));
    await election.close();
    const second = election.trustee(2, { gone: [3] });
    await trustee.press('Approve this list');
    await trustee.sees('Waiting for more trustees');
    await unfold(trustee, 'gone for good');
    await trustee.page.getByLabel('Vic').check();
    await trustee.press('Save my statement');
    await trustee.press('Yes, I know it');
    await second;
    await trustee.page.getByRole('link', { name: 'See the result' }).click();
    await trustee.sees('Tam reported Vic gone for good');
    const { statements } = await verifyElection(await textOf(election.board.record()));
    expect(statements).toContainEqual({ trustee: 1, gone: [3] });
  });

  it("opens nothing once a voter's receipt shows that the server dropped a ballot", async () => {
    const election = await publishWith(['Tam', 'Ula'], { complaintSeconds: 3600 });
    const { board, manifest } = election;
    const trustee = await arrive(election.trusteeLink(1));
    await join(trustee);
    const ballotOf = await makeKey(election);
    // The server signs for a ballot on a second list, which it never publishes.
    const hidden = memoryStorage();
    await hidden.keepKey(await demo.storage.keepKey(new Uint8Array()));
    const fork = await publish(await hostBoards(hidden), manifest);
    const { joins, deals, confirmations } = await board.opening();
    for (const text of [...joins, ...deals, ...confirmations])
      await fork.post(Buffer.from(text, 'base64'));
    const dropped = await send(fork, await ballotOf(0));
    const kept = await send(board, await ballotOf(1));
    await election.close();

    await trustee.press('Approve this list');
    await trustee.sees('Waiting for complaints until');
    await unfold(trustee, 'their receipt');
    await give(trustee, 'The receipt file', JSON.stringify({ ...kept, position: 1 }));
    await trustee.sees('it proves nothing');
    await give(trustee, 'The receipt file', JSON.stringify(kept));
    await trustee.sees('The receipt is genuine');
    await trustee.sees('Read what you are about to open');
    await give(trustee, 'The receipt file', JSON.stringify(dropped));
    await trustee.sees('your key will not open it');
    await trustee.page.reload();
    await trustee.sees('your key will not open it');
    expect((await board.state()).trustees[0].endorsement).toBeNull();

    const voter = await arrive(election.publicLink);
    await voter.sees('Check a ballot');
    await give(voter, 'A saved receipt', JSON.stringify(dropped));
    await voter.sees('Your ballot is missing from the list');
    await voter.press('Complain');
    await voter.sees('the closed list does not bear it out');
  });
});
