// The frozen databases of boards. Each has an open election with two ballots, which must go on.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { Credential, checkReceipt, closeBoard, follow, hostBoards, send } from 'blindsum/board';
import { postgresStorage, sqliteStorage } from 'blindsum/node';
import { Election, encryptBallot, verifyElection } from 'blindsum/voting';
import { expect, it, onTestFinished } from 'vitest';
import { PostgresServer } from '../../scripts/postgres.js';
import { FIXTURES_V2, samplesIn, storeOf } from '../support/fixtures.js';
import { fails, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';

const FOLDER = join(FIXTURES_V2, 'databases');
const { fixture, jsonFixture } = samplesIn(FOLDER);
const scratch = scratchFolder();

async function expectToFinish(storage, { id, organiser, voters, store, receipts }) {
  const host = await hostBoards(storage);
  onTestFinished(() => host.close().then(storage.close));
  const board = await host.find(id);
  const election = await Election.fetch(board);
  const vote = async (secret) =>
    send(
      board,
      await (await encryptBallot(election, await Credential.import(secret), [[1, 0]])).cast(),
    );
  await fails(vote(voters[0]), 'DUPLICATE_BALLOT');
  const last = await vote(voters[2]);
  await closeBoard(board, await Credential.import(organiser));
  await follow(board, { store: storeOf(store), approve: () => true });
  expect(await checkReceipt(board, receipts[0])).toEqual({ status: 'counted', isFinal: true });
  const { results } = await verifyElection(board.record(), { receipts: [...receipts, last] });
  expect(results[0].totals).toEqual([1, 2]);
}

it('finishes the election in the SQLite file', async () => {
  const path = join(scratch, 'boards.sqlite');
  copyFileSync(join(FOLDER, 'boards.sqlite'), path);
  await expectToFinish(await sqliteStorage(path), jsonFixture('parties.json').sqlite);
});

describeWith(['PostgreSQL'], 'a dump of PostgreSQL', () => {
  it('is restored, and its election finishes', async () => {
    const server = await new PostgresServer().start();
    onTestFinished(() => server.close());
    const url = await server.newDatabase();
    await PostgresServer.query(url, String(fixture('boards.sql')));
    await expectToFinish(await postgresStorage(url), jsonFixture('parties.json').postgres);
  });
});
