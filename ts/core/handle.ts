/// <reference lib="esnext.disposable" preserve="true" />

/** Lets `using` call `dispose`, on hosts that have `Symbol.dispose`. */
export abstract class Handle {
  /** Lets go of what it holds. It is safe to repeat. */
  abstract dispose(): void;

  /** Calls `dispose`, so that `using` works. */
  declare [Symbol.dispose]: () => void;
}

// Where it is missing, compilers that rewrite `using` look for this registered symbol.
Object.defineProperty(Handle.prototype, Symbol.dispose ?? Symbol.for('Symbol.dispose'), {
  value(this: Handle): void {
    this.dispose();
  },
});
