import { configure } from 'blindsum';
import { allBallots, ballotOf, boxWith, openElection } from '../election.js';
import { nobleBallots } from '../peers/ballots.js';
import { type Entrant, entrant, type Figures, race, repeat, sized } from '../timing.js';

const BALLOTS = sized(500, 100);

export async function besideNoble(): Promise<Figures> {
  const parties = await openElection(BALLOTS);
  const ballots = await allBallots(parties);
  const figures = await race({
    make: entrant(repeat(sized(210, BALLOTS)), (voter) => ballotOf(parties, voter)),
    alone: entrant(ballots.slice(0, 63), (ballot) => boxWith(parties, [ballot])),
    batch: entrant(repeat(5), () => boxWith(parties, ballots), BALLOTS),
    ...nobleBallots(parties, ballots),
  });
  return { ...figures, bytes: ballots[0]?.length ?? 0 };
}

export async function threaded(): Promise<Figures> {
  const parties = await openElection(BALLOTS);
  const ballots = await allBallots(parties);
  const on = (threads: number): Entrant =>
    entrant(
      repeat(9),
      () => {
        configure({ threads });
        return boxWith(parties, ballots);
      },
      BALLOTS,
    );
  return race({ 'batch/1': on(1), 'batch/2': on(2) });
}
