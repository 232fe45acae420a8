/**
 * Works on a stream in batches, several at once. If several fail, or the stream itself does, the
 * failure that is thrown is the earliest in the stream.
 */
export async function inBatches<Item>(
  items: AsyncIterable<Item>,
  { size, atOnce }: { size: number; atOnce(): number },
  work: (batch: Item[]) => Promise<void>,
): Promise<void> {
  const running: Promise<void>[] = [];
  const batch: Item[] = [];
  const start = (): void => {
    const done = work(batch.splice(0));
    done.catch(() => {}); // it is awaited in its turn, unless an earlier batch fails first
    running.push(done);
  };
  try {
    for await (const item of items) {
      if (batch.push(item) === size) start();
      if (running.length >= atOnce()) await running[0]?.then(() => running.shift());
    }
  } finally {
    start();
    for (const done of running) await done;
  }
}
