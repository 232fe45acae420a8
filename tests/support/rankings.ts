import { readCsv } from './needs.js';

/** The mayoral election of Minneapolis in 2017, as `countRankings` takes it. */
export function minneapolis() {
  const rankings = readCsv('minneapolis-2017.csv').rows.map(([count, ...names]) => ({
    ranking: names.filter((name) => name !== ''),
    count: Number(count),
  }));
  const options = [...new Set(rankings.flatMap(({ ranking }) => ranking))].sort();
  return { question: { type: 'ranked', title: 'Mayor', options, max: 3 }, rankings };
}
