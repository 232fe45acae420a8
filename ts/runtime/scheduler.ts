// Decides where the async jobs of all modules run.
//
// A job starts on the calling thread, since most end sooner than a thread would wake. One that
// outlasts INLINE_MS moves to its instance's threads. Where there are none, or none yet, it takes
// turns on the calling thread, in slices between which the event loop runs. A job whose thread
// crashes starts again, in the end on the calling thread alone.
import { defer } from '#platform';
import { settings } from './settings.js';
import type { Task } from './task.js';
import type { Pool, Thread } from './threads.js';

const INLINE_MS = 2;
// No chunk starts after this. A chunk lasts up to 2 ms, which keeps a slice within 8.
const SLICE_MS = 6;
const TICK_MS = 15;

// Sets keep their order, so these are queues.
const local = new Set<Task>();
const threaded = new Set<Task>();
// The only record of which threads are on a job: it both withholds them and recalls them.
const busy = new Set<Thread>();

let sliceEnd: number | undefined;
let inSlice = false;
let turnCount = 0;
// Also what keeps Node alive while threads work.
let ticker: ReturnType<typeof setInterval> | undefined;

/** Queues a task. One that is known to be `long` goes straight to threads, if any are up. */
export function schedule(task: Task, long: boolean): void {
  if (long) place(task);
  else local.add(task);
  runSlice();
}

function place(task: Task): void {
  const { pool } = task;
  const wantsThreads = settings.threads > 1 && task.mayUseThreads;
  if (wantsThreads && pool.size < settings.threads) pool.grow(settings.threads).then(dispatch);
  if (wantsThreads && pool.size > 0) {
    threaded.add(task);
    dispatch();
  } else {
    local.add(task);
  }
}

/** When the time slice ends. All calls in a turn of the event loop share it, so await chains yield. */
function endOfSlice(): number {
  if (sliceEnd === undefined) {
    sliceEnd = performance.now() + SLICE_MS;
    defer(() => {
      sliceEnd = undefined;
      runSlice();
    });
  }
  return sliceEnd;
}

/** Lets the event loop run if the time slice is used up. Long loops in JavaScript await it. */
export async function yieldIfDue(): Promise<void> {
  if (performance.now() >= endOfSlice()) await new Promise<void>(defer);
}

function runSlice(): void {
  if (inSlice || local.size === 0) return; // a progress callback may start a call
  const end = endOfSlice();
  inSlice = true;
  for (const task of local) {
    const start = performance.now();
    if (start >= end) break;
    local.delete(task);
    const turnEnd = Math.min(start + INLINE_MS, end);
    try {
      task.poll();
      while (task.job.step() && performance.now() < turnEnd);
    } catch (error) {
      task.fail(error);
    }
    if (task.tryToEnd()) continue;
    if (turnEnd === end)
      local.add(task); // cut short, so not yet known to be long
    else place(task);
  }
  inSlice = false;
}

/** The activity with the fewest threads goes first, and among those the one that waited longest. */
function comesBefore({ activity: { turns: a } }: Task, { activity: { turns: b } }: Task): boolean {
  return a.running === b.running ? a.last < b.last : a.running < b.running;
}

function dispatch(): void {
  while (busy.size < settings.threads) {
    let next: Task | undefined;
    for (const task of threaded) {
      if ((!next || comesBefore(task, next)) && task.job.hasWork && task.pool.idleThread(busy))
        next = task;
    }
    const thread = next?.pool.idleThread(busy);
    if (!next || !thread) break;
    takeTurn(next, thread);
  }
  if (threaded.size > 0) {
    ticker ??= setInterval(tick, TICK_MS);
  } else {
    clearInterval(ticker);
    ticker = undefined;
  }
}

async function takeTurn(task: Task, thread: Thread): Promise<void> {
  const { turns } = task.activity;
  busy.add(thread);
  task.threads++;
  turns.running++;
  turns.last = ++turnCount;
  if (!(await thread.work(task.job))) task.noteCrash();
  busy.delete(thread);
  task.threads--;
  turns.running--;
  if (task.tryToRestart()) {
    threaded.delete(task);
    schedule(task, true);
  } else if (task.tryToEnd()) {
    threaded.delete(task);
  }
  dispatch();
}

function tick(): void {
  let someoneWaits = false;
  for (const task of [...threaded]) {
    task.poll();
    if (task.tryToEnd()) {
      threaded.delete(task);
    } else if (task.pool.size === 0 && task.threads === 0) {
      threaded.delete(task);
      local.add(task);
    } else {
      someoneWaits ||= task.activity.turns.running === 0;
    }
  }
  if (someoneWaits || busy.size > settings.threads) for (const thread of busy) thread.recall();
  dispatch();
  runSlice();
}

/** Starts a pool's threads now, and resolves to how many threads its jobs will have. */
export async function startThreads(pool: Pool): Promise<number> {
  if (settings.threads === 1) return 1;
  const keepAlive = setInterval(() => {}, 1000);
  await pool.grow(settings.threads);
  clearInterval(keepAlive);
  return Math.max(1, Math.min(pool.size, settings.threads));
}
