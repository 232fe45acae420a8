// A channel over a pair of pipes. Each message follows its length: four bytes, big-endian.
import type { Readable, Writable } from 'node:stream';
import { ChunkReader } from '../../../core/chunk-reader.js';
import { type Channel, MAX_MESSAGE_BYTES, QueuedChannel } from '../../../two-party/channel.js';
import { invalidMessage } from '../../../two-party/message.js';

const LENGTH_BYTES = 4;

async function deliverAll(input: Readable, channel: QueuedChannel): Promise<void> {
  const reader = new ChunkReader(input);
  for (;;) {
    const head = Buffer.from(await reader.read(LENGTH_BYTES));
    if (head.length < LENGTH_BYTES) return;
    const length = head.readUInt32BE();
    if (length > MAX_MESSAGE_BYTES)
      return channel.end(
        invalidMessage('starts with other output, such as a greeting from a shell'),
      );
    const message = await reader.read(length);
    if (message.length < length) return;
    channel.deliver(message);
  }
}

export function pipeChannel(input: Readable, output: Writable): Channel {
  const channel = new QueuedChannel({
    send(message) {
      const head = Buffer.alloc(LENGTH_BYTES);
      head.writeUInt32BE(message.length);
      output.write(head);
      // A write that fails has lost its reader, whose last words or silence come by the input.
      return new Promise((resolve) => output.write(message, () => resolve()));
    },
    close() {
      output.end();
      input.destroy();
    },
  });
  output.on('error', () => {});
  deliverAll(input, channel)
    .catch(() => {})
    .finally(() => channel.end());
  return channel;
}
