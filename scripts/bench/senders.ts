// Voters in a process of their own. Each sends a ballot, and its next once it has the receipt.
import { connectBoard } from 'blindsum/client';
import { repeat } from './timing.js';

export interface Round {
  url: string;
  ballots: Uint8Array[];
  senders: number;
}

process.on('message', async ({ url, ballots, senders }: Round) => {
  const [link, queue] = [connectBoard(url, { retrySeconds: 0 }), ballots.values()];
  let signed = 0;
  const sender = async (): Promise<void> => {
    for (const ballot of queue) if ((await link.submit(ballot)).signature) signed++;
  };
  await Promise.all(repeat(senders).map(sender));
  process.send?.(signed);
});
