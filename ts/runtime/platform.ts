// What differs between hosts, for browsers. The package's `#platform` import picks this file or
// platform.node.ts.

export function coreCount(): number {
  return globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** The machine's memory. A page is not told it, and learns only when an allocation fails. */
export function memoryBytes(): number {
  return Number.POSITIVE_INFINITY;
}

export const ADDRESS_SPACE_ADVICE = 'Dispose of unused tables, or use a smaller one.';

export function canStartThreads(): boolean {
  return globalThis.crossOriginIsolated === true && typeof Worker === 'function';
}

/** Starts a thread on a script that is known only at run time. */
export function startThread(script: string): Worker {
  return new Worker(script, { type: 'module', name: 'em-pthread' });
}

export function baseUrl(): string | undefined {
  return globalThis.location?.href;
}

export async function readWasm(url: URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** Calls back in a later task. Unlike a timer, a message is not delayed in background tabs. */
export function defer(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(undefined);
}
