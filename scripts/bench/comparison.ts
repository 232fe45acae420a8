// Rows that set one figure against another.
import { atLeast, type Cell, duration, ofPeer, ratio, stretch } from './cells.js';
import type { Builds, Figure } from './measure.js';
import { printRow } from './report.js';

export const PEER_HEADINGS = ['job', 'blindsum', 'peer', 'ratio', 'target'];
export const HEADINGS = [...PEER_HEADINGS, 'scalar build', 'SIMD gain', 'its target'];
export const THREAD_HEADINGS = ['job', 'one', 'two', 'ratio', 'target'];

const TWO_THREADS = 1.7;

/** The name of the peer's figure, what to call the peer, and how many times faster we aim to be. */
export type Peer = readonly [name: string, label: string, target?: number, kind?: 'stretch'];

/** The peer's time, the ratio and the verdict. */
export function beside(figure: Figure, name: string, peer?: Peer): Cell[] {
  if (!peer) return ['', '', ''];
  const [peerName, label, target, kind] = peer;
  const gain = figure(peerName) / figure(name);
  const cells = [ofPeer(label, duration(figure(peerName))), ratio(gain)];
  if (!target) return [...cells, ''];
  return [...cells, kind ? stretch(atLeast(gain, target)) : atLeast(gain, target)];
}

/** One job on both builds, with a row for each of the peers that ran. */
export function printComparison(
  label: string,
  name: string,
  [simd, scalar]: Builds,
  peers: Peer[] = [],
  simdTarget?: number,
): void {
  const [first, ...others] = peers.filter(([peer]) => simd.has(peer));
  const gain = scalar(name) / simd(name);
  const builds = [duration(scalar(name)), ratio(gain), simdTarget ? atLeast(gain, simdTarget) : ''];
  printRow(label, duration(simd(name)), ...beside(simd, name, first), ...builds);
  for (const peer of others) printRow(label, '', ...beside(simd, name, peer), '', '', '');
}

/** The times of one thread or worker and of two. */
export function printScaling(label: string, one: number, two: number): void {
  printRow(label, duration(one), duration(two), ratio(one / two), atLeast(one / two, TWO_THREADS));
}

/** The most that a second thread can give just now, from the figures of ceiling.ts. */
export function printControl(figure: Figure): void {
  const [alone, apart] = [figure('ceiling/1'), figure('ceiling/2')];
  const label = 'control: workers that share nothing';
  printRow(label, duration(alone), duration(apart), ratio(alone / apart), '');
}
