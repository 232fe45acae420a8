import { describe, expect, test } from 'vitest';
import { linkAbort, withLinkedAbort } from '../../dist/runtime/abort.js';
import { BoundedMap } from '../../dist/runtime/bounded-map.js';
import { Mutex } from '../../dist/runtime/mutex.js';

const tick = () => new Promise((resolve) => setImmediate(resolve));

describe('BoundedMap', () => {
  function mapOf(limit) {
    const released = [];
    const map = new BoundedMap(
      limit,
      (text) => text.length,
      (text) => released.push(text),
    );
    return { map, released };
  }

  test('evicts by weight, least recently used first', () => {
    const { map, released } = mapOf(6);
    for (const text of ['aa', 'bb', 'cc']) map.set(text[0], text);
    expect(map.get('a')).toBe('aa');
    expect(released).toEqual([]);
    map.set('d', 'ddd');
    expect(released).toEqual(['bb', 'cc']);
    expect([...'abcd'].map((key) => map.get(key))).toEqual(['aa', undefined, undefined, 'ddd']);
  });

  test('releases a replaced value, and stops counting its weight', () => {
    const { map, released } = mapOf(4);
    map.set('a', 'old');
    map.set('a', 'a');
    map.set('b', 'bbb');
    expect(released).toEqual(['old']);
  });

  test('keeps no value that is heavier than the limit', () => {
    const { map, released } = mapOf(2);
    map.set('a', 'aaa');
    expect([map.get('a'), released]).toEqual([undefined, ['aaa']]);
  });
});

describe('Mutex', () => {
  test('runs work in order and never at once, even after a failure', async () => {
    const [mutex, events] = [new Mutex(), []];
    const runs = [1, 2, 3].map((number) =>
      mutex.run(async () => {
        events.push(number);
        await tick();
        events.push(-number);
        if (number === 2) throw new Error('second');
        return number;
      }),
    );
    const outcomes = await Promise.allSettled(runs);
    expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([1, 'second', 3]);
    expect(events).toEqual([1, -1, 2, -2, 3, -3]);
  });

  test('skips work whose wait is aborted, and still holds back what follows', async () => {
    const [mutex, events, controller] = [new Mutex(), [], new AbortController()];
    let release = () => {};
    const held = new Promise((resolve) => {
      release = resolve;
    });
    mutex.run(() => held);
    const skipped = mutex.run(() => events.push('skipped'), controller.signal);
    const last = mutex.run(() => events.push('last'));
    controller.abort();
    await expect(skipped).rejects.toMatchObject({ code: 'ABORTED' });
    await tick();
    expect(events).toEqual([]);
    release();
    await last;
    expect(events).toEqual(['last']);
  });
});

describe('a linked abort', () => {
  test('follows the signal with its reason, even one that has fired already', () => {
    const outer = new AbortController();
    const early = linkAbort(outer.signal).own;
    outer.abort('why');
    const late = linkAbort(outer.signal).own;
    expect([early.signal.reason, late.signal.reason]).toEqual(['why', 'why']);
  });

  test('lets go of the signal when the work ends', async () => {
    const outer = new AbortController();
    const own = await withLinkedAbort(outer.signal, async (controller) => controller);
    outer.abort();
    expect(own.signal.aborted).toBe(false);
  });
});
